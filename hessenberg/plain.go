package hessenberg

import (
	"github.com/eigenci/eigenci/internal/householder"
	"github.com/eigenci/eigenci/internal/kernel"
	"github.com/eigenci/eigenci/internal/work"
)

// reduceColumns is the textbook reduction, from column first on. Each step
// finds the reflector P that clears a column below its subdiagonal, and sets
// A = P·A·P. P leaves rows and columns 0 to k alone, so the zeros stay.
func (p Packed) reduceColumns(job *work.Job, first int) {
	defer job.Release(job.Mark())
	a, buffer := p.a, job.Buffer(p.hi)
	for k := first; k < p.hi-2; k++ {
		if job.Observed() {
			p.observe(job, k)
		}
		v := buffer[:p.hi-k-1]
		column := a.Data[(k+1)*a.Stride+k:]
		for i := range v {
			v[i] = column[i*a.Stride]
		}
		beta, tau := householder.Make(v)
		if p.tau[k] = tau; tau == 0 {
			continue
		}
		kernel.ReflectRight(a.Data[k+1:], a.Stride, p.hi, v, tau)
		kernel.ReflectLeft(column[1:], a.Stride, a.Cols-k-1, v, tau)
		v[0] = beta
		for i, vi := range v {
			column[i*a.Stride] = vi
		}
	}
}
