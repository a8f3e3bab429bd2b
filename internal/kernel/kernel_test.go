package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A trial hands out seeded operands with guard words on both sides, and
// remembers them so that every word can be compared afterwards.
type trial struct {
	rng    *rand.Rand
	memory [][]float64
}

func (tr *trial) vector(n int) []float64 {
	const guard = 9
	x := make([]float64, n+2*guard)
	for i := range x {
		x[i] = tr.rng.NormFloat64()
	}
	tr.memory = append(tr.memory, x)
	return x[guard : guard+n : guard+n]
}

// matrix returns a matrix with padding between its rows and none after the last.
func (tr *trial) matrix(rows, cols int) (a []float64, stride int) {
	stride = cols + 3
	return tr.vector(max(0, rows*stride-3)), stride
}

func (tr *trial) record(x float64) { tr.memory = append(tr.memory, []float64{x}) }

func (tr *trial) small() *Small {
	var q Small
	for i := range q {
		q[i] = [4]float64(tr.vector(4))
	}
	return &q
}

func (tr *trial) reflectors(n int) []Reflector {
	chain := make([]Reflector, n)
	for k := range chain {
		v := tr.vector(2)
		tau := 2 / (1 + v[0]*v[0] + v[1]*v[1])
		chain[k] = Reflector{v[0], v[1], tau, tau * v[0], tau * v[1]}
	}
	return chain
}

func (tr *trial) product(m, n int, add, transposed bool) {
	const depth = 5
	p := Product{Rows: m, Cols: n, Depth: depth, Alpha: -0.5, Add: add, ACol: 1, BPanel: PanelWidth()}
	if m == 0 || n == 0 {
		return
	}
	if p.A, p.ARow = tr.matrix(m, depth); transposed {
		p.A, p.ACol = tr.matrix(depth, m)
		p.ARow = 1
	}
	p.B, p.BRow = tr.matrix(depth, n)
	p.C, p.CRow = tr.matrix(m, n)
	p.Run()
}

