package main

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/eigenci/eigenci/infer"
	"github.com/eigenci/eigenci/internal/report"
	"github.com/eigenci/eigenci/matrix"
)

// The room that a component's largest entries have in a line of the summary.
const (
	entriesWidth = 44
	mostEntries  = 4
	longestLabel = 20
)

// writeSummary writes one screen about the fit, and then any rows that were asked for.
func (f *fit) writeSummary(w io.Writer) error {
	fmt.Fprintln(w, strings.Join(f.describe(), "\n"))
	rank := f.model.Rank()
	if rank == 0 {
		_, err := fmt.Fprintln(w, "If a few large entries dwarf the rest, try -transform log1p or sqrt.")
		return err
	}
	fmt.Fprintln(w)
	if err := f.overview(min(f.top, rank)).writeAligned(w); err != nil {
		return err
	}
	if rank > f.top {
		fmt.Fprintf(w, "… and %d more components: -top %d shows them all.\n", rank-f.top, rank)
	}
	fmt.Fprintln(w)
	blocks := f.blocks
	if !f.asked.test {
		blocks = blocks[1:] // the overview has all that there is of the eigenvalues
	}
	if slices.ContainsFunc(blocks, func(b block) bool { return len(b.estimates) > 0 }) {
		return f.asked.table(blocks).writeAligned(w)
	}
	_, err := fmt.Fprintln(w, "-entries gives every entry's interval, and -report FILE.html draws them.")
	return err
}

// describe says what was read and what was fitted, in a few lines.
func (f *fit) describe() []string {
	d, n := f.model.Diagnostics(), f.model.N()
	read := fmt.Sprintf("Read %s: %d×%[2]d", printable(f.name()), n)
	if sparse, ok := f.a.Operator.(*matrix.CSR); ok {
		read += fmt.Sprintf(", sparse with %d entries", sparse.NNZ())
	}
	if f.second != "" {
		read += ", joined with a second sample"
	}
	if f.transform.name != "none" {
		read += ", " + f.transform.name + " of each entry"
	}
	lines := []string{read + "."}
	if d.FilledDiagonal > 0 {
		lines = append(lines, fmt.Sprintf("%d diagonal entries are taken as missing, and filled from the fit.", d.FilledDiagonal))
	}
	rank := fmt.Sprintf("Rank %d, as given.", f.model.Rank())
	if f.model.Rank() == 0 {
		rank = "Rank 0: no component stands above the noise."
	} else if f.options.Rank == 0 {
		rank = fmt.Sprintf("Rank %d, chosen from the data.", f.model.Rank())
	}
	return append(lines, rank+" Method: "+f.method.name+".",
		fmt.Sprintf("The noise has radius %s and reciprocity %.2f.", rounded(d.NoiseRadius, 3), d.Reciprocity))
}

func (f *fit) intervalName() string {
	name := rounded(100*f.options.Level, 10) + "% interval"
	if f.asked.simultaneous {
		return "joint " + name
	}
	return name
}

// overview has a line for each of the first components.
func (f *fit) overview(count int) table {
	lines := make([][]string, count)
	for l, e := range f.blocks[0].estimates[:count] {
		lines[l] = []string{rounded(e.Value, 4), "none: " + statuses[e.Reason], "-"}
		if e.HasInterval() {
			digits := digitsToShow(e)
			lines[l] = []string{rounded(e.Value, digits), rounded(e.Low, digits) + " to " + rounded(e.High, digits), f.largestEntries(l)}
		}
	}
	return table{columns: []string{"#", "eigenvalue", f.intervalName(), "largest entries"}, rows: func(r *row) {
		for l, line := range lines {
			r.integer(l + 1).text(line...).end()
		}
	}}
}

// digitsToShow returns enough digits to show two of the interval's width.
func digitsToShow(e infer.Estimate) int {
	digits := 3
	for size := math.Abs(e.Value); size > 10*(e.High-e.Low) && digits < 8; size /= 10 {
		digits++
	}
	return digits
}

// largestEntries lists as many of a component's entries as fit the line, by falling modulus.
func (f *fit) largestEntries(l int) string {
	entries, err := f.model.Entries(l)
	if err != nil {
		return err.Error()
	}
	var largest []int
	for i, e := range entries {
		place := len(largest)
		for place > 0 && math.Abs(e.Value) > math.Abs(entries[largest[place-1]].Value) {
			place--
		}
		if place < mostEntries {
			largest = slices.Insert(largest, place, i)[:min(len(largest)+1, mostEntries)]
		}
	}
	list := ""
	for _, i := range largest {
		item := fmt.Sprintf("%s (%.2g), ", report.Clip(printable(f.a.rows.at(i)), longestLabel), entries[i].Value)
		if list != "" && utf8.RuneCountInString(list+item) > entriesWidth+len(", ") {
			break
		}
		list += item
	}
	return strings.TrimSuffix(list, ", ")
}
