// Eigenci prints confidence intervals for the eigenvalues and eigenvectors of
// a noisy matrix, and the eigenvalue and singular value decompositions of any
// real matrix. Run "eigenci help" for its usage.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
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
	examples      []string
	// newJob defines the command's own flags, and returns the job that they fill in.
	newJob func(*flag.FlagSet) job
}

var commands = []command{ciCommand, eigCommand, svdCommand}

// A job is a command with its flags.
type job interface {
	// check reports the flags that are wrong whatever the file holds.
	check() error
	run(ctx context.Context, in *input) (result, error)
}

// A usageError is a fault of the command line, not of the data.
type usageError struct{ error }

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	os.Exit(run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// run does all that the program does, and returns its exit code.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	err := dispatch(ctx, args, streams{stdin, stdout, stderr})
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

// streams are the program's standard input, output and error.
type streams struct {
	in       io.Reader
	out, err io.Writer
}

func (s streams) warn(message string) { fmt.Fprintf(s.err, "warning: %s\n", printable(message)) }

func dispatch(ctx context.Context, args []string, std streams) error {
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
func (c command) execute(ctx context.Context, args []string, std streams) error {
	flags := flag.NewFlagSet(c.name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	job, in := c.newJob(flags), newInput(flags, std)
	format := choiceFlag(flags, "format", "table", "the form of the output", printers)

	var err error
	if in.path, err = parseArguments(flags, args); errors.Is(err, flag.ErrHelp) {
		c.printHelp(std.out, flags)
		return nil
	}
	for _, err := range []error{err, in.check(), job.check()} {
		if err != nil {
			return usageError{err}
		}
	}
	result, err := job.run(ctx, in)
	if err != nil {
		return err
	}
	return printResult(std.out, result, format.value())
}
