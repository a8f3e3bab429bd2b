package qr_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/eigenci/eigenci/internal/testmat"
	"github.com/eigenci/eigenci/matrix"
	"github.com/eigenci/eigenci/qr"
)

// The shifts of the last 2×2 block wander between the two close pairs of this
// matrix, so whether any one copy converges is a matter of rounding.
func TestNeighboursOfDaysMatrixConverge(t *testing.T) {
	for i := range 500 {
		a, b, c := 90+float64(i)/1000, 300.0, 4e9
		day := matrix.Dense{Rows: 4, Cols: 4, Stride: 4, Data: []float64{0, a, 0, b, -c, 0, -b, 0, 0, -b, 0, c, 0, 0, -a, 0}}
		f, err := qr.Schur(context.Background(), day, qr.Options{})
		require.NoError(t, err, "a = %v", a)
		require.Less(t, testmat.ScaleOf(day).Factored(f.Z, f.T, f.Z), float64(testmat.Bound))
	}
}