// calls runs each kernel with a short dimension m and a long one n.
var calls = map[string]func(tr *trial, m, n int){
	"Dot":       func(tr *trial, _, n int) { tr.record(Dot(tr.vector(n), tr.vector(n))) },
	"MaxAbs":    func(tr *trial, _, n int) { tr.record(MaxAbs(tr.vector(n))) },
	"Axpy":      func(tr *trial, _, n int) { Axpy(tr.vector(n), 1.5, tr.vector(n)) },
	"Scale":     func(tr *trial, _, n int) { Scale(tr.vector(n), 1.5, tr.vector(n)) },
	"Multiply":  func(tr *trial, _, n int) { Multiply(tr.vector(n), tr.vector(n), tr.vector(n)) },
	"Quadratic": func(tr *trial, _, n int) { Quadratic(tr.vector(n), tr.vector(n), tr.vector(n), 2, 3, -5) },
	"Inflate":   func(tr *trial, _, n int) { Inflate(tr.vector(n), tr.vector(n), tr.vector(n), 1.5) },
	"Nonzeros": func(tr *trial, m, n int) {
		x := tr.vector(n)
		for i := 0; i < n; i += m + 1 {
			x[i] = float64(i%2) * math.SmallestNonzeroFloat64
		}
		tr.record(Nonzeros(x))
	},
	"Dots": func(tr *trial, m, n int) {
		d := Dots{Rows: m, Count: 1 + n%7, Length: n}
		d.A, d.AStride = tr.matrix(m, n)
		d.X, d.XStride = tr.matrix(d.Count, n)
		d.C, d.CStride = tr.matrix(d.Count, m)
		d.Run()
	},
	"TwoWays": func(tr *trial, m, n int) {
		t := TwoWays{Rows: m + 1, Cols: n + 1}
		t.A, t.AStride = tr.matrix(t.Rows, t.Cols)
		t.X, t.XStride = tr.matrix(2, t.Cols)
		t.Z, t.ZStride = tr.matrix(2, t.Cols+1)
		t.W, t.WStride = tr.matrix(2, t.Rows)
		t.Y, t.YStride = tr.matrix(2, t.Rows+1)
		t.Run()
	},
	"Sparse": func(tr *trial, m, n int) {
		width, start, columns := 1<<(m%3), []int{0}, []int32{}
		for range n {
			for range tr.rng.IntN(m + 1) {
				columns = append(columns, tr.rng.Int32N(20))
			}
			start = append(start, len(columns))
		}
		a := Sparse{start, columns, tr.vector(len(columns))}
		a.Multiply(tr.vector(n*width), tr.vector(20*width), width)
		a.AddSamples(tr.vector(n*width), tr.vector(20*width), width)
	},
	"MatVec": func(tr *trial, m, n int) {
		a, stride := tr.matrix(m, n)
		MatVec(tr.vector(m), a, stride, tr.vector(n))
	},
	"AddVecMat": func(tr *trial, m, n int) {
		a, stride := tr.matrix(m, n)
		AddVecMat(tr.vector(n), tr.vector(m), a, stride)
	},
	"ReflectLeft": func(tr *trial, m, n int) {
		a, stride := tr.matrix(m, n)
		ReflectLeft(a, stride, n, tr.vector(m), 0.3)
	},
	"ReflectRight": func(tr *trial, m, n int) {
		a, stride := tr.matrix(m, n)
		ReflectRight(a, stride, m, tr.vector(n), 0.3)
	},
	"MixRows": func(tr *trial, m, n int) {
		a, stride := tr.matrix(2+m%3, n)
		MixRows(a, stride, n, 2+m%3, tr.small())
	},
	"MixCols": func(tr *trial, m, n int) {
		a, stride := tr.matrix(n, 2+m%3)
		MixCols(a, stride, n, 2+m%3, tr.small())
	},
	"BulgeStep": func(tr *trial, m, n int) {
		a, stride := tr.matrix(m+4, n+3)
		BulgeStep(a[m*stride:], n+3, a, m+4, stride, &tr.reflectors(1)[0])
	},
	"ReflectChain": func(tr *trial, m, n int) {
		a, stride := tr.matrix(m+2, n)
		ReflectChain(a, stride, n, tr.reflectors(m))
	},
	"RotateChain": func(tr *trial, m, n int) {
		a, stride := tr.matrix(m+1, n)
		chain := make([]Rotation, m)
		for k, angle := range tr.vector(m) {
			chain[k] = Rotation{math.Cos(angle), math.Sin(angle)}
		}
		RotateChain(a, stride, n, chain)
	},
	"CopyBlock": func(tr *trial, m, n int) {
		dst, dstStride := tr.matrix(m, n+1)
		src, srcStride := tr.matrix(m, n)
		CopyBlock(m, n, dst, dstStride, src, srcStride)
	},
	"Transpose": func(tr *trial, m, n int) {
		dst, dstStride := tr.matrix(n, 7*m)
		src, srcStride := tr.matrix(7*m, n)
		Transpose(7*m, n, dst, dstStride, src, srcStride)
		Transpose(m, n, dst, dstStride, tr.vector(m*n), n)
	},
	"Product":           func(tr *trial, m, n int) { tr.product(m, n, false, false) },
	"Product, adding":   func(tr *trial, m, n int) { tr.product(m, n, true, false) },
	"Product, A turned": func(tr *trial, m, n int) { tr.product(m, n, true, true) },
}

// assemblySets lists the instruction sets that this build can use on this processor.
func assemblySets() []instructionSet {
	return map[instructionSet][]instructionSet{avx2: {avx2}, avx512: {avx2, avx512}, neon: {neon}}[detect()]
}

// eachSet runs f under every instruction set that this processor has.
func eachSet(t *testing.T, f func(t *testing.T)) {
	defer func(best instructionSet) { active = best }(active)
	for _, active = range append(assemblySets(), plain) {
		t.Run(InstructionSet(), f)
	}
}

