package infer

import (
	"fmt"
	"math"
	"slices"

	"github.com/eigenci/eigenci/internal/work"
	"github.com/eigenci/eigenci/matrix"
)

// sampling describes entries that are missing at random. As in (74), they are
// taken as zero and the others are divided by the rate, which keeps the mean.
type sampling struct {
	rate float64
	// saving, times λ², is what λ's variance loses when the rate is estimated:
	// that cancels the luck in how many entries were seen.
	saving float64
}

// A census counts the missing entries off the diagonal, and lists those on it.
type census struct {
	inRow, inCol []int
	total        float64
	diagonal     []int
}

func (o *observed) takeCensus(unstoredMissing bool) (census, error) {
	c := census{inRow: make([]int, o.n), inCol: make([]int, o.n)}
	// Either all places are seen but for the NaNs, or none is but for the other entries.
	base := 0
	if unstoredMissing {
		base = o.n - 1
	}
	for i := range o.n {
		r, diagonalMissing, inRow := o.row(i), unstoredMissing, base
		for k, x := range r.values {
			switch j := r.column(k); {
			case math.IsInf(x, 0):
				return census{}, fmt.Errorf("%w: entry (%d, %d) is %v", matrix.ErrNotFinite, i, j, x)
			case i == j:
				diagonalMissing = math.IsNaN(x)
			default:
				step := count(math.IsNaN(x)) - count(unstoredMissing)
				inRow, c.inCol[j] = inRow+step, c.inCol[j]+step
			}
		}
		c.inRow[i], c.inCol[i] = inRow, c.inCol[i]+base
		if c.total += float64(inRow); diagonalMissing {
			c.diagonal = append(c.diagonal, i)
		}
	}
	return c, nil
}

// count returns 1 for true. It compiles without a branch, which a random pattern would mispredict.
func count(b bool) (n int) {
	if b {
		n = 1
	}
	return n
}

// findMissing sorts the missing entries into gaps in the diagonal, and a random sample.
func (o *observed) findMissing(opts Options) error {
	c, err := o.takeCensus(opts.UnstoredMissing)
	if err != nil {
		return err
	}
	n := float64(o.n)
	few := opts.Method == Calibrated && !opts.UnstoredMissing && opts.SamplingRate == 0 && c.total <= n*min(fewHolesPerRow, fewHolesShare*n)
	switch {
	case opts.Diagonal == DiagonalMissing || (c.total == 0 || few) && o.lacksSelfLoops(opts):
		o.gaps = indices(o.n)
	case c.total == 0 || few || len(c.diagonal) == o.n:
		o.gaps = c.diagonal
	}
	places := n*n - float64(len(o.gaps))
	seen := places - c.total
	if len(o.gaps) == 0 {
		seen -= float64(len(c.diagonal))
	}
	if seen == 0 {
		return fmt.Errorf("%w: every entry is missing", matrix.ErrNotFinite)
	}
	switch expected := opts.SamplingRate * places; {
	case few:
		o.findHoles()
	case opts.SamplingRate > 0:
		// Zeros may stand for the missing entries, so only too many entries are a contradiction.
		if given := min(seen, o.nonzeros); given > expected+6*math.Sqrt(expected)+float64(len(o.gaps)) {
			return fmt.Errorf("%w: the sampling rate is %v, but %.3g of the entries are there", matrix.ErrRange, opts.SamplingRate, given/places)
		}
		o.sampling.rate = opts.SamplingRate
	default:
		// The saving holds on average, so it is claimed only as far as the counts are large.
		sure := max(0, 1-12/math.Sqrt(min(seen, places-seen)))
		o.sampling = sampling{rate: seen / places, saving: sure * (1/seen - 1/places)}
	}
	return c.checkRandom()
}

// checkRandom refuses a pattern that chance cannot have made, since (74) would
// then shrink some rows and swell others. By Chernoff's bound it refuses fewer
// than one random pattern in a million.
func (c census) checkRandom() error {
	n := float64(len(c.inRow))
	share := c.total / (n * (n - 1))
	part := func(p, q float64) float64 {
		if p == 0 {
			return 0
		}
		return p * math.Log(p/q)
	}
	for kind, counts := range [...][]int{c.inRow, c.inCol} {
		for i := 0; i < len(counts) && c.total > 0; i++ {
			own := float64(counts[i]) / (n - 1)
			if (n-1)*(part(own, share)+part(1-own, 1-share)) > math.Log(4e6*n) {
				return fmt.Errorf("%w: entries are missing, but not at random: %s %d (from 0) lacks %d, where the average is %.3g; fill them in, or leave that node out",
					matrix.ErrNotFinite, [...]string{"row", "column"}[kind], i, counts[i], c.total/n)
			}
		}
	}
	return nil
}

// lacksSelfLoops reports whether the diagonal is all zeros, and is to be taken as missing for that.
func (o *observed) lacksSelfLoops(opts Options) bool {
	if opts.Diagonal != DiagonalIfGiven || opts.Method != Calibrated || o.n <= 2 {
		return false
	}
	for i := range o.n {
		if o.At(i, i) != 0 {
			return false
		}
	}
	return true
}

func (o *observed) isGap(i int) bool {
	_, found := slices.BinarySearch(o.gaps, i)
	return found
}

// fewObservations lists the entries of a dense matrix that are not NaN, if they are so few that sparse form is the faster.
func (o *observed) fewObservations(job *work.Job) (list *matrix.CSR, few bool) {
	const sparseRate = 0.12
	start := make([]int, o.n+1)
	o.eachRow(job, func(r row) {
		seen := 0
		for _, x := range r.values {
			seen += count(!math.IsNaN(x))
		}
		start[r.index+1] = seen
	})
	for i := range o.n {
		start[i+1] += start[i]
	}
	total := start[o.n]
	if float64(total) > sparseRate*float64(o.n)*float64(o.n) {
		return nil, false
	}
	rows, columns, values := make([]int32, total), make([]int32, total), make([]float64, total)
	o.eachRow(job, func(r row) {
		first := start[r.index]
		places := columns[first:start[r.index+1]]
		for j, k := 0, 0; k < len(places); j++ { // the place of a NaN is overwritten by the next
			places[k], k = int32(j), k+count(!math.IsNaN(r.values[j]))
		}
		for k, j := range places {
			rows[first+k], values[first+k] = int32(r.index), r.values[j]
		}
	})
	list, err := matrix.AdoptTriplets(o.n, o.n, rows, columns, values)
	return list, err == nil && job.Err() == nil
}

// blankMissing puts zeros where entries are missing.
func (o *observed) blankMissing(r row) {
	gap := o.isGap(r.index)
	for k, x := range r.values {
		r.values[k] = math.Float64frombits(math.Float64bits(x) * uint64(count(!math.IsNaN(x))))
		if gap && r.column(k) == r.index {
			r.values[k] = 0
		}
	}
}
