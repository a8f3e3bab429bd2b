package main

import (
	"bufio"
	"fmt"
	"io"
)

// An object is a JSON object whose fields keep their order.
type object []field

// A field holds one of the types that [jsonWriter.value] lists.
type field struct {
	name  string
	value any
}

// with adds a field if it is wanted.
func (o object) with(wanted bool, name string, value any) object {
	if wanted {
		return append(o, field{name, value})
	}
	return o
}

// A jsonWriter streams, as encoding/json cannot, and writes NaN and infinities as null.
type jsonWriter struct{ *bufio.Writer }

func writeJSON(w io.Writer, o object) error {
	out := jsonWriter{bufio.NewWriter(w)} // it keeps the first error of its writes
	out.value(o)
	out.WriteByte('\n')
	return out.Flush()
}

func (w jsonWriter) value(value any) {
	switch v := value.(type) {
	case object:
		writeList(w, "{}", v, w.field)
	case table:
		w.table(v)
	case string:
		w.text(v)
	case []string:
		writeList(w, "[]", v, w.text)
	case float64:
		w.number(v)
	case []float64:
		w.numbers(v)
	case [][]float64:
		writeList(w, "[]", v, w.numbers)
	case []complex128:
		w.pairs(v)
	case [][]complex128:
		writeList(w, "[]", v, w.pairs)
	default: // an integer or a bool
		fmt.Fprint(w, v)
	}
}

func writeList[T any](w jsonWriter, brackets string, items []T, write func(T)) {
	w.WriteByte(brackets[0])
	for i, item := range items {
		if i > 0 {
			w.WriteByte(',')
		}
		write(item)
	}
	w.WriteByte(brackets[1])
}

func (w jsonWriter) field(f field) {
	w.text(f.name)
	w.WriteByte(':')
	w.value(f.value)
}

func (w jsonWriter) text(text string) { w.Write(appendJSONText(w.AvailableBuffer(), text)) }

func (w jsonWriter) number(x float64) {
	w.Write(appendNumber(w.AvailableBuffer(), x, allDigits, "null"))
}

func (w jsonWriter) numbers(xs []float64) { writeList(w, "[]", xs, w.number) }

func (w jsonWriter) pairs(zs []complex128) {
	writeList(w, "[]", zs, func(z complex128) { w.numbers([]float64{real(z), imag(z)}) })
}

// table writes a list with an object for each row.
func (w jsonWriter) table(t table) {
	var keys []string
	opening := "{"
	w.WriteByte('[')
	t.each(dialect{appendJSONText, allDigits, "null"}, func(cells [][]byte) error {
		if keys == nil {
			keys = convert(cells, func(name []byte) string { return string(name) + ":" })
			return nil
		}
		line := append(w.AvailableBuffer(), opening...)
		for j, cell := range cells {
			line = append(append(append(line, keys[j]...), cell...), ',')
		}
		line[len(line)-1], opening = '}', ",\n{"
		_, err := w.Write(line)
		return err
	})
	w.WriteByte(']')
}
