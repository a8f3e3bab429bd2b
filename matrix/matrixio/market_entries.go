package matrixio

import (
	"strings"

	"github.com/eigenci/eigenci/matrix"
)

// A marketBlock is what one block of lines holds. An array has no indices.
type marketBlock struct {
	triplets
	lines int
	err   error // with its line counted from the start of the block
}

// parseBlock parses the entries of a block in one pass over its text.
func (h *marketHeader) parseBlock(block []byte, result *marketBlock) {
	found, lines := result.triplets, 0 // local, because neighbouring results share a cache line
	found.clear()
	text := asText(block)
	var err error
	for at := 0; at < len(text) && err == nil; lines++ {
		if at = scanBlanks(text, at); !endsEntry(text, at) {
			var column int
			if at, column, err = h.scanEntry(text, at, &found); err != nil {
				err = &ParseError{lines + 1, column, err}
			}
		}
		for at < len(text) && text[at] != '\n' { // a comment
			at++
		}
		at++
	}
	*result = marketBlock{found, lines, err}
}

// scanEntry appends the entry at text[at:] to found, and returns the index
// after it, or the column at fault.
func (h *marketHeader) scanEntry(text string, at int, found *triplets) (end, column int, err error) {
	if h.coordinate {
		var index [2]int32
		for sizes := [2]int64{h.rows, h.cols}; column == 0 || column == 1 && !h.vector; column++ {
			n, end := scanDigits(text, at, 0)
			if n-1 >= uint64(sizes[column]) || end-at > safeDigits || !endsWord(text, end) {
				return at, column + 1, badIndex(wordAt(text, at), sizes[column])
			}
			index[column], at = int32(n-1), scanBlanks(text, end)
		}
		found.i = append(found.i, index[0])
		found.j = append(found.j, index[1])
	}
	value := 1.0
	if !h.pattern {
		column++
		if value, end = scanFloat(text, at, '.'); end == at || !endsWord(text, end) {
			return at, column, fault(ErrSyntax, "%.40q is not a number", wordAt(text, at))
		}
		at = scanBlanks(text, end)
	}
	found.values = append(found.values, value)
	if !endsEntry(text, at) {
		extra, _ := cutLine(text[at:])
		return at, column + 1, fault(ErrSyntax, "%.40q follows a complete entry", strings.TrimSpace(extra))
	}
	return at, 0, nil
}

func badIndex(word string, size int64) error {
	if _, ok := parseCount(word); !ok {
		return fault(ErrSyntax, "%.40q is not an index", word)
	}
	return fault(matrix.ErrRange, "index %.40s is not between 1 and %d", word, size)
}

// endsEntry reports whether the line ends at text[at], or goes on with a comment.
func endsEntry(text string, at int) bool {
	return at == len(text) || text[at] == '\n' || text[at] == '%'
}
