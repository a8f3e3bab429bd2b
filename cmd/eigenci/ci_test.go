package main

import (
	"encoding/csv"
	"fmt"
	"math"
	"math/rand/v2"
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
	assert.InDelta(t, plantedValue, float64(value.Value), 1)
	assert.InDelta(t, 2.5758, float64((value.High-value.Value)/value.StdErr), 1e-4)
	assert.Equal(t, "1 entry n2", fmt.Sprint(entry.Component, " ", entry.Kind, " ", entry.Term))
	assert.InDelta(t, 1/math.Sqrt(plantedOrder), float64(entry.Value), 0.005)
}

func TestMissingDiagonalIsIgnored(t *testing.T) {
	spoiled, _ := planted(t, -1000)
	absent, _ := planted(t, math.NaN())
	want := decoded[ciResult](t, absent, "ci - -rank 1 -transform sqrt")
	assert.Equal(t, want.Estimates, decoded[ciResult](t, spoiled, "ci - -rank 1 -transform sqrt -missing-diagonal").Estimates)
	assert.InDelta(t, math.Sqrt(plantedValue*plantedOrder), float64(want.Estimates[0].Value), 0.5)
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
	assert.InDelta(t, float64(entries[plantedOrder-1].High), float64(form.High), 1e-12)

	form, entries = formOf(csvOf(t, weights.View(0, 0, 1, plantedOrder).Transposed(), nil, nil))
	assert.InDelta(t, float64(entries[0].High), float64(form.High), 1e-12)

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
