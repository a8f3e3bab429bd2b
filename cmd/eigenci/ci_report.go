package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/eigenci/eigenci/infer"
	"github.com/eigenci/eigenci/internal/report"
)

// drawnComponents is the most components whose entries and forms a report draws.
const drawnComponents = 6

func (f *fit) drawReport(ctx context.Context) error {
	if !f.report.wanted() {
		return nil
	}
	drawn, err := f.componentsToDraw(ctx)
	if err != nil {
		return err
	}
	page := report.Page{Title: printable(f.name()), Lead: f.describe(), Warnings: convert(mergeWarnings(f.warnings), printable)}
	for _, section := range []report.Section{f.spectrumSection(), f.entriesSection(drawn), f.formsSection()} {
		if len(section.Charts) > 0 {
			page.Sections = append(page.Sections, section)
		}
	}
	page.Sections = append(page.Sections, diagnosticsSections(f.model.Diagnostics())...)
	f.report.write = page.Write
	return nil
}

// componentsToDraw returns the first components that have intervals.
func (f *fit) componentsToDraw(ctx context.Context) (drawn []report.Component, err error) {
	for l, e := range f.blocks[0].estimates {
		if e.HasInterval() && len(drawn) < drawnComponents {
			b, err := f.entriesBlock(ctx, l)
			if err := cmp.Or(err, ctx.Err()); err != nil {
				return nil, err
			}
			drawn = append(drawn, report.Component{Name: fmt.Sprint("component ", l+1), Entries: b.intervals()})
		}
	}
	return drawn, nil
}

func (b block) intervals() []report.Interval {
	intervals := make([]report.Interval, len(b.estimates))
	for i, e := range b.estimates {
		intervals[i] = report.Interval{Label: printable(b.terms.at(i)), Value: e.Value, Low: e.Low, High: e.High}
	}
	return intervals
}

func (f *fit) spectrumSection() report.Section {
	d := f.model.Diagnostics()
	values := convert(d.Components, func(c infer.ComponentDiagnostics) report.Eigenvalue {
		return report.Eigenvalue{Value: c.Value, HasInterval: c.Reason == infer.None}
	})
	section := report.Section{Heading: "Eigenvalues", Charts: []report.Chart{report.Spectrum(values, d.NoiseRadius, d.Threshold)}}
	if len(values) > 0 {
		section.Table = f.overview(len(values)).texts()
	}
	return section
}

func (f *fit) entriesSection(components []report.Component) report.Section {
	section := report.Section{
		Heading: "Entries of the eigenvectors",
		Text:    "Each bar is a " + f.intervalName() + ". The sign of a whole eigenvector is arbitrary.",
	}
	if len(components) < f.model.Rank() {
		section.Text += fmt.Sprintf(" Drawn: the first %d components that have intervals.", len(components))
	}
	for _, c := range components {
		section.Charts = append(section.Charts, report.Sorted("Entries of "+c.Name, c.Entries)...)
	}
	for l := 1; l < len(components); l++ {
		section.Charts = append(section.Charts, report.Scatter(components[l-1], components[l]))
	}
	return section
}

func (f *fit) formsSection() report.Section {
	section := report.Section{Heading: "Forms"}
	for _, b := range f.blocks {
		if b.kind == "form" && b.component < drawnComponents {
			section.Charts = append(section.Charts, report.Sorted(fmt.Sprint("Forms of component ", b.component+1), b.intervals())...)
		}
	}
	return section
}

func diagnosticsSections(d infer.Diagnostics) []report.Section {
	sections := []report.Section{{Heading: "Diagnostics of the model", Table: [][]string{
		{"check", "value", "meaning"},
		{"noise radius", rounded(d.NoiseRadius, 4), "The eigenvalues of the noise fill a disc of this radius."},
		{"threshold", rounded(d.Threshold, 3), "A component must reach so many radii."},
		{"reciprocity", rounded(d.Reciprocity, 2), "The correlation of the noise in entries (i, j) and (j, i)."},
		{"asymmetry", rounded(d.Asymmetry, 2), "The skew share of the fit beyond what noise would give. The model takes it to be 0."},
		{"omitted", rounded(d.Omitted, 3), "The size of a clear eigenvalue that the rank leaves out, or 0."},
		{"sampling rate", rounded(d.SamplingRate, 3), "The share of the entries that were observed."},
		{"filled diagonal", fmt.Sprint(d.FilledDiagonal), "The diagonal entries that were filled from the fit."},
	}}}
	if len(d.Components) == 0 {
		return sections
	}
	return append(sections, report.Section{Heading: "Diagnostics of the components", Table: componentTable(d).texts(),
		Text: "Radii is the eigenvalue's size in noise radii, gap its distance from the nearest other, " +
			"and rotation the standard error, in radians, of the eigenvector's turn towards the others."})
}
