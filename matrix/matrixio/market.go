package matrixio

import (
	"errors"
	"io"

	"github.com/eigenci/eigenci/internal/pages"
	"github.com/eigenci/eigenci/matrix"
)

// marketBody collects the entries of a Matrix Market file, block by block.
type marketBody struct {
	marketHeader
	triplets       // with no indices for an array
	lines    int   // read so far, with the header
	found    int64 // the entries among them
}

func readMarket(file *io.SectionReader, opts Options) (*Data, error) {
	blocks := newBlockReader(file)
	header, err := readMarketHeader(blocks, opts)
	if err != nil {
		return nil, err
	}
	body := marketBody{marketHeader: header, lines: header.sizeLine}
	body.reserve(file.Size())
	if err := parseBlocks(blocks, opts.Workers, header.parseBlock, body.collect); err != nil {
		return nil, err
	}
	if body.found != header.entries {
		return nil, &ParseError{Line: header.sizeLine,
			Err: fault(ErrSyntax, "the size line calls for %d entries, one a line, but the file holds %d", header.entries, body.found)}
	}
	data := &Data{Format: MatrixMarket}
	if !body.coordinate {
		data.dense = body.dense()
	} else if data.sparse, err = body.mirrored(); err != nil {
		return nil, err
	}
	return data, nil
}

// reserve makes room for the entries, unless the file is too short to hold
// them at two bytes each. Then they are only counted, for the error.
func (b *marketBody) reserve(fileBytes int64) {
	switch {
	case b.entries > fileBytes/2:
	case b.coordinate:
		b.triplets = makeTriplets(int(b.entries))
	default:
		b.values = pages.Make[float64](int(b.entries))
	}
	b.clear()
}

// collect adds the next block of the file.
func (b *marketBody) collect(block *marketBlock) error {
	if place := (*ParseError)(nil); errors.As(block.err, &place) {
		place.Line += b.lines
		return place
	}
	b.lines += block.lines
	if b.found += int64(len(block.values)); b.found <= int64(cap(b.values)) {
		b.extend(block.triplets)
	}
	return nil
}

// dense lays out an array, which comes by columns: whole, or from the diagonal down.
func (b *marketBody) dense() matrix.Dense {
	rows, cols, values := int(b.rows), int(b.cols), b.values
	if b.symmetry == general {
		return fromColumnMajor(rows, cols, values)
	}
	a := matrix.NewDense(rows, cols)
	for j := range cols {
		for i := j; i < rows; i++ {
			if i > j || b.symmetry == symmetric {
				a.Set(j, i, float64(b.symmetry)*values[0])
				a.Set(i, j, values[0])
				values = values[1:]
			}
		}
	}
	return a
}

func fromColumnMajor(rows, cols int, values []float64) matrix.Dense {
	return matrix.Dense{Rows: cols, Cols: rows, Data: values, Stride: rows}.Transposed()
}

// mirrored returns the sparse matrix, with the entries that its symmetry implies.
func (b *marketBody) mirrored() (*matrix.CSR, error) {
	if b.symmetry != general {
		if err := b.checkOneTriangle(); err != nil {
			return nil, err
		}
		for k, value := range b.values {
			if i, j := b.i[k], b.j[k]; i != j {
				b.i, b.j, b.values = append(b.i, j), append(b.j, i), append(b.values, float64(b.symmetry)*value)
			}
		}
	}
	return b.sparse(int(b.rows), int(b.cols))
}

// checkOneTriangle refuses a file with symmetry that gives both (i, j) and
// (j, i), since mirroring would double them.
func (b *marketBody) checkOneTriangle() error {
	above := map[[2]int32]bool{}
	for k, i := range b.i {
		if i < b.j[k] {
			above[[2]int32{i, b.j[k]}] = true
		}
	}
	for k, i := range b.i {
		if j := b.j[k]; above[[2]int32{j, i}] {
			return fault(ErrSyntax, "entries (%d, %d) and (%d, %d) are both given, so the banner must say general", i+1, j+1, j+1, i+1)
		}
	}
	return nil
}
