package matrixio

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/eigenci/eigenci/internal/pages"
)

// errNotID stops numberByID at the first node that is not a whole number.
var errNotID = errors.New("the node is not a whole number")

// numberByID fills edges, in parallel, with the nodes numbered by rising id,
// and returns the nodes' names.
func (s *sheet) numberByID(edges triplets, columns edgeColumns) (names []string, err error) {
	ends := pages.Make[int64](2 * len(s.rows))
	err = s.inRowBatches(func(lo, hi int) error {
		return s.visitEdges(lo, hi, columns, func(k int, source, target string, weight float64) error {
			from, fromIsID := parseID(source)
			to, toIsID := parseID(target)
			if !fromIsID || !toIsID {
				return errNotID
			}
			ends[2*k], ends[2*k+1], edges.values[k] = from, to, weight
			return nil
		})
	})
	if err != nil {
		return nil, err
	}
	ids, rank := rankIDs(ends)
	for k := range edges.values {
		edges.i[k], edges.j[k] = rank(ends[2*k]), rank(ends[2*k+1])
	}
	names = make([]string, len(ids))
	for i, id := range ids {
		names[i] = strconv.FormatInt(id, 10)
	}
	return names, nil
}

// rankIDs returns the distinct ids, rising, and a function that finds the
// place of one. Ids that are small enough index a table; others are sorted.
func rankIDs(ends []int64) (ids []int64, rank func(id int64) int32) {
	largest := slices.Max(ends)
	if largest/2 > int64(len(ends)) {
		ids = slices.Clone(ends)
		slices.Sort(ids)
		ids = slices.Compact(ids)
		return ids, func(id int64) int32 {
			place, _ := slices.BinarySearch(ids, id)
			return int32(place)
		}
	}
	places := pages.Make[int32](int(largest) + 1)
	for _, id := range ends {
		places[id] = 1
	}
	for id, occurs := range places {
		if occurs != 0 {
			places[id], ids = int32(len(ids)), append(ids, int64(id))
		}
	}
	return ids, func(id int64) int32 { return places[id] }
}

// numberByName is numberByID for any names, which it numbers as they first appear.
func (s *sheet) numberByName(edges triplets, columns edgeColumns) (names []string, err error) {
	places := map[string]int32{}
	node := func(name string) int32 {
		place, known := places[name]
		if !known {
			name, place = strings.Clone(name), int32(len(names))
			places[name], names = place, append(names, name)
		}
		return place
	}
	err = s.visitEdges(0, len(s.rows), columns, func(k int, source, target string, weight float64) error {
		edges.i[k], edges.j[k], edges.values[k] = node(source), node(target), weight
		return nil
	})
	s.noteOddNames(names)
	return names, err
}

// noteOddNames points out the names that look like typing errors, since each
// makes a node of its own.
func (s *sheet) noteOddNames(names []string) {
	odd := slices.IndexFunc(names, func(name string) bool { return !isID(name) })
	if odd >= 0 && 2*count(names, isID) > len(names) {
		s.note("most nodes are whole numbers, but %.40q is not, so all were read as names", names[odd])
	}
	seen := make(map[string]string, len(names))
	for _, name := range names {
		key := plainName(name)
		if twin, ok := seen[key]; ok && key != "" {
			s.note("%.40q and %.40q look alike, but were read as two nodes", twin, name)
			return
		}
		seen[key] = name
	}
}

// plainName keeps the letters and digits of a name, in lower case and at normal width.
func plainName(name string) string {
	return strings.Map(func(r rune) rune {
		if '！' <= r && r <= '～' {
			r -= '！' - '!'
		}
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}
