package main

import (
	"flag"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// parseArguments parses the flags on both sides of the operand, and returns it, or "" if there is none.
func parseArguments(flags *flag.FlagSet, args []string) (operand string, err error) {
	if err := flags.Parse(args); err != nil || flags.NArg() == 0 {
		return "", err
	}
	operand = flags.Arg(0)
	if err := flags.Parse(flags.Args()[1:]); err != nil {
		return "", err
	}
	if flags.NArg() > 0 {
		return "", fmt.Errorf("one argument only, but %q follows %q", flags.Arg(0), operand)
	}
	return operand, nil
}

// signedFlags are the only numeric flags that may be negative.
var signedFlags = []string{"null", "reciprocity"}

// checkSigns reports a numeric flag that is negative or not finite.
func checkSigns(flags *flag.FlagSet) (err error) {
	flags.Visit(func(f *flag.Flag) {
		getter, ok := f.Value.(flag.Getter)
		if !ok {
			return
		}
		x, _ := getter.Get().(float64)
		if i, ok := getter.Get().(int); ok {
			x = float64(i)
		}
		if !finite(x) {
			err = fmt.Errorf("-%s is %v, but must be finite", f.Name, x)
		} else if x < 0 && !slices.Contains(signedFlags, f.Name) {
			err = fmt.Errorf("-%s is %v, but cannot be negative", f.Name, f.Value)
		}
	})
	return err
}

// firstGiven returns the first of the named flags that is on the command line, or "".
func firstGiven(flags *flag.FlagSet, names ...string) (first string) {
	flags.Visit(func(f *flag.Flag) {
		if first == "" && slices.Contains(names, f.Name) {
			first = f.Name
		}
	})
	return first
}

func given(flags *flag.FlagSet, name string) bool { return firstGiven(flags, name) != "" }

// onlyWith refuses the named flags, which would have no effect, unless what they need is met.
func onlyWith(flags *flag.FlagSet, met bool, need string, names ...string) error {
	if name := firstGiven(flags, names...); name != "" && !met {
		return fmt.Errorf("-%s needs %s", name, need)
	}
	return nil
}

func checkLevel(level float64) error {
	if !(level > 0 && level < 1) {
		return fmt.Errorf("-level is %v, but must lie between 0 and 1, such as 0.95", level)
	}
	return nil
}

// listFlag defines a flag whose value is a list with commas.
func listFlag[T any](flags *flag.FlagSet, list *[]T, name, usage string, parse func(string) (T, error)) {
	flags.Func(name, usage, func(value string) error {
		*list = nil
		for _, word := range strings.Split(value, ",") {
			item, err := parse(strings.TrimSpace(word))
			if err != nil {
				return err
			}
			*list = append(*list, item)
		}
		return nil
	})
}

// repeatedFlag defines a flag that may be given many times, each with a label or two.
func repeatedFlag(flags *flag.FlagSet, list *[]string, name, usage string) {
	flags.Func(name, usage+"; may be repeated", func(value string) error {
		*list = append(*list, norm.NFC.String(value))
		return nil
	})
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
