package qr

import (
	"math"

	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/householder"
	"github.com/eigenci/eigenci/internal/kernel"
)

// swap exchanges the diagonal blocks A and B, of orders p and q, that start at
// row k. If A·X − X·B = C, then
//
//	[A C] [−X]   [−X]
//	[0 B] [ I] = [ I]·B,
//
// so an orthogonal basis that starts with these columns brings B to the top
// (Bai and Demmel). swap changes nothing, and returns false, if rounding would
// leave below the new blocks more than a few ε of their size, and more than slack.
func (w *Working) swap(k, p, q int, slack float64) bool {
	order := p + q
	var d kernel.Small
	largest := 0.0
	for i := range order {
		for j, x := range from(&w.T, k+i, k)[:order] {
			if d[i][j] = x; math.Abs(x) > largest {
				largest = math.Abs(x)
			}
		}
	}
	basis := exchangeBasis(solveSylvester(&d, p, q, max(tiny, dense.Eps*largest)), p, q)
	swapped := similar(&basis, &d)
	for i := q; i < order; i++ {
		for j := range q {
			if !(math.Abs(swapped[i][j]) <= max(slack, 10*dense.Eps*largest)) {
				return false
			}
			swapped[i][j] = 0
		}
	}
	// A real eigenvalue moves without rounding.
	if q == 1 {
		swapped[0][0] = d[p][p]
	}
	if p == 1 {
		swapped[q][q] = d[0][0]
	}
	if q == 2 {
		standardizeWithin(&swapped, &basis, 0)
	}
	if p == 2 {
		standardizeWithin(&swapped, &basis, q)
	}
	for i := range order {
		row := from(&w.T, k+i, k)[:order]
		for j := range row {
			row[j] = swapped[i][j]
		}
	}
	w.mixAround(k, order, &basis)
	return true
}

// solveSylvester solves A·X − X·B = C for the blocks of d, as a linear system
// in the entries of X, with complete pivoting. Pivots are raised to floor.
func solveSylvester(d *kernel.Small, p, q int, floor float64) (x [2][2]float64) {
	var m [4][5]float64 // unknown i·q + j is X(i, j); the right side is last
	for i := range p {
		for j := range q {
			row := &m[i*q+j]
			for l := range p {
				row[l*q+j] += d[i][l]
			}
			for l := range q {
				row[i*q+l] -= d[p+l][p+j]
			}
			row[4] = d[i][p+j]
		}
	}
	n, unknown := p*q, [4]int{0, 1, 2, 3}
	for k := range n {
		pivotRow, pivotCol, size := k, k, 0.0
		for i := k; i < n; i++ {
			for j := k; j < n; j++ {
				if v := math.Abs(m[i][unknown[j]]); v > size {
					pivotRow, pivotCol, size = i, j, v
				}
			}
		}
		m[k], m[pivotRow] = m[pivotRow], m[k]
		unknown[k], unknown[pivotCol] = unknown[pivotCol], unknown[k]
		if size < floor {
			m[k][unknown[k]] = floor
		}
		for i := k + 1; i < n; i++ {
			factor := m[i][unknown[k]] / m[k][unknown[k]]
			for j := range m[i] {
				m[i][j] -= factor * m[k][j]
			}
		}
	}
	var solution [4]float64
	for k := n - 1; k >= 0; k-- {
		sum := m[k][4]
		for _, u := range unknown[k+1 : n] {
			sum -= m[k][u] * solution[u]
		}
		solution[unknown[k]] = sum / m[k][unknown[k]]
	}
	return [2][2]float64{{solution[0], solution[1]}, {solution[q], solution[q+1]}}
}

// exchangeBasis returns the Qᵀ of the QR factorisation of [−X; I].
func exchangeBasis(x [2][2]float64, p, q int) kernel.Small {
	// Each row is one of the identity, then one of [−X; I].
	rows := [4][6]float64{{1}, {0, 1}, {0, 0, 1}, {0, 0, 0, 1}}
	for j := range q {
		for i := range p {
			rows[i][4+j] = -x[i][j]
		}
		rows[p+j][4+j] = 1
	}
	for j := range q {
		var r kernel.Reflector
		a, b, c := &rows[j], &rows[j+1], &rows[j+2]
		householder.Make3(&r, a[4+j], b[4+j], c[4+j])
		for l := range a {
			sum := a[l] + r[0]*b[l] + r[1]*c[l]
			a[l], b[l], c[l] = a[l]-sum*r[2], b[l]-sum*r[3], c[l]-sum*r[4]
		}
	}
	return kernel.Small{[4]float64(rows[0][:4]), [4]float64(rows[1][:4]), [4]float64(rows[2][:4]), [4]float64(rows[3][:4])}
}

// similar returns Q·D·Qᵀ.
func similar(q, d *kernel.Small) kernel.Small {
	half := timesTransposed(q, d)
	return timesTransposed(q, &half)
}

// timesTransposed returns A·Bᵀ.
func timesTransposed(a, b *kernel.Small) (c kernel.Small) {
	for i := range a {
		x := &a[i]
		for j := range b {
			y := &b[j]
			c[i][j] = (x[0]*y[0] + x[1]*y[1]) + (x[2]*y[2] + x[3]*y[3])
		}
	}
	return c
}

// standardizeWithin standardises the block of d at k, and takes the rotation into basis.
func standardizeWithin(d, basis *kernel.Small, k int) {
	m, cos, sin := block{d[k][k], d[k][k+1], d[k+1][k], d[k+1][k+1]}.standard()
	rotate := func(x, y *float64) { *x, *y = cos**x+sin**y, cos**y-sin**x }
	for j := range d {
		rotate(&d[k][j], &d[k+1][j])
		rotate(&d[j][k], &d[j][k+1])
		rotate(&basis[k][j], &basis[k+1][j])
	}
	d[k][k], d[k][k+1], d[k+1][k], d[k+1][k+1] = m.a, m.b, m.c, m.d
}
