package main

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
)

// parseArguments parses the flags on both sides of FILE, and returns FILE.
func parseArguments(flags *flag.FlagSet, args []string) (path string, err error) {
	if err := flags.Parse(args); err != nil {
		return "", err
	}
	if flags.NArg() == 0 {
		return "", errors.New("no FILE given; - reads standard input")
	}
	path = flags.Arg(0)
	if err := flags.Parse(flags.Args()[1:]); err != nil {
		return "", err
	}
	if flags.NArg() > 0 {
		return "", fmt.Errorf("one FILE only, but %q follows %q", flags.Arg(0), path)
	}
	return path, nil
}

// A choice is a flag whose value is one of a map's, picked by its key.
type choice[T any] struct {
	name    string
	options map[string]T
}

// choiceFlag defines a choice, and lists its keys in the help.
func choiceFlag[T any](flags *flag.FlagSet, name, initial, usage string, options map[string]T) *choice[T] {
	c := &choice[T]{initial, options}
	flags.Var(c, name, usage+": `"+c.names()+"`")
	return c
}

func (c *choice[T]) value() T { return c.options[c.name] }

func (c *choice[T]) String() string { return c.name }

func (c *choice[T]) Set(name string) error {
	if _, ok := c.options[name]; !ok {
		return fmt.Errorf("the choices are %s", c.names())
	}
	c.name = name
	return nil
}

func (c *choice[T]) names() string {
	var names []string
	for name := range c.options {
		names = append(names, name)
	}
	slices.Sort(names)
	return strings.Join(names, "|")
}

// leadingCount is the flag -k: how many results to keep, or 0 for all.
type leadingCount struct{ k int }

func (c *leadingCount) check() error {
	if c.k < 0 {
		return fmt.Errorf("-k is %d, but cannot be negative", c.k)
	}
	return nil
}

// outOf returns the number to keep of a matrix's n results.
func (c *leadingCount) outOf(n int) (int, error) {
	switch {
	case c.k > n:
		return 0, usageError{fmt.Errorf("-k is %d, but the matrix has only %d values", c.k, n)}
	case c.k == 0:
		return n, nil
	}
	return c.k, nil
}
