package main

import (
	"encoding/csv"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eigenci/eigenci/internal/shareddata"
	"github.com/eigenci/eigenci/matrix"
	"github.com/eigenci/eigenci/matrix/matrixio"
)

type ciResult struct {
	N, Rank     int
	Warnings    []string
	Diagnostics map[string]any
	Estimates   []estimate
}

type estimate struct {
	Component  int
	Kind, Term string
	Value      float64 `json:"estimate"`
	StdErr     float64 `json:"std.error"`
	Low        float64 `json:"conf.low"`
	High       float64 `json:"conf.high"`
	Statistic  float64
	P          float64 `json:"p.value"`
	Q          float64 `json:"q.value"`
}

const example = "../../testdata/example.csv"

func (r ciResult) ofKind(kind string) []estimate {
	return slices.DeleteFunc(slices.Clone(r.Estimates), func(e estimate) bool { return e.Kind != kind })
}

const (
	plantedOrder = 40
	plantedValue = 200
)

// planted returns a labelled table whose mean has the one eigenvalue
// plantedValue, with a constant eigenvector. The diagonal is moved by shift.
func planted(t *testing.T, shift float64) (table string, nodes []string) {
	random := rand.New(rand.NewPCG(5, 6))
	a := matrix.NewDense(plantedOrder, plantedOrder)
	for k := range a.Data {
		a.Data[k] = plantedValue/plantedOrder + 0.2*random.NormFloat64()
	}
	for i := range plantedOrder {
		a.Set(i, i, a.At(i, i)+shift)
		nodes = append(nodes, fmt.Sprint("n", i))
	}
	return csvOf(t, a, nodes, nodes), nodes
}

func csvOf(t *testing.T, a matrix.Dense, rows, columns []string) string {
	var file strings.Builder
	require.NoError(t, matrixio.WriteCSV(&file, a, rows, columns))
	return file.String()
}

func TestCIFindsThePlantedComponent(t *testing.T) {
	table, _ := planted(t, 0)
	got := decoded[ciResult](t, table, "ci - -rank 1 -entries -level 0.99")
	assert.Equal(t, []int{plantedOrder, 1}, []int{got.N, got.Rank})
	assert.NotNil(t, got.Warnings)
	require.Len(t, got.Estimates, 1+plantedOrder)
	value, entry := got.Estimates[0], got.Estimates[3]
	assert.InDelta(t, plantedValue, value.Value, 1)
	assert.InDelta(t, 2.5758, (value.High-value.Value)/value.StdErr, 1e-4)
	assert.Equal(t, "1 entry n2", fmt.Sprint(entry.Component, " ", entry.Kind, " ", entry.Term))
	assert.InDelta(t, 1/math.Sqrt(plantedOrder), entry.Value, 0.005)
}

func TestMissingDiagonalIsIgnored(t *testing.T) {
	spoiled, _ := planted(t, -1000)
	absent, _ := planted(t, math.NaN())
	want := decoded[ciResult](t, absent, "ci - -rank 1 -transform sqrt")
	assert.Equal(t, want, decoded[ciResult](t, spoiled, "ci - -rank 1 -transform sqrt -diagonal missing"))
	assert.InDelta(t, math.Sqrt(plantedValue*plantedOrder), want.Estimates[0].Value, 0.5)
}

func TestFormsAreMatchedByLabel(t *testing.T) {
	table, nodes := planted(t, 0)
	slices.Reverse(nodes)
	weights := matrix.Identity(plantedOrder).View(0, 0, 2, plantedOrder)
	formOf := func(forms string) (form estimate, entries []estimate) {
		got := decoded[ciResult](t, table, "ci - -rank 1 -entries -forms", writeFile(t, forms)).Estimates
		return got[1], got[len(got)-plantedOrder:]
	}
	form, entries := formOf(csvOf(t, weights, []string{"last", "other"}, nodes))
	assert.Equal(t, "form last", form.Kind+" "+form.Term)
	assert.InDelta(t, entries[plantedOrder-1].High, form.High, 1e-12)

	form, entries = formOf(csvOf(t, weights.View(0, 0, 1, plantedOrder).Transposed(), nil, nil))
	assert.InDelta(t, entries[0].High, form.High, 1e-12)

	nodes[0] = "stranger"
	for forms, message := range map[string]string{
		csvOf(t, weights, nil, nodes):            `no column for the node "n39"`,
		"1,0,0,0\n":                              "each form has 4 weights",
		strings.Repeat("1,", 38) + "NA,1" + "\n": "no finite weight in column 39",
	} {
		assertFailure(t, eigenci(table, "ci - -rank 1 -forms", writeFile(t, forms)), exitBadData, message)
	}
}

func TestMigration(t *testing.T) {
	got := eigenci("", "ci", shareddata.Path(t, "real/migration_2019.csv"),
		"-transform", "log1p", "-rank", "3", "-method", "paper", "-entries", "-format", "csv")
	require.Equal(t, exitOK, got.code, got.stderr)
	rows, err := csv.NewReader(strings.NewReader(got.stdout)).ReadAll()
	require.NoError(t, err)
	require.Len(t, rows, 1+3+3*51)
	assert.Equal(t, []string{"component", "kind", "term", "estimate", "std.error", "conf.low", "conf.high"}, rows[0])
	assert.Equal(t, []string{"1", "entry", "Alabama"}, rows[4][:3])
	for l, want := range []float64{337, 45, 26} {
		value, err := strconv.ParseFloat(rows[1+l][3], 64)
		require.NoError(t, err)
		assert.InDelta(t, want, value, 1)
	}
}

