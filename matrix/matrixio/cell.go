package matrixio

import (
	"math"
	"regexp"
	"slices"
	"strings"
)

// missingWords are the cells, in lower case, that stand for a missing value.
// A dash is not one: many tables use it for zero.
var missingWords = []string{"", "na", "n/a", "n.a.", "#n/a", "<na>", "null", "none", "missing", `\n`}

// Numbers with their thousands grouped, under each decimal mark.
var (
	groupedWithPoint = regexp.MustCompile(`^[+-]?[1-9]\d{0,2}(?:(?:[,'’\p{Zs}]\d{3})+|(?:,\d\d)+,\d{3})(?:\.\d*)?$`)
	groupedWithComma = regexp.MustCompile(`^[+-]?[1-9]\d{0,2}(?:[.'’\p{Zs}]\d{3})+(?:,\d*)?$`)
)

// parseCell parses a number as a spreadsheet may write it. A missing one is NaN.
func parseCell(cell string, point byte) (float64, bool) {
	if v, ok := parseFloat(cell, point); ok {
		return v, true
	}
	if isMissing(cell) {
		return math.NaN(), true
	}
	cell = strings.ReplaceAll(cell, "−", "-")
	grouped := groupedWithPoint
	if point == ',' {
		grouped = groupedWithComma
	}
	if grouped.MatchString(cell) {
		cell = strings.Map(func(r rune) rune {
			if r == rune(point) || r == '-' || '0' <= r && r <= '9' {
				return r
			}
			return -1
		}, cell)
	}
	return parseFloat(cell, point)
}

func isMissing(cell string) bool {
	return slices.ContainsFunc(missingWords, func(word string) bool { return strings.EqualFold(cell, word) })
}

// isText reports whether a cell is neither missing nor a number under either decimal mark.
func isText(cell string) bool {
	if _, ok := parseCell(cell, '.'); ok {
		return false
	}
	_, ok := parseCell(cell, ',')
	return !ok
}

func isNumber(cell string) bool { return !isMissing(cell) && !isText(cell) }

// mostlyText reports whether more cells are text than are numbers. A typing
// error among numbers must not turn them into labels.
func mostlyText(cells []string) bool { return count(cells, isText) > count(cells, isNumber) }

// parseID parses a whole number, as "7", "7.0" or "7e+00". "007" and "7E1" are names.
func parseID(cell string) (int64, bool) {
	if len(cell) > 1 && cell[0] == '0' && cell[1]-'0' <= 9 {
		return 0, false
	}
	if id, ok := parseCount(cell); ok {
		return id, id != math.MaxInt64
	}
	v, ok := parseFloat(cell, '.')
	return int64(v), ok && strings.ContainsAny(cell[min(1, len(cell)):], ".+") && v >= 0 && v < 1<<53 && v == math.Trunc(v)
}

func isID(cell string) bool {
	_, ok := parseID(cell)
	return ok
}

func isFilled(cell string) bool { return cell != "" }

func count(cells []string, test func(string) bool) (n int) {
	for _, cell := range cells {
		if test(cell) {
			n++
		}
	}
	return n
}

func all(cells []string, test func(string) bool) bool { return count(cells, test) == len(cells) }

// chooseDecimal sets the decimal mark from the first cell, in the given
// columns, that is a number under only one mark. If there is none, 1.234 is a
// fraction, except among semicolons, and 1,234 is ambiguous.
func (s *sheet) chooseDecimal(fromColumn, toColumn int) error {
	s.point = '.'
	if s.opts.Decimal == DecimalComma {
		s.point = ','
	}
	if s.opts.Decimal != "" || fromColumn == toColumn {
		return nil
	}
	var doubt error
	var cells []string
	for _, row := range s.rows {
		if !s.mayHoldMark(row.text) {
			continue
		}
		cells = s.cells(row, cells)
		for j := fromColumn; j < min(toColumn, len(cells)); j++ {
			cell := cells[j]
			if !strings.ContainsAny(cell, ".,") {
				continue
			}
			_, withPoint := parseCell(cell, '.')
			_, withComma := parseCell(cell, ',')
			if withPoint != withComma {
				if withComma {
					s.point = ','
				}
				return nil
			}
			if withPoint && doubt == nil && !isMissing(cell) && (s.delimiter == ';' || strings.Contains(cell, ",")) {
				doubt = s.errorAt(row, j, fault(ErrAmbiguous, "the mark in %.40q may start a fraction or group thousands; set Options.Decimal to point or comma", cell))
			}
		}
	}
	return doubt
}

// mayHoldMark is a quick test that spares splitting the rows of whole numbers.
func (s *sheet) mayHoldMark(line string) bool {
	if s.delimiter == ',' && !strings.Contains(line, `"`) {
		return strings.Contains(line, ".")
	}
	return strings.Contains(line, ".") || strings.Contains(line, ",")
}

// number parses cell j of a row.
func (s *sheet) number(row record, cells []string, j int) (float64, error) {
	if v, ok := parseCell(cells[j], s.point); ok {
		return v, nil
	}
	if isNumber(cells[j]) {
		return 0, s.errorAt(row, j, fault(ErrSyntax, "%.40q does not fit the decimal mark %q; use one mark throughout, or set Options.Decimal", cells[j], s.point))
	}
	return 0, s.errorAt(row, j, fault(ErrSyntax, "%.40q is not a number; a missing value is NA or an empty cell", cells[j]))
}
