package svd

import (
	"math"
	"slices"

	"github.com/eigenci/eigenci/internal/dense"
	"github.com/eigenci/eigenci/internal/kernel"
	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

// triplets is a decomposition in scratch memory, with its vectors in rows.
type triplets struct {
	values      []float64
	left, right matrix.Dense
}

// roomyLargest is the exponent that an extreme matrix's largest entry is given.
// It leaves room for a norm, and as much as can be for the small entries.
const roomyLargest = 960

// decompose works on A, or on Aᵀ if that is the tall one, with every vector
// held as a row. A square matrix is turned if its rows are graded more than its
// columns, because R is then nearer to diagonal.
func decompose(job *work.Job, a matrix.Dense, largest float64, vectors bool) (triplets, error) {
	columns, turned := matrix.Dense{}, a.Rows < a.Cols
	if turned {
		columns = job.Clone(a)
	} else if columns = job.Transposed(a); a.Rows == a.Cols && a.Rows > 2*job.JacobiBlock && grading(a) > 16*grading(columns) {
		columns.Copy(a)
		turned = true
	}
	exp := 0
	if dense.SafeExponent(largest) != 0 {
		exp = dense.Exponent(largest) - roomyLargest
		dense.Ldexp(columns, -exp)
	}
	t, err := orthogonalizeColumns(job, columns, vectors)
	if err != nil {
		return triplets{}, err
	}
	if turned {
		t.left, t.right = t.right, t.left
	}
	return t, dense.Unscale(dense.Vector(t.values), exp, "a singular value")
}

// grading returns the size of the largest row over that of the smallest.
func grading(a matrix.Dense) float64 {
	smallest, largest := math.Inf(1), 0.0
	for i := range a.Rows {
		size := kernel.MaxAbs(a.Row(i))
		smallest, largest = min(smallest, size), max(largest, size)
	}
	return largest / smallest
}

// orthogonalizeColumns has two steps:
//
//	Π·A·P = Q·R    with rows sorted and columns pivoted, so that R is graded
//	  J·R = Σ·W    by rotating pairs of rows until all are orthogonal
//
// Then U = Πᵀ·Q·Jᵀ and V = P·Wᵀ. A matrix that is well scaled and well
// conditioned gains nothing from the first, so its own columns are rotated.
func orthogonalizeColumns(job *work.Job, columns matrix.Dense, vectors bool) (triplets, error) {
	rowOrder, mark := sortEntries(job, columns), job.Mark()
	if rowOrder == nil && columns.Rows >= job.WarmStartOrder {
		if direct := newJacobi(job, columns, vectors); direct.startAtOnce(job) {
			if err := direct.converge(job); err != nil {
				return triplets{}, err
			}
			t := direct.triplets(job, columns.Rows)
			return triplets{t.values, t.right, t.left}, nil
		}
		job.Release(mark)
	}
	factors := pivotedQR(job, columns)
	if err := job.Err(); err != nil {
		return triplets{}, err
	}
	rows := newJacobi(job, factors.r(job), vectors)
	rows.warmStart(job)
	if err := rows.converge(job); err != nil {
		return triplets{}, err
	}
	t := rows.triplets(job, columns.Cols)
	if vectors {
		factors.q.MulRightTransposed(job, t.left)
		dense.Unpermute(job, t.left, rowOrder)
		dense.Unpermute(job, t.right, factors.origin)
	}
	return t, nil
}

// sortEntries reorders the entries within all the vectors, so that the places
// with the largest entries come first. That makes Householder QR as accurate
// for small rows of A as for large ones (Cox and Higham). It returns where each
// place came from, or nil if they were too even to need it.
func sortEntries(job *work.Job, vectors matrix.Dense) (origin []int) {
	// Sums of squares tell evenness quickly, and are in range for all but extreme matrices.
	sizes, squares := work.Scratch[float64](job, vectors.Cols), job.Buffer(vectors.Cols)
	for i := range vectors.Rows {
		kernel.Multiply(squares, vectors.Row(i), vectors.Row(i))
		kernel.Axpy(sizes, 1, squares)
	}
	if kernel.MaxAbs(sizes) <= 256*slices.Min(sizes) {
		return nil
	}
	clear(sizes)
	for i := range vectors.Rows {
		for j, x := range vectors.Row(i) {
			if math.Abs(x) > sizes[j] {
				sizes[j] = math.Abs(x)
			}
		}
	}
	origin = dense.FallingOrder(job, sizes)
	for i := range vectors.Rows {
		row := vectors.Row(i)
		copy(sizes, row)
		for j, k := range origin {
			row[j] = sizes[k]
		}
	}
	return origin
}

// triplets reads the SVD off the orthogonal rows. The left vectors are padded to the given length.
func (s *jacobi) triplets(job *work.Job, length int) triplets {
	n := s.x.Rows
	lengths := job.Buffer(n)
	for i := range n {
		s.measure(i)
		lengths[i] = s.length(i)
	}
	t, rank := triplets{values: job.Buffer(n)}, 0
	if s.turns.Rows > 0 {
		t.left, t.right = job.Matrix(n, length), job.Matrix(s.x.Dims())
	}
	for k, i := range dense.FallingOrder(job, lengths) {
		if t.values[k] = lengths[i]; s.turns.Rows == 0 {
			continue
		}
		copy(t.left.Row(k), s.turns.Row(i))
		if lengths[i] > 0 {
			kernel.Scale(t.right.Row(k), 1/s.norms[i], s.x.Row(i))
			rank++
		}
	}
	completeBasis(job, t.right, rank)
	return t
}

// completeBasis fills the rows from rank on with an orthonormal basis of what
// the rows before them leave out: the last columns of their Q.
func completeBasis(job *work.Job, basis matrix.Dense, rank int) {
	if rank == basis.Rows {
		return
	}
	for k := rank; k < basis.Rows; k++ {
		basis.Set(k, k, 1)
	}
	pivotedQR(job, job.Clone(dense.Rows(basis, 0, rank))).q.MulRightTransposed(job, dense.Rows(basis, rank, basis.Rows))
}

// publish fixes the signs, and copies the triplets out of scratch memory.
func (t triplets) publish(job *work.Job) (Decomposition, error) {
	d := Decomposition{S: work.Result[float64](job, len(t.values))}
	copy(d.S, t.values)
	for k := range t.right.Rows {
		if kernel.Orient(t.right.Row(k)) < 0 {
			kernel.Scale(t.left.Row(k), -1, t.left.Row(k))
		}
	}
	if t.right.Rows > 0 {
		d.U, d.V = job.ResultMatrix(t.left.Cols, t.left.Rows), job.ResultMatrix(t.right.Cols, t.right.Rows)
		job.CopyTransposed(d.U, t.left)
		job.CopyTransposed(d.V, t.right)
	}
	if err := job.Err(); err != nil {
		return Decomposition{}, err
	}
	return d, nil
}