func TestSummaryAndAutomaticRank(t *testing.T) {
	assert.Regexp(t, `(?s)24×24.*Rank 2, chosen from the data. Method: calibrated.*\n1 +48\.\d+ +4\d.* to .*north-12`, eigenci("", "ci", example).stdout)
	assert.Len(t, decoded[ciResult](t, "", "ci", example).Estimates, 2)
	assert.Contains(t, eigenci("", "ci -rank 1", example).stderr, "raise -rank")
	assert.Equal(t, []string{"each of components 1, 3 is lost", "other"}, mergeWarnings([]string{"component 1 is lost", "other", "component 3 is lost"}))
}

func TestPureNoise(t *testing.T) {
	random, a := rand.New(rand.NewPCG(1, 2)), matrix.NewDense(60, 60)
	for k := range a.Data {
		a.Data[k] = random.NormFloat64()
	}
	got := eigenci(csvOf(t, a, nil, nil), "ci - -entries -gaps -baseline svd -report", filepath.Join(t.TempDir(), "r.html"))
	assert.Equal(t, exitOK, got.code)
	assert.Contains(t, got.stdout, "no component stands above the noise")
	assert.Equal(t, []estimate{}, decoded[ciResult](t, csvOf(t, a, nil, nil), "ci -").Estimates)
}

func TestQuestions(t *testing.T) {
	got := decoded[ciResult](t, "", "ci -entries -gaps -null 0.1 -fdr -covariance -baseline symmetrized -cramer-rao 0.2 -difference north-01,south-01", example)
	values, entries, form := got.ofKind("eigenvalue"), got.ofKind("entry"), got.ofKind("form")[0]
	assert.InDelta(t, entries[0].Value-entries[12].Value, form.Value, 1e-12)
	assert.InDelta(t, (form.Value-0.1)/form.StdErr, form.Statistic, 1e-9)
	assert.InEpsilon(t, math.Erfc(math.Abs(form.Statistic)/math.Sqrt2), form.P, 1e-6)
	assert.Greater(t, entries[0].Q, entries[0].P)
	assert.InEpsilon(t, form.StdErr*form.StdErr, got.ofKind("covariance")[0].Value, 1e-6)
	assert.InDelta(t, values[0].Value-values[1].Value, got.ofKind("gap")[0].Value, 1e-12)
	assert.InDelta(t, 48, got.ofKind("symmetrized.eigenvalue")[0].Value, 1.5)
	assert.InDelta(t, 0.2, got.ofKind("cramer.rao")[0].Value, 0.1)
	joint := decoded[ciResult](t, "", "ci -simultaneous", example).Estimates[0]
	assert.InDelta(t, 2.2365, (joint.High-joint.Value)/joint.StdErr, 1e-3)
}

func TestGroups(t *testing.T) {
	entries := decoded[ciResult](t, "", "ci -entries", example).ofKind("entry")
	for _, file := range []string{
		"north-01 a\nnorth-02  a\nsouth-01 b\n",
		"\ufeffnode;team\r\n\r\n\"north-01\";a\r\r\nnorth-02; a;\rsouth-01;b",
	} {
		got := decoded[ciResult](t, "", "ci -group a,b -group b -groups", writeFile(t, file), example)
		forms := got.ofKind("form")
		assert.Equal(t, "group a - group b", forms[0].Term)
		assert.InDelta(t, (entries[0].Value+entries[1].Value)/2-entries[12].Value, forms[0].Value, 1e-12)
		assert.InDelta(t, entries[12].Value, forms[1].Value, 1e-12)
		assert.Contains(t, got.Warnings[0], "21 of the 24 nodes are in no group")
	}
	assert.Len(t, decoded[ciResult](t, "", "ci -rank 1 -groups", writeFile(t, "north-01,a b\nnorth-02,a\u00a0b\n"), example).ofKind("form"), 1)
	for file, message := range map[string]string{"x,a\n": "no line holds", "north-01,a,b\n": "line 1 must hold", "north-01,\xfc\n": "-encoding"} {
		assertFailure(t, eigenci("", "ci -groups", writeFile(t, file), example), exitBadData, message)
	}
}

func TestSymmetricSamples(t *testing.T) {
	sample := func(seed string) string {
		path := filepath.Join(t.TempDir(), "m.npy")
		require.Equal(t, exitOK, eigenci("", "simulate symmetric -n 60 -shape loud-block -noise-share 0.01 -seed "+seed+" -matrix", path).code)
		return path
	}
	for _, flags := range [][]string{{"-second", sample("2")}, {"-method", "injected", "-draws", "3"}} {
		got := decoded[ciResult](t, "", "ci -rank 2", append(flags, sample("1"))...)
		assert.InDelta(t, 0.7, got.Estimates[1].Value, 0.06)
	}
}

func TestReportKeepsLabelsAsText(t *testing.T) {
	path := filepath.Join(t.TempDir(), "r.html")
	got := eigenci(strings.ReplaceAll(readFile(t, example), "north-12", "<script>"), "ci - -report", path)
	require.Equal(t, exitOK, got.code, got.stderr)
	page := readFile(t, path)
	assert.Equal(t, 4, strings.Count(page, "<svg"))
	assert.Contains(t, page, "&lt;script&gt;")
	assert.NotContains(t, page, "<script")
}

func TestAnAsymmetricGraphIsFlagged(t *testing.T) {
	got := decoded[ciResult](t, "", "ci -rank 2", shareddata.Path(t, "real/Wiki-Vote.txt"))
	assert.Equal(t, 7115, got.N)
	assert.Equal(t, true, got.Diagnostics["asymmetric.mean"])
}
