package matrixio

import (
	"strings"

	"github.com/eigenci/eigenci/matrix"
)

// The body of a Matrix Market file is read in two parallel passes over chunks
// of whole lines. The first counts entries, which checks the header's claim
// before anything is allocated and tells each chunk where to write. The second
// parses.

// A chunk is a run of whole lines.
type chunk struct {
	text                  string
	lines, entries        int
	firstLine, firstEntry int
}

// marketBody collects the entries in the order of the file.
type marketBody struct {
	marketHeader
	i, j   []int // from 0; nil for an array
	values []float64
}

func parseMarket(text string, opts Options) (*Data, error) {
	header, text, err := parseMarketHeader(text, opts)
	if err != nil {
		return nil, err
	}
	chunks := cutChunks(text)
	entries := locateChunks(chunks, header.sizeLine+1, opts.Workers)
	if int64(entries) != header.entries {
		return nil, &ParseError{Line: header.sizeLine,
			Err: fault(ErrSyntax, "the size line calls for %d entries, one a line, but the file holds %d", header.entries, entries)}
	}
	body := marketBody{marketHeader: header, values: make([]float64, entries)}
	if body.coordinate {
		body.i, body.j = make([]int, entries), make([]int, entries)
	}
	if err := inParallel(len(chunks), opts.Workers, func(k int) error { return body.parseChunk(chunks[k]) }); err != nil {
		return nil, err
	}
	data := &Data{Format: MatrixMarket}
	if !body.coordinate {
		data.dense = body.dense()
	} else if data.sparse, err = body.sparse(); err != nil {
		return nil, err
	}
	return data, nil
}

func cutChunks(text string) []chunk {
	var chunks []chunk
	for text != "" {
		_, rest := cutLine(text[min(chunkBytes, len(text)):])
		chunks = append(chunks, chunk{text: text[:len(text)-len(rest)]})
		text = rest
	}
	return chunks
}

// locateChunks sets each chunk's first line and entry, and returns the number of entries.
func locateChunks(chunks []chunk, line, workers int) (entries int) {
	_ = inParallel(len(chunks), workers, func(k int) error {
		chunks[k].count()
		return nil
	})
	for k := range chunks {
		c := &chunks[k]
		c.firstLine, c.firstEntry = line, entries
		line, entries = line+c.lines, entries+c.entries
	}
	return entries
}

func (c *chunk) count() {
	lines, entries := 0, 0 // local, because neighbouring chunks share a cache line
	for line, rest := "", c.text; rest != ""; lines++ {
		if line, rest = cutLine(rest); isMarketData(line) {
			entries++
		}
	}
	c.lines, c.entries = lines, entries
}

func (b *marketBody) parseChunk(c chunk) error {
	k, number := c.firstEntry, c.firstLine
	for line, rest := "", c.text; rest != ""; number++ {
		if line, rest = cutLine(rest); !isMarketData(line) {
			continue
		}
		if column, err := b.parseEntry(k, line); err != nil {
			return &ParseError{number, column, err}
		}
		k++
	}
	return nil
}

// parseEntry stores the line as entry k, or returns the column at fault.
func (b *marketBody) parseEntry(k int, line string) (column int, err error) {
	if b.coordinate {
		column++
		if b.i[k], line, err = cutIndex(line, b.rows); err != nil {
			return column, err
		}
	}
	if b.coordinate && !b.vector {
		column++
		if b.j[k], line, err = cutIndex(line, b.cols); err != nil {
			return column, err
		}
	}
	b.values[k] = 1
	if !b.pattern {
		column++
		if b.values[k], line, err = cutValue(line); err != nil {
			return column, err
		}
	}
	if isMarketData(line) {
		return column + 1, fault(ErrSyntax, "%.40q follows a complete entry", strings.TrimSpace(line))
	}
	return 0, nil
}

// cutIndex parses an index from 1 to size, and returns it counted from 0.
func cutIndex(line string, size int64) (index int, rest string, err error) {
	line = skipBlanks(line)
	n, end := scanDigits(line, 0, 0)
	if end == 0 || end < len(line) && !isBlank(line[end]) {
		word, _ := cutWord(line)
		return 0, "", fault(ErrSyntax, "%.40q is not an index", word)
	}
	if end > safeDigits || n < 1 || n > size {
		return 0, "", fault(matrix.ErrRange, "index %.40s is not between 1 and %d", line[:end], size)
	}
	return int(n - 1), line[end:], nil
}

func cutValue(line string) (value float64, rest string, err error) {
	if value, ok := parseFloat(skipBlanks(line), '.'); ok { // as a rule, the value ends the line
		return value, "", nil
	}
	word, rest := cutWord(line)
	value, ok := parseFloat(word, '.')
	if !ok {
		return 0, "", fault(ErrSyntax, "%.40q is not a number", word)
	}
	return value, rest, nil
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

func (b *marketBody) sparse() (*matrix.CSR, error) {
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
	return matrix.FromTriplets(int(b.rows), int(b.cols), b.i, b.j, b.values)
}

// checkOneTriangle refuses a file with symmetry that gives both (i, j) and
// (j, i), since mirroring would double them.
func (b *marketBody) checkOneTriangle() error {
	above := map[[2]int]bool{}
	for k, i := range b.i {
		if i < b.j[k] {
			above[[2]int{i, b.j[k]}] = true
		}
	}
	for k, i := range b.i {
		if j := b.j[k]; above[[2]int{j, i}] {
			return fault(ErrSyntax, "entries (%d, %d) and (%d, %d) are both given, so the banner must say general", i+1, j+1, j+1, i+1)
		}
	}
	return nil
}
