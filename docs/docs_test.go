// Package docs_test holds the manual to the code.
package docs_test

import (
	"go/doc"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func read(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

// The outputs of Examples are checked when those run, so this checks the pages' numbers.
func TestWorkedExamplesAreThoseOfTheTests(t *testing.T) {
	block := regexp.MustCompile("(?s)```text\n(.*?)```")
	for page, pkg := range map[string]string{"hessenberg": "hessenberg", "qr": "qr", "eigenvectors": "eig", "svd": "svd", "krylov": "eig", "inference": "infer"} {
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join("..", pkg, "example_test.go"), nil, parser.ParseComments)
		require.NoError(t, err)
		var outputs []string
		for _, example := range doc.Examples(file) {
			outputs = append(outputs, example.Output)
		}
		shown := block.FindAllStringSubmatch(read(t, page+".md"), -1)
		require.NotEmpty(t, shown, page)
		for _, match := range shown {
			assert.Contains(t, outputs, match[1], page)
		}
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^):#]+)(#[^)]*)?\)`)
	pages, err := filepath.Glob("*.md")
	require.NoError(t, err)
	for _, page := range append(pages, "../README.md") {
		for _, match := range link.FindAllStringSubmatch(read(t, page), -1) {
			_, err := os.Stat(filepath.Join(filepath.Dir(page), match[1]))
			assert.NoError(t, err, page)
		}
	}
}
