package main

import (
	"context"
	"flag"
	"fmt"
	"slices"
	"strings"
)

// labelForms are the flags that ask for forms by the labels of nodes or of groups.
type labelForms struct {
	differences, groups []string
	groupsPath          string
}

func newLabelForms(flags *flag.FlagSet) *labelForms {
	f := new(labelForms)
	repeatedFlag(flags, &f.differences, "difference", "add the entry of node A less that of node B, given as `A,B`")
	flags.StringVar(&f.groupsPath, "groups", "", "a `file` with a node and its group on each line; adds each group's mean entry")
	repeatedFlag(flags, &f.groups, "group", "with -groups, add only the mean of group A, or that less the mean of B: `A[,B]`")
	return f
}

// nodeSets finds sets of nodes by name.
type nodeSets map[string][]int

func (f *labelForms) load(ctx context.Context, in *input, a labelled) (forms []form, err error) {
	if f.differences == nil && f.groupsPath == "" {
		return nil, nil
	}
	nodes := make(nodeSets, a.order())
	for i := range a.order() {
		nodes[a.rows.at(i)] = append(nodes[a.rows.at(i)], i)
	}
	for _, pair := range f.differences {
		difference, found := nodes.difference(pair, "")
		if !found {
			return nil, usageError{fmt.Errorf("-difference %q does not name two nodes, as %q would", pair, a.rows.at(0)+","+a.rows.at(a.order()-1))}
		}
		forms = append(forms, difference)
	}
	if f.groupsPath == "" {
		return forms, nil
	}
	g := &grouping{nodes: nodes, numbered: a.rows == nil, members: nodeSets{}}
	if err := g.read(ctx, in, f.groupsPath); err != nil {
		return nil, fmt.Errorf("%s: %w", f.groupsPath, err)
	}
	means, err := g.forms(f.groups)
	return append(forms, means...), err
}

// forms returns the means and differences that are asked for, or else the mean of every group.
func (g *grouping) forms(asked []string) (forms []form, err error) {
	const prefix = "group "
	if asked == nil {
		asked = g.names
	}
	for _, name := range asked {
		if members, found := g.members[name]; found {
			forms = append(forms, form{prefix + name, mean(members, 1)})
		} else if difference, found := g.members.difference(name, prefix); found {
			forms = append(forms, difference)
		} else {
			return nil, usageError{fmt.Errorf("-group %q does not name one group or two, as %q would", name, g.names[0])}
		}
	}
	return forms, nil
}

// difference returns the mean of A less that of B for the pair "A,B". It tries
// each comma, since a name may have one of its own.
func (sets nodeSets) difference(pair, prefix string) (f form, found bool) {
	for i, letter := range pair {
		if letter != ',' {
			continue
		}
		first, second := strings.TrimSpace(pair[:i]), strings.TrimSpace(pair[i+1:])
		if sets[first] != nil && sets[second] != nil {
			return form{prefix + first + " - " + prefix + second, slices.Concat(mean(sets[first], 1), mean(sets[second], -1))}, true
		}
	}
	return form{}, false
}

func mean(nodes []int, sign float64) []weight {
	return convert(nodes, func(node int) weight { return weight{node, sign / float64(len(nodes))} })
}
