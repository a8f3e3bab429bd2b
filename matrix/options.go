package matrix

// KrylovOptions adjusts eig.Leading and svd.Truncated. The zero value is the usual choice.
type KrylovOptions struct {
	// Tolerance is the residual to reach, relative to the smallest value that is
	// wanted, or as near as rounding allows. 0 means 1e-12, or 10·n·ε if that is less.
	Tolerance float64
	// Floor, if positive, leaves out the values of smaller modulus, and spends no
	// work on converging them. Then there may be fewer than k results. One that
	// is within a tenth of Floor may be missed.
	Floor float64
	// Start holds guesses at the right vectors, one in each column. A good guess
	// saves up to half of the work, and a bad one does no harm.
	Start Dense
	// MaxBasis limits the vectors kept for each side, though never to fewer than
	// the method needs. 0 means about 2k + 50, or fewer if they are very long;
	// and then an iteration that stagnates may take more, up to 256 MiB a side.
	MaxBasis int
	// MaxProducts limits the products with a vector, for each side. 0 means
	// 20,000 and 20 more for each row, up to 220,000.
	MaxProducts int
	// Seed selects the random start.
	Seed uint64
}

// Progress says how far a stage of a long call has come: Done of Total, which is 0 if it is not known.
type Progress struct {
	Stage       string
	Done, Total int
}

// An Iteration is one step of a solver, as an observer sees it. A Krylov
// solver reports its own steps, not those of the dense solvers within them.
//
//	Stage                 Step      Left             Residual
//	"Hessenberg"          columns   columns to do    norm of what is still below the subdiagonal
//	"QR"                  sweeps    rows to deflate  the smaller of the last two subdiagonal entries
//	"inverse iteration"   solves    0                ‖Hv − λv‖
//	"Jacobi"              sweeps    0                norm of the cosines that the sweep removed
//	"Krylov"              products  values wanted    residual of the wanted Ritz vectors
//
// A matrix of extreme size is scaled first, and then so is Residual.
type Iteration struct {
	Stage      string
	Step, Left int
	Residual   float64
}
