package matrixio

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"

	"github.com/eigenci/eigenci/internal/pages"
	"github.com/eigenci/eigenci/matrix"
)

// asSection returns the rest of r, and moves r to its end, if r is a regular
// file or a reader in memory. Its size is then known, and it can be read in
// any order. Otherwise the result is nil.
func asSection(r io.Reader) *io.SectionReader {
	if file, ok := r.(*os.File); ok {
		if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
			return nil
		}
	}
	file, ok := r.(interface {
		io.ReaderAt
		io.Seeker
	})
	if !ok {
		return nil
	}
	start, err := file.Seek(0, io.SeekCurrent)
	if err != nil {
		return nil
	}
	end, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return nil
	}
	return io.NewSectionReader(file, start, max(end-start, 0))
}

// peek returns the first few bytes of a section. A failure is left for the next read to report.
func peek(section *io.SectionReader) string {
	head := make([]byte, 64)
	read, _ := section.ReadAt(head, 0)
	return string(head[:read])
}

// readSection reads all of a section, in parallel pieces of one huge page.
func readSection(section *io.SectionReader, workers int) ([]byte, error) {
	const pieceBytes = 2 << 20
	content := pages.Make[byte](int(section.Size()))
	return content, inBatches(len(content), pieceBytes, workers, func(lo, hi int) error {
		_, err := io.ReadFull(io.NewSectionReader(section, int64(lo), int64(hi-lo)), content[lo:hi])
		return err
	})
}

// readStream is io.ReadAll with a limit.
func readStream(r io.Reader, limit int64) ([]byte, error) {
	var content bytes.Buffer
	read, err := content.ReadFrom(io.LimitReader(r, limit+1))
	if read > limit {
		return nil, errPastLimit(limit)
	}
	return content.Bytes(), err
}

func errPastLimit(limit int64) error {
	return fault(matrix.ErrTooLarge, "the input is past the limit of %d bytes", limit)
}

func gunzip(packed []byte, limit int64) (content []byte, err error) {
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err == nil {
		content, err = readStream(r, limit)
	}
	if err != nil && !errors.Is(err, matrix.ErrTooLarge) {
		return nil, fault(ErrSyntax, "damaged gzip data: %v", err)
	}
	return content, err
}
