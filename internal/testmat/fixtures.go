package testmat

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/eigenci/eigenci/internal/shareddata"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
	"github.com/eigenci/eigenci/matrix/matrixio"
)

// A Case is a named matrix with what is known of it. testdata/README.md describes the fields.
type Case struct {
	Name        string
	A           matrix.Dense `json:"-"`
	Values      Numbers
	Tol         []float64
	TolBalanced []float64 `json:"tol_balanced"`
	Independent bool
	Relative    bool
	K           int

	Matrix      [][]float64
	Conditions  []float64
	Right, Left []Numbers
}

// Numbers reads a JSON list of reals, or of [re, im] pairs.
type Numbers []complex128

// UnmarshalJSON implements [json.Unmarshaler].
func (ns *Numbers) UnmarshalJSON(text []byte) error {
	var reals []float64
	if json.Unmarshal(text, &reals) == nil {
		for _, x := range reals {
			*ns = append(*ns, complex(x, 0))
		}
		return nil
	}
	var pairs [][2]float64
	err := json.Unmarshal(text, &pairs)
	for _, p := range pairs {
		*ns = append(*ns, complex(p[0], p[1]))
	}
	return err
}

// Path returns the path of a file in the testdata directory.
func Path(name string) string {
	_, here, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(here), "..", "..", "testdata", name)
}

// ReadJSON decodes the file at path into value.
func ReadJSON(t testing.TB, path string, value any) {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(text, value))
}

// Hard returns the hard cases of one kind, "eig" or "svd".
func Hard(t testing.TB, kind string) []Case {
	cases := readAll(t, Path("hard/"+kind+"/*.mtx"))
	for i := range cases {
		ReadJSON(t, Path("hard/"+kind+"/"+cases[i].Name+".json"), &cases[i])
	}
	return cases
}

// Reference returns the cases of one kind, "eig" or "svd", that LAPACK or mpmath solved.
func Reference(t testing.TB, kind string) (cases []Case) {
	ReadJSON(t, Path("reference/"+kind+".json"), &cases)
	require.NotEmpty(t, cases)
	for i := range cases {
		var err error
		cases[i].A, err = matrix.FromRows(cases[i].Matrix)
		require.NoError(t, err)
	}
	return cases
}

// Applications returns the matrices from applications, or skips if they are absent.
// Under -short it leaves out the large ones.
func Applications(t testing.TB) []Case {
	all := readAll(t, filepath.Join(shareddata.Path(t, "kernels"), "*.mtx*"))
	return slices.DeleteFunc(all, func(c Case) bool { return testing.Short() && c.A.Rows > 400 })
}

func readAll(t testing.TB, pattern string) (cases []Case) {
	paths, err := filepath.Glob(pattern)
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		data, err := matrixio.ReadFile(path, matrixio.Options{})
		require.NoError(t, err)
		a, err := data.Dense()
		require.NoError(t, err)
		name, _, _ := strings.Cut(filepath.Base(path), ".")
		cases = append(cases, Case{Name: name, A: a})
	}
	return cases
}

// Each runs check on each case with the default thresholds, and with thresholds
// so low that it takes the blocked and parallel paths.
func Each(t *testing.T, cases []Case, check func(ctx context.Context, t *testing.T, c Case)) {
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) { check(context.Background(), t, c) })
		if c.A.Rows <= 120 {
			t.Run(c.Name+" lowered", func(t *testing.T) { check(work.Lowered(context.Background()), t, c) })
		}
	}
}

// Gallery returns a seeded matrix of each family in each of the given orders.
func Gallery(orders ...int) (cases []Case) {
	for f, family := range Families {
		for i, n := range orders {
			cases = append(cases, Case{Name: family.Name, A: Padded(family.New(Rand(1000*i+f), n))})
		}
	}
	return cases
}

// Square returns the square ones of the cases.
func Square(cases []Case) (square []Case) {
	for _, c := range cases {
		if c.A.Rows == c.A.Cols {
			square = append(square, c)
		}
	}
	return square
}

// BadInputs returns matrices that every solver must refuse, by the error that they must get.
func BadInputs() map[error][]matrix.Dense {
	with := func(x float64) matrix.Dense {
		a := matrix.Identity(9)
		a.Set(3, 7, x)
		return a
	}
	zero := 0.0
	return map[error][]matrix.Dense{
		matrix.ErrEmpty:     {{}, {Rows: 3}},
		matrix.ErrNotFinite: {with(zero / zero), with(1 / zero), with(-1 / zero)},
		matrix.ErrShape: {
			{Rows: 3, Cols: 3, Data: make([]float64, 8), Stride: 3},
			{Rows: 3, Cols: 3, Data: make([]float64, 9)},
			{Rows: -3, Cols: -3},
		},
	}
}

// Sparse returns the nonzero entries of A as a sparse matrix.
func Sparse(a matrix.Dense) *matrix.CSR {
	var is, js []int
	var values []float64
	for i := range a.Rows {
		for j, x := range a.Row(i) {
			if x != 0 {
				is, js, values = append(is, i), append(js, j), append(values, x)
			}
		}
	}
	return fromTriplets(a.Rows, a.Cols, is, js, values)
}

// Operators returns A as a dense matrix, a sparse one, and an operator of a caller's own.
func Operators(a matrix.Dense) []matrix.Operator {
	return []matrix.Operator{a, Sparse(a), struct{ matrix.Operator }{a}}
}

// Trials returns the full number, or a third of it under -short.
func Trials(full int) int {
	if testing.Short() {
		return full / 3
	}
	return full
}
