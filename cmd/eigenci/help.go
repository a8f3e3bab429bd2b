package main

import (
	"flag"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
)

const aboutFiles = `FILE is a table (CSV or the like), an edge list, Matrix Market or .npy, plain or
gzipped; - reads standard input. Flags may stand on either side of it.
`

func printHelp(w io.Writer) {
	fmt.Fprint(w, "Usage: eigenci COMMAND [FILE] [flags]\n\nCommands:\n")
	for _, c := range commands {
		fmt.Fprintf(w, "  %-9s %s\n", c.name, c.summary)
	}
	fmt.Fprint(w, "  help      this text, or a command's flags: eigenci help ci\n  version   the version\n\n", aboutFiles, "\nExamples:\n")
	for _, c := range commands {
		fmt.Fprintf(w, "  %s\n", c.examples[0])
	}
	fmt.Fprintf(w, "\nExit codes: %d success, %d bad data, %d bad usage, %d interrupted.\n", exitOK, exitBadData, exitBadUsage, exitInterrupted)
}

func (c command) printHelp(w io.Writer, flags *flag.FlagSet) {
	fmt.Fprintf(w, "Usage: eigenci %s %s [flags]\n\nPrints %s.\n\n%s\nExamples:\n", c.name, c.operand, c.summary, c.about)
	for _, example := range c.examples {
		fmt.Fprintf(w, "  %s\n", example)
	}
	fmt.Fprint(w, "\nFlags:\n")
	flags.SetOutput(w)
	flags.PrintDefaults()
}

func printVersion(w io.Writer) {
	version := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		version = info.Main.Version
	}
	fmt.Fprintf(w, "eigenci %s %s %s/%s\n", version, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
