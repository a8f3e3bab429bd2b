package infer_test

import (
	"context"
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eigenci/eigenci/infer"
	"github.com/eigenci/eigenci/internal/shareddata"
	"github.com/eigenci/eigenci/internal/testmat"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
	"github.com/eigenci/eigenci/matrix/matrixio"
)

func fit(t testing.TB, a matrix.Operator, opts infer.Options) *infer.Model {
	t.Helper()
	m, err := infer.Fit(context.Background(), a, opts)
	require.NoError(t, err)
	return m
}

func eigenvalues(t testing.TB, m *infer.Model) (values []float64) {
	for l := range m.Rank() {
		e, err := m.Eigenvalue(l)
		require.NoError(t, err)
		values = append(values, e.Value)
	}
	return values
}

func numbers(e infer.Estimate) []float64 { return []float64{e.Value, e.StdErr, e.Low, e.High} }

type transcribed struct {
	Name          string
	Matrix, Forms [][]float64
	Rank          int
	Level         float64
	Components    []struct {
		Complex        bool
		Eigenvalue     []float64
		Forms, Entries [][]float64
	}
}

func (c transcribed) check(t *testing.T, m *infer.Model) {
	for l, want := range c.Components {
		value, err := m.Eigenvalue(l)
		require.NoError(t, err)
		entries, err := m.Entries(l)
		require.NoError(t, err)
		if want.Complex {
			assert.Equal(t, infer.Complex, value.Reason)
			assert.True(t, math.IsNaN(value.Low) && math.IsNaN(entries[0].StdErr))
			assert.Contains(t, fmt.Sprint(m.Warnings()), fmt.Sprintf("component %d has no interval", l+1))
			continue
		}
		assert.InDeltaSlice(t, want.Eigenvalue, numbers(value), 1e-8)
		for i, e := range entries {
			assert.InDeltaSlice(t, want.Entries[i], numbers(e), 1e-8, "entry %d", i)
		}
		for k, form := range c.Forms {
			e, err := m.LinearForm(l, form)
			require.NoError(t, err)
			assert.InDeltaSlice(t, want.Forms[k], numbers(e), 1e-8, "form %d", k)
		}
	}
}

func TestPaperMatchesTheTranscription(t *testing.T) {
	var cases []transcribed
	testmat.ReadJSON(t, testmat.Path("reference/infer.json"), &cases)
	require.NotEmpty(t, cases)
	for _, c := range cases {
		a, err := matrix.FromRows(c.Matrix)
		require.NoError(t, err)
		for _, ctx := range []context.Context{context.Background(), work.Lowered(context.Background())} {
			for _, op := range []matrix.Operator{testmat.Padded(a), testmat.Sparse(a)} {
				for _, solver := range []infer.Solver{infer.DenseSolver, infer.KrylovSolver} {
					t.Run(fmt.Sprintf("%s %T %d", c.Name, op, solver), func(t *testing.T) {
						m, err := infer.Fit(ctx, op, infer.Options{Method: infer.Paper, Rank: c.Rank, Level: c.Level, Solver: solver})
						require.NoError(t, err)
						c.check(t, m)
					})
				}
			}
		}
	}
}

func realData(t *testing.T, name string) matrix.Operator {
	data, err := matrixio.ReadFile(shareddata.Path(t, "real/"+name), matrixio.Options{})
	require.NoError(t, err)
	return data.Operator()
}

func migration(t *testing.T, year string) matrix.Dense {
	a := realData(t, "migration_"+year+".csv").(matrix.Dense)
	return testmat.Build(a.Rows, a.Cols, func(i, j int) float64 { return math.Log1p(a.At(i, j)) })
}

func TestPaperFillsTheMigrationTable(t *testing.T) {
	a := migration(t, "2019")
	m := fit(t, a, infer.Options{Method: infer.Paper, Rank: 3})
	assert.InDeltaSlice(t, []float64{337, 45, 26}, eigenvalues(t, m), 0.7)
	assert.NotContains(t, fmt.Sprint(m.Warnings()), "settle")

	m = fit(t, a, infer.Options{Method: infer.Paper, Rank: 4})
	assert.InDeltaSlice(t, []float64{337, 45, 26}, eigenvalues(t, m)[:3], 0.7)
	assert.Less(t, math.Abs(eigenvalues(t, m)[3]), 20.0, "a fill that ran away would give about −35")
	assert.Contains(t, fmt.Sprint(m.Warnings()), "does not settle at rank 4")
}
