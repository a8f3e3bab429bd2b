package main

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// A grouping is what a file of labels says: each line has a node, and then a group that it is in.
type grouping struct {
	nodes    nodeSets // of the matrix
	numbered bool     // the matrix has no labels
	names    []string // of the groups, in the order of the file
	members  nodeSets
	// strangers are the first cells that name no node, but for one heading.
	strangers []string
}

// A record is the cells of a line, without the empty ones.
type record struct {
	line  int
	cells []string
}

func (g *grouping) read(ctx context.Context, in *input, path string) error {
	text, err := untilCancelled(ctx, func() ([]byte, error) { return in.readText(path) })
	if err != nil {
		return err
	}
	if err := g.assign(g.bestSplit(text)); err != nil {
		return err
	}
	if len(g.strangers) > 0 {
		in.warn(fmt.Sprintf("%s: skipped %d lines that name no node of the matrix, such as %.40q", path, len(g.strangers), g.strangers[0]))
	}
	if left := g.ungrouped(); left > 0 {
		in.warn(fmt.Sprintf("%s: %d of the %d nodes are in no group", path, left, len(g.nodes)))
	}
	return nil
}

var lineEnd = regexp.MustCompile(`\r*\n|\r`)

// readText returns a file as UTF-8, with plain line ends.
func (in *input) readText(path string) (text []byte, err error) {
	if path == stdinPath {
		text, err = io.ReadAll(in.in)
	} else if text, err = os.ReadFile(path); err != nil {
		return nil, errors.Unwrap(err) // the caller names the file
	}
	if err == nil {
		text, err = in.decode(text)
	}
	if err == nil && (!utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0) {
		err = errors.New("this is not plain UTF-8 text; set -encoding, such as -encoding windows-1252")
	}
	return lineEnd.ReplaceAll(text, []byte("\n")), err
}

// bestSplit splits the text at the delimiter that makes the most lines a node and a group.
func (g *grouping) bestSplit(text []byte) (best []record) {
	most := 0
	for _, delimiter := range "\t;,| " {
		if !bytes.ContainsRune(text, delimiter) {
			continue
		}
		records, count := split(text, delimiter), 0
		for _, r := range records {
			if len(r.cells) > 1 && g.nodes[r.cells[0]] != nil {
				count++
			}
		}
		if count > most {
			best, most = records, count
		}
	}
	return best
}

func split(text []byte, delimiter rune) (records []record) {
	reader := csv.NewReader(bytes.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = delimiter, -1, true, delimiter != '\t'
	for {
		cells, err := reader.Read()
		if err != nil { // only the end, since the reader is lenient
			return records
		}
		line, _ := reader.FieldPos(0)
		cells = slices.DeleteFunc(convert(cells, strings.TrimSpace), func(cell string) bool { return cell == "" })
		if len(cells) > 0 {
			records = append(records, record{line, cells})
		}
	}
}

func (g *grouping) assign(records []record) error {
	for k, r := range records {
		switch first := r.cells[0]; {
		case g.numbered && first == "0":
			return fmt.Errorf("line %d names node 0, but the rows of a matrix without labels count from 1", r.line)
		case g.nodes[first] == nil:
			if k > 0 && !strings.HasPrefix(first, "#") {
				g.strangers = append(g.strangers, first)
			}
		case len(r.cells) > 2 || strings.Contains(r.cells[len(r.cells)-1], "\n"):
			return fmt.Errorf("line %d must hold just a node and its group; check its columns and quotes", r.line)
		case len(r.cells) == 2 && r.cells[1] != "NA" && r.cells[1] != "N/A":
			g.add(r.cells[1], g.nodes[first])
		}
	}
	if len(g.names) == 0 {
		return errors.New("no line holds a node of the matrix and then its group; the nodes go in the first column")
	}
	for name, members := range g.members {
		slices.Sort(members)
		g.members[name] = slices.Compact(members)
	}
	return nil
}

// add puts nodes in a group. Names that differ only in their kind of space look the same, and so are.
func (g *grouping) add(group string, nodes []int) {
	group = strings.Join(strings.Fields(group), " ")
	if g.members[group] == nil {
		g.names = append(g.names, group)
	}
	g.members[group] = append(g.members[group], nodes...)
}

func (g *grouping) ungrouped() (count int) {
	grouped := map[int]bool{}
	for _, members := range g.members {
		for _, node := range members {
			grouped[node] = true
		}
	}
	for _, nodes := range g.nodes {
		if !grouped[nodes[0]] {
			count++
		}
	}
	return count
}
