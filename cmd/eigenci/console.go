package main

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/eigenci/eigenci/infer"
)

// A console is what every job shares: the standard streams, and the files of one run.
type console struct {
	in       io.Reader
	out, err io.Writer
	progress *progress
	workers  int
	warnings []string
	sources  []string // the paths that are read
	outputs  []*outputFile
}

// warn keeps a warning until the result is out, where it cannot scroll away.
func (c *console) warn(message string) { c.warnings = append(c.warnings, message) }

func (c *console) printWarnings() {
	for _, message := range mergeWarnings(c.warnings) {
		fmt.Fprintf(c.err, "warning: %s\n", printable(message))
	}
}

var aboutComponent = regexp.MustCompile(`^component (\d+) (.*)`)

// mergeWarnings makes one warning of those that say the same of several components.
func mergeWarnings(warnings []string) (merged []string) {
	place, components := map[string]int{}, map[string][]string{}
	for _, message := range warnings {
		parts := aboutComponent.FindStringSubmatch(message)
		if parts == nil {
			merged = append(merged, message)
			continue
		}
		claim := parts[2]
		if components[claim] = append(components[claim], parts[1]); len(components[claim]) == 1 {
			place[claim], merged = len(merged), append(merged, message)
		} else {
			merged[place[claim]] = fmt.Sprintf("each of components %s %s", strings.Join(components[claim], ", "), claim)
		}
	}
	return merged
}

// progress keeps one line of a terminal up to date, once the work has proved long.
type progress struct {
	terminal io.Writer // nil if standard error is something else
	next     time.Time // of the next update
	task     string    // goes before the name of the stage
	width    int       // of the line that shows
}

func newProgress(w io.Writer) *progress {
	p := &progress{next: time.Now().Add(time.Second)}
	if file, ok := w.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode()&os.ModeCharDevice != 0 {
			p.terminal = w
		}
	}
	return p
}

func (p *progress) report(now infer.Progress) {
	if p.terminal == nil || time.Now().Before(p.next) {
		return
	}
	line := fmt.Sprintf("%s%s: %d", p.task, now.Stage, now.Done)
	if now.Total > 0 {
		line += fmt.Sprintf(" of %d", now.Total)
	}
	fmt.Fprintf(p.terminal, "\r%-*s", p.width, line)
	p.next, p.width = time.Now().Add(time.Second/5), max(p.width, len(line))
}

func (p *progress) clear() {
	if p.width > 0 {
		fmt.Fprintf(p.terminal, "\r%*s\r", p.width, "")
		p.width = 0
	}
}

// reworded is an error of the library, put in terms of flags.
type reworded struct {
	err       error
	flagNames *strings.Replacer
}

func (e reworded) Error() string { return e.flagNames.Replace(e.err.Error()) }
func (e reworded) Unwrap() error { return e.err }

func reword(err error, flagNames *strings.Replacer) error {
	if err == nil {
		return nil
	}
	return reworded{err, flagNames}
}
