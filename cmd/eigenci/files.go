package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/eigenci/eigenci/matrix"
	"github.com/eigenci/eigenci/matrix/matrixio"
)

// An outputFile is a flag that names a file to write. The job sets write.
type outputFile struct {
	flag, path string
	isMatrix   bool
	write      func(io.Writer) error
}

func (c *console) outputFlag(flags *flag.FlagSet, name, usage string) *outputFile {
	f := &outputFile{flag: name}
	flags.StringVar(&f.path, name, "", usage)
	c.outputs = append(c.outputs, f)
	return f
}

// matrixFlag defines an output whose extension chooses its format.
func (c *console) matrixFlag(flags *flag.FlagSet, name, content string) *outputFile {
	f := c.outputFlag(flags, name, "write "+content+" to this `file`: .npy, .mtx or .csv")
	f.isMatrix = true
	return f
}

func (f *outputFile) wanted() bool { return f.path != "" }

func (f *outputFile) extension() string { return strings.ToLower(filepath.Ext(f.path)) }

// setMatrix gives the file its content. Only CSV has room for the labels.
func (f *outputFile) setMatrix(a matrix.Dense, rows, columns labels) {
	f.write = func(w io.Writer) error {
		switch f.extension() {
		case ".npy":
			return matrixio.WriteNPY(w, a)
		case ".mtx":
			return matrixio.WriteMatrixMarket(w, a)
		}
		return matrixio.WriteCSV(w, a, convert(rows, spreadsheetText), columns)
	}
}

// checkOutputs reports, before any work, a file that cannot or must not be written.
func (c *console) checkOutputs() error {
	if i := slices.Index(c.sources, stdinPath); i >= 0 && slices.Contains(c.sources[i+1:], stdinPath) {
		return errors.New("two files cannot both be standard input")
	}
	inUse := convert(c.sources, resolve)
	for _, f := range c.outputs {
		if !f.wanted() {
			continue
		}
		if err := f.check(inUse); err != nil {
			return fmt.Errorf("-%s %s: %w", f.flag, f.path, err)
		}
		inUse = append(inUse, resolve(f.path))
	}
	return nil
}

func (f *outputFile) check(inUse []string) error {
	if f.isMatrix && !slices.Contains([]string{".npy", ".mtx", ".csv"}, f.extension()) {
		return errors.New("the name must end in .npy, .mtx or .csv")
	}
	if slices.Contains(inUse, resolve(f.path)) {
		return errors.New("this run already reads or writes that file")
	}
	if info, err := os.Stat(f.path); err == nil && !info.Mode().IsRegular() || f.path == stdinPath {
		return errors.New("give the name of a regular file")
	}
	trial, err := f.createBeside()
	if err != nil {
		return fmt.Errorf("cannot write in that folder: %w", errors.Unwrap(err))
	}
	return cmp.Or(trial.Close(), os.Remove(trial.Name()))
}

// resolve follows links, so that writing through one does not replace it.
func resolve(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	absolute, _ := filepath.Abs(path)
	return cmp.Or(absolute, path)
}

// createBeside creates a temporary file in the same folder, with the permissions of any file that it will replace.
func (f *outputFile) createBeside() (*os.File, error) {
	mode := os.FileMode(0o666)
	if info, err := os.Stat(f.path); err == nil {
		mode = info.Mode().Perm()
	}
	name := filepath.Join(filepath.Dir(resolve(f.path)), fmt.Sprintf(".eigenci-%x.tmp", rand.Uint64()))
	return os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
}

// writeFiles writes every wanted file under a temporary name, and renames them only when all are whole.
func writeFiles(ctx context.Context, files []*outputFile) error {
	files = slices.DeleteFunc(slices.Clone(files), func(f *outputFile) bool { return !f.wanted() })
	drafts := make([]string, len(files))
	for i, f := range files {
		draft, err := f.createBeside()
		if err != nil {
			return err
		}
		drafts[i] = draft.Name()
		defer os.Remove(drafts[i])
		if err := cmp.Or(writeBuffered(ctx, draft, f.write), draft.Sync(), draft.Close()); err != nil {
			return fmt.Errorf("writing %s: %w", f.path, err)
		}
	}
	for i, f := range files {
		if err := os.Rename(drafts[i], resolve(f.path)); err != nil {
			return err
		}
	}
	return nil
}

// writeBuffered runs write behind a buffer that takes nothing more once ctx is done.
func writeBuffered(ctx context.Context, w io.Writer, write func(io.Writer) error) error {
	buffered := bufio.NewWriterSize(interruptible{ctx, w}, 1<<16)
	if err := write(buffered); err != nil {
		return err
	}
	return buffered.Flush()
}

type interruptible struct {
	ctx context.Context
	w   io.Writer
}

func (i interruptible) Write(p []byte) (int, error) {
	if err := i.ctx.Err(); err != nil {
		return 0, err
	}
	return i.w.Write(p)
}
