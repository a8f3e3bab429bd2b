package infer

import (
	"math"

	"github.com/eigenci/eigenci/internal/kernel"
)

// A zero in place of a missing entry is an error as large as the signal there.
// (74) relies on each row having enough of them to average out. When rows have
// only a few, those few decide the error, and it is far from normal. So the
// calibrated method fills such holes from the fit, as it does the diagonal.
const (
	fewHolesPerRow = 8
	fewHolesShare  = 0.1
)

// A hole is entry at of the stored entries of a row.
type hole struct{ row, at int }

// findHoles lists the NaNs off the diagonal.
func (o *observed) findHoles() {
	for i := range o.n {
		r := o.row(i)
		for k, x := range r.values {
			if math.IsNaN(x) && r.column(k) != i {
				o.holes = append(o.holes, hole{i, k})
			}
		}
	}
}

// chooseRankAndFill fits again until the holes change by less than a hundredth
// of the noise in an entry. The rank may rise by one a round: while the fill is
// poor, a spare component could fit a hole's error, and so keep it there.
func (f *fitter) chooseRankAndFill() (s state, err error) {
	if len(f.holes) == 0 {
		return f.chooseRank()
	}
	for range f.mostRank() + maxFills/10 {
		allowed := min(s.rank()+1, f.mostRank())
		if s, err = f.chooseUpTo(allowed); err != nil {
			return state{}, err
		}
		settled := f.fillHoles(s.noise) <= max(0.01*s.radius, f.rounding(s.largest())/10)/math.Sqrt(float64(f.n))
		if settled && (s.rank() < allowed || allowed == f.mostRank()) {
			return s, nil
		}
	}
	f.model.warn("the fill of the missing entries did not settle; the rank may be too high")
	return s, nil
}

// fillHoles writes the fit into the holes, and returns the largest change.
func (f *fitter) fillHoles(z *noise) (change float64) {
	limit := fillRange * f.largest
	for _, h := range f.holes {
		r := f.row(h.row)
		i, j, fitted := h.row, r.column(h.at), 0.0
		for k := range z.fit.l.Rows {
			fitted += z.fit.l.At(k, i) * z.fit.r.At(k, j)
		}
		fitted = min(max(fitted/z.gains[i]/z.gains[j], -limit), limit)
		r.values[h.at], change = fitted, max(change, math.Abs(fitted-r.values[h.at]))
	}
	f.changed()
	return change
}

// addHoleFeedback allows for filled entries, which add no noise but no news
// either: a node with a share p of its entries errs 1/p times as much as they
// alone would make it. It returns the factor for Var λ.
func (m moments) addHoleFeedback(c *component, squares []float64) float64 {
	before := kernel.Dot(squares, c.spread)
	if len(m.holes) == 0 || before == 0 {
		return 1
	}
	shares := m.job.Buffer(m.n)
	for i := range shares {
		shares[i] = 1
	}
	for _, h := range m.holes {
		j := m.row(h.row).column(h.at)
		shares[h.row] -= squares[j] / 2
		shares[j] -= squares[h.row] / 2
	}
	for i, p := range shares {
		c.spread[i] /= max(p*p, 0.01)
	}
	return kernel.Dot(squares, c.spread) / before
}