func runUnder(set instructionSet, call func(*trial, int, int), m, n int) [][]float64 {
	defer func(previous instructionSet) { active = previous }(active)
	active = set
	tr := trial{rng: rand.New(rand.NewPCG(uint64(m), uint64(n)))}
	call(&tr, m, n)
	return tr.memory
}

func firstDifference(want, got [][]float64) string {
	for i := range want {
		for j, w := range want[i] {
			if !(math.Abs(w-got[i][j]) <= 1e-12) {
				return fmt.Sprintf("operand %d, word %d: want %v, got %v", i, j, w, got[i][j])
			}
		}
	}
	return ""
}

func TestAssemblyMatchesTwinsAtEveryLength(t *testing.T) {
	if detect() == plain {
		t.Skip("this build has no assembly")
	}
	sets, lengths := assemblySets(), 135
	if testing.Short() { // as under emulation
		sets, lengths = sets[len(sets)-1:], 75
	}
	for _, set := range sets {
		for name, call := range calls {
			for _, m := range []int{0, 1, 2, 3, 4, 5, 6, 7, 13} {
				for n := range lengths {
					difference := firstDifference(runUnder(plain, call, m, n), runUnder(set, call, m, n))
					require.Empty(t, difference, "%s, set %d, m = %d, n = %d", name, set, m, n)
				}
			}
		}
	}
}

func TestProductHasTheSameBitsAnywhereInTheBlock(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		const rows, cols, depth = 11, 47, 19
		tr := trial{rng: rand.New(rand.NewPCG(1, 2))}
		for _, add := range []bool{false, true} {
			whole := Product{Rows: rows, Cols: cols, Depth: depth, Alpha: 0.3, Add: add,
				A: tr.vector(rows * depth), ARow: depth, ACol: 1,
				B: tr.vector(depth * cols), BRow: cols, BPanel: PanelWidth(),
				C: tr.vector(rows * cols), CRow: cols}
			singly := slices.Clone(whole.C)
			for at := range singly {
				one := whole
				one.Rows, one.Cols = 1, 1
				one.A, one.B, one.C = whole.A[at/cols*depth:], whole.B[at%cols:], singly[at:]
				one.Run()
			}
			whole.Run()
			assert.Equal(t, singly, whole.C, "add = %v", add)
		}
	})
}

func TestMaxAbsSeesEveryValueThatIsNotFinite(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
			for at := range 45 {
				x := make([]float64, 45)
				x[(at+8)%45], x[at] = -3, bad
				require.True(t, math.IsNaN(MaxAbs(x)), "%v at %d", bad, at)
			}
		}
		assert.Equal(t, math.MaxFloat64, MaxAbs([]float64{1, -math.MaxFloat64}))
	})
}

func TestLongCallsAreCutWithoutLoss(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		const n = 2*maxCall + 6
		x, y := make([]float64, n), make([]float64, n)
		for i := range x {
			x[i] = 1
		}
		Scale(y, 2, x)
		Axpy(y, 3, x)
		assert.Equal(t, 5.0*n, Dot(x, y))
		sums := make([]float64, 2)
		MatVec(sums, y, n/2, x[:n/2])
		assert.Equal(t, []float64{2.5 * n, 2.5 * n}, sums)
		AddVecMat(sums, x[:n/2], y, 2)
		assert.Equal(t, []float64{5 * n, 5 * n}, sums)
	})
}

func TestNormAndLdexpSpanTheWholeRange(t *testing.T) {
	for _, exp := range []int{-1074, -600, -460, 0, 520, 1020} {
		x := []float64{3, 4}
		Ldexp(x, exp, x)
		assert.Equal(t, math.Ldexp(5, exp), Norm(x), "2^%d", exp)
		Ldexp(x, -exp, x)
		assert.Equal(t, []float64{3, 4}, x, "2^%d", exp)
	}
}
