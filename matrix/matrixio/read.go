// Package matrixio reads and writes matrices: Matrix Market, NumPy's .npy,
// delimited tables and edge lists, plain or gzipped.
//
// [Read] works out the format from the content. Where a file can be read in
// two ways, it returns [ErrAmbiguous] and names the field of [Options] that
// settles it. Text must be UTF-8, unless [Options.Decode] makes it so.
package matrixio

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/eigenci/eigenci/matrix"
)

const (
	gzipMagic = "\x1f\x8b"
	zipMagic  = "PK\x03\x04"
)

// ReadFile reads the matrix in the named file. The name plays no part in
// choosing the format.
func ReadFile(path string, opts Options) (*Data, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := Read(file, opts)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return data, nil
}

// Read reads r to its end and returns the matrix that it holds.
func Read(r io.Reader, opts Options) (*Data, error) {
	if err := opts.Check(); err != nil {
		return nil, err
	}
	opts = opts.withDefaults()
	content, err := readAll(r, opts.MaxBytes)
	if err == nil && bytes.HasPrefix(content, []byte(gzipMagic)) {
		content, err = gunzip(content, opts.MaxBytes)
	}
	switch {
	case err != nil:
		return nil, err
	case opts.Format == NPY || opts.Format == "" && bytes.HasPrefix(content, []byte(npyMagic)):
		return parseNPY(content)
	case bytes.HasPrefix(content, []byte(zipMagic)):
		return nil, fault(ErrUnsupported, "this is a zip archive, such as .xlsx or .npz; save the matrix as CSV or .npy")
	}
	return parseText(content, opts)
}

func parseText(content []byte, opts Options) (*Data, error) {
	text, err := prepareText(content, opts.Decode)
	if err != nil {
		return nil, err
	}
	if opts.Format == MatrixMarket || opts.Format == "" && hasMarketBanner(text) {
		return parseMarket(text, opts)
	}
	return parseDelimited(text, opts)
}

// readAll is io.ReadAll with a limit, and one allocation if r knows its size.
func readAll(r io.Reader, limit int64) ([]byte, error) {
	size := knownSize(r)
	if size <= limit {
		content := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
		read, err := content.ReadFrom(io.LimitReader(r, limit+1))
		if err != nil || read <= limit {
			return content.Bytes(), err
		}
	}
	return nil, fault(matrix.ErrTooLarge, "the input is past the limit of %d bytes", limit)
}

// knownSize returns the size of a file or of a reader in memory, or else 0.
func knownSize(r io.Reader) int64 {
	switch r := r.(type) {
	case interface{ Len() int }:
		return int64(r.Len())
	case *os.File:
		if info, err := r.Stat(); err == nil && info.Mode().IsRegular() {
			return info.Size()
		}
	}
	return 0
}

func gunzip(packed []byte, limit int64) (content []byte, err error) {
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err == nil {
		content, err = readAll(r, limit)
	}
	if err != nil && !errors.Is(err, matrix.ErrTooLarge) {
		return nil, fault(ErrSyntax, "damaged gzip data: %v", err)
	}
	return content, err
}
