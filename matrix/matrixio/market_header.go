package matrixio

import (
	"slices"
	"strings"
)

// A symmetry is the factor that gives entry (j, i) from entry (i, j), or 0 if none does.
type symmetry float64

const (
	general       symmetry = 0
	symmetric     symmetry = 1
	skewSymmetric symmetry = -1
)

// marketHeader is the banner and the size line of a Matrix Market file.
type marketHeader struct {
	vector     bool // a single column, with no column count or index
	coordinate bool // entries come with their indices
	pattern    bool // entries come with no value, and are 1
	symmetry   symmetry

	rows, cols, entries int64
	sizeLine            int
}

func hasMarketBanner(text string) bool {
	const name = "MatrixMarket"
	text = strings.TrimLeft(text, whiteSpace)
	banner := strings.TrimLeft(text, "%")
	return banner != text && strings.EqualFold(banner[:min(len(banner), len(name))], name)
}

// isMarketData reports whether a line is neither empty nor a comment.
func isMarketData(line string) bool { return !endsEntry(line, scanBlanks(line, 0)) }

// readMarketHeader reads the header, and leaves blocks at the line after it.
func readMarketHeader(blocks *blockReader, opts Options) (marketHeader, error) {
	for {
		block, err := blocks.next(nil)
		if err != nil {
			return marketHeader{}, err
		}
		text := asText(block)
		h, body, err := parseMarketHeader(text, opts)
		if h.sizeLine > 0 || !blocks.more() || !onlyComments(text) {
			blocks.unread(body)
			return h, err
		}
		blocks.unread(text) // try again with twice as much
	}
}

func onlyComments(text string) bool {
	return !slices.ContainsFunc(strings.Split(text, "\n"), isMarketData)
}

// parseMarketHeader returns the header and the text after it.
func parseMarketHeader(text string, opts Options) (h marketHeader, body string, err error) {
	if !hasMarketBanner(text) {
		return h, "", &ParseError{Line: 1, Err: fault(ErrSyntax, "the %%%%MatrixMarket banner is missing")}
	}
	body = strings.TrimLeft(text, whiteSpace)
	number := 1 + strings.Count(text[:len(text)-len(body)], "\n")
	line, body := cutLine(body)
	if column, err := h.parseBanner(line); err != nil {
		return h, "", &ParseError{number, column, err}
	}
	for ; body != "" && !isMarketData(line); number++ {
		line, body = cutLine(body)
	}
	if !isMarketData(line) {
		return h, "", &ParseError{Line: number, Err: fault(ErrSyntax, "the file ends before its size line")}
	}
	h.sizeLine = number
	if column, err := h.parseSize(line, opts); err != nil {
		return h, "", &ParseError{number, column, err}
	}
	return h, body, nil
}

// bannerWords are the choices for each word after %%MatrixMarket.
var bannerWords = [][]string{
	{"matrix", "vector"},
	{"coordinate", "array"},
	{"real", "double", "integer", "unsigned-integer", "pattern", "complex"},
	{"general", "symmetric", "skew-symmetric", "hermitian"},
}

func (h *marketHeader) parseBanner(line string) (column int, err error) {
	words := strings.Fields(strings.ToLower(line))[1:]
	for k, choices := range bannerWords {
		if k >= len(words) || !slices.Contains(choices, words[k]) {
			return k + 2, fault(ErrSyntax, "the banner needs one of %s here", strings.Join(choices, ", "))
		}
	}
	h.vector, h.coordinate, h.pattern = words[0] == "vector", words[1] == "coordinate", words[2] == "pattern"
	switch words[3] {
	case "symmetric", "hermitian":
		h.symmetry = symmetric
	case "skew-symmetric":
		h.symmetry = skewSymmetric
	}
	switch {
	case words[2] == "complex":
		return 4, fault(ErrUnsupported, "the matrix is complex, and only real ones can be read")
	case h.pattern && !h.coordinate:
		return 4, fault(ErrSyntax, "an array cannot be a pattern")
	}
	return 0, nil
}

func (h *marketHeader) parseSize(line string, opts Options) (column int, err error) {
	h.cols = 1
	sizes := []*int64{&h.rows}
	if !h.vector {
		sizes = append(sizes, &h.cols)
	}
	if h.coordinate {
		sizes = append(sizes, &h.entries)
	}
	words := strings.Fields(line)
	if len(words) != len(sizes) {
		return 0, fault(ErrSyntax, "the size line needs %d numbers, but has %d", len(sizes), len(words))
	}
	for k, word := range words {
		var ok bool
		if *sizes[k], ok = parseCount(word); !ok {
			return k + 1, fault(ErrSyntax, "%.40q is not a size", word)
		}
	}
	if h.symmetry != general && h.rows != h.cols {
		return 0, fault(ErrSyntax, "a matrix with symmetry must be square, not %d×%d", h.rows, h.cols)
	}
	if h.coordinate {
		return 0, checkSparseSize(h.rows, h.cols, h.entries, opts)
	}
	h.entries = h.rows * h.cols
	if h.symmetry != general { // a triangle, which has its diagonal unless skew
		h.entries = h.rows * (h.rows + int64(h.symmetry)) / 2
	}
	return 0, checkDenseSize(h.rows, h.cols)
}
