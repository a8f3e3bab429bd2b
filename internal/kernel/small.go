package kernel

// The kernels of this file apply transforms of order 2 to 4. Their operands
// are a few rows or columns, or a window of a matrix, so no call is long.

// Small holds a matrix of order 2, 3 or 4 in its top left corner.
type Small = [4][4]float64

// MixRows sets A = Q·A, where A is order×cols.
func MixRows(a []float64, stride, cols, order int, q *Small) {
	if cols > 0 {
		mixRows(span(a, stride, order, cols), stride, cols, order, q)
	}
}

func mixRowsGo(a []float64, stride, cols, order int, q *Small) { mixGo(a, stride, 1, cols, order, q) }

// MixCols sets A = A·Qᵀ, where A is rows×order.
func MixCols(a []float64, stride, rows, order int, q *Small) {
	if rows > 0 {
		mixCols(span(a, stride, rows, order), stride, rows, order, q)
	}
}

func mixColsGo(a []float64, stride, rows, order int, q *Small) { mixGo(a, 1, stride, rows, order, q) }

// mixGo multiplies count short vectors by Q. Their entries lie within apart,
// and their starts between apart.
func mixGo(a []float64, within, between, count, order int, q *Small) {
	if order == 2 {
		q00, q01, q10, q11 := q[0][0], q[0][1], q[1][0], q[1][1]
		for at := 0; at < count*between; at += between {
			x, y := a[at], a[at+within]
			a[at], a[at+within] = q00*x+q01*y, q10*x+q11*y
		}
		return
	}
	for at := 0; at < count*between; at += between {
		var y [4]float64
		for j := range order {
			x := a[at+j*within]
			y = [4]float64{y[0] + q[0][j]*x, y[1] + q[1][j]*x, y[2] + q[2][j]*x, y[3] + q[3][j]*x}
		}
		for i := range order {
			a[at+i*within] = y[i]
		}
	}
}

// A Reflector is P = I − τvvᵀ of order 3, with v = (1, v₁, v₂). It is stored as
// {v₁, v₂, τ, τv₁, τv₂}. The zero value is the identity.
type Reflector = [5]float64

// BulgeStep sets L = P·L and then R = R·P, where L, which starts at left, is
// 3×cols and R, which starts at right, is rows×3. They may overlap, and
// neither may be empty.
func BulgeStep(left []float64, cols int, right []float64, rows, stride int, r *Reflector) {
	bulgeStep(span(left, stride, 3, cols), cols, span(right, stride, rows, 3), rows, stride, r)
}

func bulgeStepGo(left []float64, cols int, right []float64, rows, stride int, r *Reflector) {
	reflectRowsGo(left, stride, cols, r)
	for i := range rows {
		x := right[i*stride:][:3]
		sum := x[0] + r[0]*x[1] + r[1]*x[2]
		x[0], x[1], x[2] = x[0]-sum*r[2], x[1]-sum*r[3], x[2]-sum*r[4]
	}
}

func reflectRowsGo(a []float64, stride, cols int, r *Reflector) {
	x, y, z := a[:cols], a[stride:][:cols], a[2*stride:][:cols]
	v1, v2, t0, t1, t2 := r[0], r[1], r[2], r[3], r[4]
	for j := range x {
		sum := x[j] + v1*y[j] + v2*z[j]
		x[j], y[j], z[j] = x[j]-sum*t0, y[j]-sum*t1, z[j]-sum*t2
	}
}

// ReflectChain applies chain[k] to rows k, k+1 and k+2 of A, for k = 0, 1, …
// in turn. A is (len(chain)+2)×cols.
func ReflectChain(a []float64, stride, cols int, chain []Reflector) {
	if cols > 0 && len(chain) > 0 {
		reflectChain(span(a, stride, len(chain)+2, cols), stride, cols, chain)
	}
}

func reflectChainGo(a []float64, stride, cols int, chain []Reflector) {
	for k := range chain {
		reflectRowsGo(a[k*stride:], stride, cols, &chain[k])
	}
}

// A Rotation {c, s} takes (x, y) to (cx + sy, cy − sx).
type Rotation = [2]float64

// RotateChain applies chain[k] to rows k and k+1 of A, for k = 0, 1, … in
// turn. A is (len(chain)+1)×cols.
func RotateChain(a []float64, stride, cols int, chain []Rotation) {
	if cols > 0 && len(chain) > 0 {
		rotateChain(span(a, stride, len(chain)+1, cols), stride, cols, chain)
	}
}

func rotateChainGo(a []float64, stride, cols int, chain []Rotation) {
	for k, r := range chain {
		x, y, c, s := a[k*stride:][:cols], a[(k+1)*stride:][:cols], r[0], r[1]
		for j := range x {
			x[j], y[j] = c*x[j]+s*y[j], c*y[j]-s*x[j]
		}
	}
}
