// Eigenci prints confidence intervals for the eigenvalues and eigenvectors of
// a noisy matrix, and the eigenvalue and singular value decompositions of any
// real matrix, and tests the intervals by simulation. Run "eigenci help" for its usage.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"
)

// The exit codes.
const (
	exitOK          = 0
	exitBadData     = 1 // or any other failure of the work itself
	exitBadUsage    = 2
	exitInterrupted = 130 // 128 + SIGINT, as shells report it
)

// A command is a word that may follow "eigenci".
type command struct {
	name, summary string
	// operand is its one argument, and about explains that.
	operand, about string
	examples       []string
	// newJob defines the command's own flags, and returns the job that they fill in.
	newJob func(*flag.FlagSet, *console) job
}

var commands = []command{ciCommand, eigCommand, svdCommand, simulateCommand}

// A job is a command with its flags.
type job interface {
	// prepare takes the operand, and reports the flags that are wrong whatever the data hold.
	prepare(operand string) error
	run(ctx context.Context) (result, error)
}

// A usageError is a fault of the command line, not of the data.
type usageError struct{ error }

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	os.Exit(run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// run does all that the program does, and returns its exit code.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	std := &console{in: stdin, out: stdout, err: stderr, progress: newProgress(stderr)}
	err := dispatch(ctx, args, std)
	std.printWarnings()
	switch {
	case err == nil:
		return exitOK
	case ctx.Err() != nil:
		fmt.Fprintln(stderr, "eigenci: interrupted")
		return exitInterrupted
	case errors.As(err, new(usageError)):
		fmt.Fprintf(stderr, "eigenci: %s\nRun \"eigenci help\" for usage.\n", printable(err.Error()))
		return exitBadUsage
	}
	fmt.Fprintf(stderr, "eigenci: %s\n", printable(err.Error()))
	return exitBadData
}

func dispatch(ctx context.Context, args []string, std *console) error {
	if len(args) == 0 {
		printHelp(std.err)
		return usageError{errors.New("no command given")}
	}
	switch args[0] {
	case "help", "-h", "-help", "--help":
		if c, found := findCommand(args[len(args)-1]); found {
			return c.execute(ctx, []string{"-help"}, std)
		}
		printHelp(std.out)
		return nil
	case "version", "-version", "--version":
		printVersion(std.out)
		return nil
	}
	c, found := findCommand(args[0])
	if !found {
		return usageError{fmt.Errorf("unknown command %q", args[0])}
	}
	return c.execute(ctx, args[1:], std)
}

func findCommand(name string) (command, bool) {
	if i := slices.IndexFunc(commands, func(c command) bool { return c.name == name }); i >= 0 {
		return commands[i], true
	}
	return command{}, false
}

// execute prints nothing to standard output until the work is done, so a
// failure or an interrupt leaves no part of a result.
func (c command) execute(ctx context.Context, args []string, std *console) error {
	flags := flag.NewFlagSet(c.name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	job := c.newJob(flags, std)
	format := choiceFlag(flags, "format", "table", "the form of the output", printers)
	output := std.outputFlag(flags, "output", "write the result to this `file`, not to standard output")
	flags.IntVar(&std.workers, "workers", 0, "the `number` of threads (default one for each core)")

	operand, err := parseArguments(flags, args)
	if errors.Is(err, flag.ErrHelp) {
		c.printHelp(std.out, flags)
		return nil
	}
	if err = cmp.Or(err, checkSigns(flags), job.prepare(operand), std.checkOutputs()); err != nil {
		return usageError{err}
	}
	r, err := job.run(ctx)
	std.progress.clear()
	if err != nil {
		return err
	}
	output.write = func(w io.Writer) error { return format.value()(w, r) }
	if err := writeFiles(ctx, std.outputs); err != nil || output.wanted() {
		return err
	}
	return writeBuffered(ctx, std.out, output.write)
}
