package matrix

// An Operator is a matrix known by its products with vectors. [Dense] and
// [*CSR] are operators, and so is any type of the caller's with these methods.
//
// The library calls them from one goroutine at a time, with slices of the
// right lengths that do not overlap. They must set every entry of dst, leave x
// as it is, and keep neither.
type Operator interface {
	// Dims returns the numbers of rows and columns.
	Dims() (rows, cols int)
	// Apply sets dst = A·x.
	Apply(dst, x []float64)
	// ApplyTranspose sets dst = Aᵀ·x.
	ApplyTranspose(dst, x []float64)
}
