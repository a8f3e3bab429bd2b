// Package matrixio reads and writes matrices: Matrix Market, NumPy's .npy,
// delimited tables and edge lists, plain or gzipped.
//
// [Read] works out the format from the content. Where a file can be read in
// two ways, it returns [ErrAmbiguous] and names the field of [Options] that
// settles it. Text must be UTF-8, unless [Options.Decode] makes it so.
package matrixio

import (
	"bytes"
	"fmt"
	"io"
	"os"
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
	var content []byte
	var err error
	switch section := asSection(r); {
	case section == nil:
		content, err = readStream(r, opts.MaxBytes)
	case section.Size() > opts.MaxBytes:
		err = errPastLimit(opts.MaxBytes)
	case isMarket(peek(section), opts.Format):
		return readMarket(section, opts) // block by block, and as it is: all but its comments is ASCII
	default:
		content, err = readSection(section, opts.Workers)
	}
	if err != nil {
		return nil, err
	}
	return parseContent(content, opts)
}

func parseContent(content []byte, opts Options) (data *Data, err error) {
	if bytes.HasPrefix(content, []byte(gzipMagic)) {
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

func parseText(content []byte, opts Options) (data *Data, err error) {
	if opts.Decode != nil {
		if content, err = opts.Decode(content); err != nil {
			return nil, fault(ErrEncoding, "%v", err)
		}
	}
	content = bytes.TrimPrefix(content, []byte(byteOrderMark))
	unpadded := asSection(bytes.NewReader(bytes.TrimLeft(content, whiteSpace)))
	if opts.Format == MatrixMarket || isMarket(peek(unpadded), opts.Format) {
		return readMarket(asSection(bytes.NewReader(content)), opts)
	}
	text := asText(content)
	if err := checkUTF8(text); err != nil {
		return nil, err
	}
	return parseDelimited(text, opts)
}

// isMarket reports whether a file that starts with head is to be read as Matrix Market.
func isMarket(head string, format Format) bool {
	return (format == "" || format == MatrixMarket) && hasMarketBanner(head)
}
