package matrixio

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/eigenci/eigenci/matrix"
)

// The writers ignore the errors of single writes: a bufio.Writer keeps the
// first one and returns it from Flush.

// WriteMatrixMarket writes a matrix.Dense as an array, or a *matrix.CSR as
// coordinates. Every value reads back with the same bits.
func WriteMatrixMarket(w io.Writer, a matrix.Operator) error {
	switch a := a.(type) {
	case matrix.Dense:
		return writeArray(bufio.NewWriter(w), a)
	case *matrix.CSR:
		return writeCoordinates(bufio.NewWriter(w), a)
	}
	return fault(ErrUnsupported, "a %T has no entries to write", a)
}

func writeArray(w *bufio.Writer, a matrix.Dense) error {
	if err := a.CheckShape(); err != nil {
		return err
	}
	fmt.Fprintf(w, "%%%%MatrixMarket matrix array real general\n%d %d\n", a.Rows, a.Cols)
	for j := range a.Cols {
		for i := range a.Rows {
			writeNumber(w, a.At(i, j), '\n')
		}
	}
	return w.Flush()
}

func writeCoordinates(w *bufio.Writer, a *matrix.CSR) error {
	rows, cols := a.Dims()
	if rows == 0 {
		return matrix.ErrEmpty
	}
	fmt.Fprintf(w, "%%%%MatrixMarket matrix coordinate real general\n%d %d %d\n", rows, cols, a.NNZ())
	for i := range rows {
		columns, values := a.Row(i)
		for k, j := range columns {
			writeIndex(w, i)
			writeIndex(w, int(j))
			writeNumber(w, values[k], '\n')
		}
	}
	return w.Flush()
}

// WriteNPY writes a as a version 1 .npy file of little-endian float64, by rows.
func WriteNPY(w io.Writer, a matrix.Dense) error {
	if err := a.CheckShape(); err != nil {
		return err
	}
	const version, lengthBytes, alignment = "\x01\x00", 2, 64
	dict := fmt.Sprintf("{'descr': '<f8', 'fortran_order': False, 'shape': (%d, %d), }", a.Rows, a.Cols)
	unpadded := len(npyMagic) + len(version) + lengthBytes + len(dict) + len("\n")
	dict += strings.Repeat(" ", alignment-unpadded%alignment) + "\n"

	out := bufio.NewWriter(w)
	out.Write(binary.LittleEndian.AppendUint16([]byte(npyMagic+version), uint16(len(dict))))
	out.WriteString(dict)
	row := make([]byte, 8*a.Cols)
	for i := range a.Rows {
		for j, v := range a.Row(i) {
			binary.LittleEndian.PutUint64(row[8*j:], math.Float64bits(v))
		}
		out.Write(row)
	}
	return out.Flush()
}

// WriteCSV writes a with commas and decimal points. Either list of labels may
// be nil. Labels are quoted but otherwise unchanged, so that they read back as
// they were; a spreadsheet may take one that starts with = for a formula.
func WriteCSV(w io.Writer, a matrix.Dense, rowLabels, columnLabels []string) error {
	if err := a.CheckShape(); err != nil {
		return err
	}
	if rowLabels != nil && len(rowLabels) != a.Rows || columnLabels != nil && len(columnLabels) != a.Cols {
		return fault(matrix.ErrShape, "%d row labels and %d column labels for a %d×%d matrix", len(rowLabels), len(columnLabels), a.Rows, a.Cols)
	}
	out := bufio.NewWriter(w)
	if rowLabels != nil && columnLabels != nil {
		writeLabel(out, "", ',')
	}
	for j, label := range columnLabels {
		writeLabel(out, label, afterCell(j, a.Cols))
	}
	for i := range a.Rows {
		if rowLabels != nil {
			writeLabel(out, rowLabels[i], ',')
		}
		for j, v := range a.Row(i) {
			writeNumber(out, v, afterCell(j, a.Cols))
		}
	}
	return out.Flush()
}

func afterCell(j, cols int) byte {
	if j == cols-1 {
		return '\n'
	}
	return ','
}

func writeLabel(w *bufio.Writer, label string, after byte) {
	fmt.Fprintf(w, `"%s"%c`, strings.ReplaceAll(label, `"`, `""`), after)
}

func writeNumber(w *bufio.Writer, v float64, after byte) {
	w.Write(append(strconv.AppendFloat(w.AvailableBuffer(), v, 'g', -1, 64), after))
}

// writeIndex writes i counted from 1, and a space.
func writeIndex(w *bufio.Writer, i int) {
	w.Write(append(strconv.AppendInt(w.AvailableBuffer(), int64(i)+1, 10), ' '))
}
