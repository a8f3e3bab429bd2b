package matrixio

import (
	"bytes"
	"strings"
	"unicode/utf8"
	"unsafe"
)

const (
	byteOrderMark = "\uFEFF"
	whiteSpace    = " \t\r\n"
)

// asText returns content as text whose lines end in "\n". The text
// takes over the storage of content, so that every line and cell is a
// substring and costs no allocation. Whatever outlives the parse is cloned.
func asText(content []byte) string {
	content = bytes.TrimSuffix(content, []byte("\x1a")) // the end-of-file mark of DOS
	content = unifyLineEnds(content)
	return unsafe.String(unsafe.SliceData(content), len(content))
}

// unifyLineEnds turns CR, CR LF and CR CR LF into LF, in place.
func unifyLineEnds(content []byte) []byte {
	first := bytes.IndexByte(content, '\r')
	if first < 0 {
		return content
	}
	done, rest := content[:first], content[first:]
	for len(rest) > 0 { // rest starts with CR
		after := bytes.TrimLeft(rest, "\r")
		if len(after) == 0 || after[0] != '\n' {
			for range len(rest) - len(after) {
				done = append(done, '\n')
			}
		}
		next := bytes.IndexByte(after, '\r')
		if next < 0 {
			next = len(after)
		}
		done, rest = append(done, after[:next]...), after[next:]
	}
	return done
}

// checkUTF8 also refuses NUL, the sign of UTF-16 or of a binary file.
func checkUTF8(text string) error {
	if utf8.ValidString(text) && strings.IndexByte(text, 0) < 0 {
		return nil
	}
	for i, r := range text {
		if r == 0 || r == utf8.RuneError && !strings.HasPrefix(text[i:], "\uFFFD") {
			return &ParseError{Line: 1 + strings.Count(text[:i], "\n"),
				Err: fault(ErrEncoding, "byte 0x%02X is not UTF-8 text; give the file's encoding with Options.Decode", text[i])}
		}
	}
	return nil
}

// cutLine returns the first line of text, and the text after it.
func cutLine(text string) (line, rest string) {
	if end := strings.IndexByte(text, '\n'); end >= 0 {
		return text[:end], text[end+1:]
	}
	return text, ""
}

// wordAt returns the text from index at up to a blank or the end of the line.
func wordAt(text string, at int) string {
	end := at
	for !endsWord(text, end) {
		end++
	}
	return text[at:end]
}

func endsWord(text string, at int) bool {
	return at == len(text) || isBlank(text[at]) || text[at] == '\n'
}

// scanBlanks returns the index after the blanks at text[at:].
func scanBlanks(text string, at int) int {
	for at < len(text) && isBlank(text[at]) {
		at++
	}
	return at
}

func skipBlanks(text string) string { return text[scanBlanks(text, 0):] }

func isBlank(c byte) bool { return c == ' ' || c == '\t' }
