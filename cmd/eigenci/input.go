package main

import (
	"context"
	"errors"
	"flag"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"github.com/eigenci/eigenci/matrix/matrixio"
)

// stdinPath is the FILE that stands for standard input.
const stdinPath = "-"

// input is FILE and the flags that say how to read it.
type input struct {
	*console
	path      string
	options   matrixio.Options
	encoding  encoding.Encoding
	transform *choice[func(float64) float64]
}

// optionFlags turns the names in matrixio's messages into the flags for FILE.
var optionFlags = strings.NewReplacer(
	"Options.Format", "-input",
	"Options.Delimiter", "-delimiter",
	"Options.Decimal", "-decimal",
	"Options.Labels", "-labels",
	"Options.WeightColumn", "-weight-column",
	"Options.Decode", "-encoding, such as -encoding windows-1252 or -encoding utf-16le",
	"Options.MaxBytes", "the limit on input",
)

func newInput(flags *flag.FlagSet, std *console) *input {
	in := &input{console: std, encoding: encoding.Nop}
	o := &in.options
	o.Decode = in.decode
	flags.StringVar((*string)(&o.Format), "input", "", "the kind of file, if its content leaves a doubt: `table|edges|mtx|npy`")
	flags.StringVar((*string)(&o.Labels), "labels", "", "where a table has labels: `none|rows|columns|both`")
	flags.StringVar((*string)(&o.Decimal), "decimal", "", "the decimal mark: `point|comma`")
	flags.Func("delimiter", "the `character` between cells, or tab or space", in.setDelimiter)
	flags.IntVar(&o.WeightColumn, "weight-column", 0, "the `column` of an edge list, from 1, that holds the weights")
	flags.Func("encoding", "the `name` of the text encoding, such as windows-1252 (default UTF-8, or as a byte-order mark says)", in.setEncoding)
	in.transform = choiceFlag(flags, "transform", "none", "the function to apply to every entry", transforms)
	return in
}

func (in *input) setDelimiter(value string) error {
	value = strings.NewReplacer("tab", "\t", `\t`, "\t", "space", " ").Replace(value)
	if len(value) != 1 {
		return errors.New("give one ASCII character, tab or space")
	}
	in.options.Delimiter = value[0]
	return nil
}

func (in *input) setEncoding(name string) (err error) {
	if in.encoding, err = htmlindex.Get(name); err != nil {
		return errors.New("give a name such as utf-8, utf-16le, windows-1252 or shift_jis")
	}
	return nil
}

// decode also composes accents, so that labels which look the same are the same.
func (in *input) decode(content []byte) ([]byte, error) {
	text, _, err := transform.Bytes(transform.Chain(unicode.BOMOverride(in.encoding.NewDecoder()), norm.NFC), content)
	return text, err
}

func (in *input) prepare(path string) error {
	if path == "" {
		return errors.New("no FILE given; - reads standard input")
	}
	in.path, in.options.Workers = path, in.workers
	in.sources = append(in.sources, path)
	return reword(in.options.Check(), optionFlags)
}

// name returns what to call FILE in a summary.
func (in *input) name() string {
	if in.path == stdinPath {
		return "standard input"
	}
	return filepath.Base(in.path)
}

// read reads a file. flagNames puts its messages in terms of flags.
func (in *input) read(ctx context.Context, path string, options matrixio.Options, flagNames *strings.Replacer) (*matrixio.Data, error) {
	data, err := untilCancelled(ctx, func() (*matrixio.Data, error) {
		if path == stdinPath {
			return matrixio.Read(in.in, options)
		}
		return matrixio.ReadFile(path, options)
	})
	if err != nil {
		return nil, reword(err, flagNames)
	}
	for _, note := range data.Notes {
		in.warn(flagNames.Replace(note))
	}
	return data, nil
}

// untilCancelled abandons work that cannot itself be stopped, such as a read from a terminal.
func untilCancelled[T any](ctx context.Context, work func() (T, error)) (T, error) {
	var value, nothing T
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		return nothing, ctx.Err()
	}
}
