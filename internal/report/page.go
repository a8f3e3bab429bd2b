// Package report draws results as one HTML page with inline SVG. The page needs
// no network and no script, and its size does not grow with the data: a chart
// of many points shows the extreme ones and an even sample of the rest.
package report

import (
	"fmt"
	"html/template"
	"io"
	"strings"
)

// A Page is a whole report. All its text is escaped when it is written.
type Page struct {
	Title    string
	Lead     []string
	Warnings []string
	Sections []Section
}

// A Section is a heading with any of a text, charts and a table.
type Section struct {
	Heading, Text string
	Charts        []Chart
	// Table has the names of its columns in the first row.
	Table [][]string
}

// A Chart is a drawing with its caption.
type Chart struct {
	Caption string
	SVG     template.HTML
}

// Standalone returns the chart as an SVG file of its own.
func (c Chart) Standalone() string {
	attributes, drawing, _ := strings.Cut(string(c.SVG), ">")
	return fmt.Sprintf(`%s xmlns="http://www.w3.org/2000/svg" width="%d" font-family="sans-serif"><style>%s</style><rect width="100%%" height="100%%" fill="#fff"/>%s`+"\n",
		attributes, chartWidth*5/4, chartStyle, drawing)
}

const chartStyle = `svg { font-size: 11px }
svg text { fill: #323f4b; stroke: #fff; stroke-width: 2.5; paint-order: stroke }
line, polyline { stroke: currentColor; fill: none }
circle { fill: currentColor }
.grid { color: #e9ecef } .guide { color: #52606d; stroke-dasharray: 4 3 }
.disc { fill: #d9dee3 } .ring { fill: none; stroke: #7b8794; stroke-dasharray: 4 3 }
.ink0 { color: #1c64b4 } .ink1 { color: #d9480f } .ink2 { color: #2b8a3e }
.faint { opacity: .45 }
`

// Write writes the page as HTML.
func (p Page) Write(w io.Writer) error { return layout.Execute(w, p) }

var layout = template.Must(template.New("page").Parse(`<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{{.Title}}</title>
<style>
body { font: 15px/1.45 system-ui, sans-serif; color: #1f2933; background: #fff; max-width: 1180px; margin: 1.5em auto; padding: 0 1em }
h1 { font-size: 1.5em; margin: 0 0 .2em; overflow-wrap: anywhere }
h2 { font-size: 1.1em; margin: 1.2em 0 .3em; padding-top: .6em; border-top: 1px solid #d9dee3 }
p { margin: .2em 0 }
.warning { background: #fff4e0; border-left: 4px solid #d9730d; padding: .4em .8em; margin: .5em 0 }
.panels { display: flex; flex-wrap: wrap; gap: .8em 20px; align-items: flex-start; margin-top: .5em }
.table { max-width: 100%; overflow-x: auto }
figure { margin: 0; width: 380px; max-width: 100%; break-inside: avoid }
figcaption { font-size: 13px; color: #52606d; min-height: 2.9em }
table { border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums }
th, td { text-align: left; padding: .2em 1.2em .2em 0; border-bottom: 1px solid #e9ecef }
figure svg { display: block; width: 100% }
` + chartStyle + `</style>
</head>
<body>
<h1>{{.Title}}</h1>
{{range .Lead}}<p>{{.}}</p>
{{end}}{{range .Warnings}}<p class="warning">Warning: {{.}}</p>
{{end}}{{range .Sections}}<h2>{{.Heading}}</h2>
{{with .Text}}<p>{{.}}</p>
{{end}}<div class="panels">
{{range .Charts}}<figure><figcaption>{{.Caption}}</figcaption>{{.SVG}}</figure>
{{end}}{{with .Table}}<div class="table"><table>
{{range $i, $row := .}}<tr>{{range $row}}{{if $i}}<td>{{.}}</td>{{else}}<th>{{.}}</th>{{end}}{{end}}</tr>
{{end}}</table></div>
{{end}}</div>
{{end}}</body>
</html>
`))
