package matrixio

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
)

func benchmarkRead(b *testing.B, file []byte, opts Options) {
	b.SetBytes(int64(len(file)))
	b.ReportAllocs()
	b.ResetTimer()
	for range b.N {
		_, err := Read(bytes.NewReader(file), opts)
		require.NoError(b, err)
	}
}

// BenchmarkReadDense reads 2000×2000 Gaussian entries at full precision.
func BenchmarkReadDense(b *testing.B) {
	for _, name := range []string{"csv", "mtx", "npy"} {
		var file bytes.Buffer
		require.NoError(b, denseWriters[name](&file, gaussian(2000, 2000)))
		b.Run(name, func(b *testing.B) { benchmarkRead(b, file.Bytes(), Options{}) })
	}
}

// BenchmarkReadCoordinates reads 10⁷ entries of a matrix of order 10⁶.
func BenchmarkReadCoordinates(b *testing.B) {
	var file bytes.Buffer
	require.NoError(b, WriteMatrixMarket(&file, randomSparse(b, 1e6, 1e7)))
	benchmarkRead(b, file.Bytes(), Options{})
}

// BenchmarkReadEdges reads 10⁶ edges among 10⁵ nodes.
func BenchmarkReadEdges(b *testing.B) {
	const nodes = 100_000
	var file []byte
	graph := randomSparse(b, nodes, 1e6)
	for i := range nodes {
		targets, _ := graph.Row(i)
		for _, j := range targets {
			file = fmt.Appendf(file, "%d\t%d\n", i, j)
		}
	}
	benchmarkRead(b, file, Options{})
}
