package matrixio

import (
	"errors"
	"fmt"
)

// The faults of a file. Every error from a reader, other than the
// [io.Reader]'s own, wraps one of these or one of package matrix.
var (
	// ErrSyntax reports a file that breaks the rules of its format.
	ErrSyntax = errors.New("invalid file")
	// ErrAmbiguous reports a file that can be read in more than one way. The
	// message names the field of [Options] that settles it.
	ErrAmbiguous = errors.New("ambiguous")
	// ErrUnsupported reports a valid file that holds no real matrix.
	ErrUnsupported = errors.New("not supported")
	// ErrEncoding reports text that is not UTF-8.
	ErrEncoding = errors.New("unknown encoding")
)

// A ParseError gives the place of a fault in a text file.
type ParseError struct {
	Line   int // from 1
	Column int // the field of that line, from 1; 0 if the whole line is at fault
	Err    error
}

// Error returns the place and the fault.
func (e *ParseError) Error() string {
	if e.Column == 0 {
		return fmt.Sprintf("line %d: %v", e.Line, e.Err)
	}
	return fmt.Sprintf("line %d, column %d: %v", e.Line, e.Column, e.Err)
}

// Unwrap returns the fault without its place.
func (e *ParseError) Unwrap() error { return e.Err }

// fault returns an error that wraps the sentinel kind.
func fault(kind error, format string, args ...any) error {
	return fmt.Errorf("%w: %s", kind, fmt.Sprintf(format, args...))
}
