package work

import (
	"math/bits"
	"slices"
	"unsafe"

	"github.com/eigenci/eigenci/internal/pages"
	"github.com/eigenci/eigenci/matrix"
)

const (
	line       = 8       // words in a cache line
	chunkWords = 1 << 13 // the least that an arena asks of the heap
	spareWords = 1 << 21 // the most that a spare job keeps
)

// An arena is a stack of memory. Everything in it starts on a cache line.
type arena struct {
	chunks [][]float64
	top    Mark
}

// A Mark is a height of the scratch stack.
type Mark struct{ chunk, used int }

// take returns words that hold anything, or zeros if fresh.
func (a *arena) take(words int) (memory []float64, fresh bool) {
	words = (words + line - 1) &^ (line - 1)
	if used := a.top.used; used > 0 {
		if chunk := a.chunks[a.top.chunk]; used+words <= len(chunk) {
			a.top.used += words
			return chunk[used : used+words], false
		}
		a.top = Mark{chunk: a.top.chunk + 1}
	}
	if a.top.chunk == len(a.chunks) {
		a.chunks = append(a.chunks, nil)
	}
	// The chunks from the top on are free. Take the first that fits, or else give up the first for a new one.
	free := a.chunks[a.top.chunk:]
	if i := slices.IndexFunc(free, func(chunk []float64) bool { return len(chunk) >= words }); i >= 0 {
		free[0], free[i] = free[i], free[0]
	} else {
		free[0], fresh = pages.Make[float64](chunkSize(words)), true // Go starts objects of this size on a page
	}
	a.top.used = words
	return free[0][:words], fresh
}

// chunkSize rounds up all but large requests, so that a series of growing ones leaves little garbage.
func chunkSize(words int) int {
	if words > 32*chunkWords {
		return words
	}
	return max(chunkWords, 1<<bits.Len(uint(words-1)))
}

// shed frees the chunks beyond the first spareWords.
func (a *arena) shed() {
	words := 0
	for i, chunk := range a.chunks {
		if words += len(chunk); words > spareWords {
			a.chunks[i] = nil
		}
	}
}

// Plain lists the element types that can live in an arena: they hold no pointers.
type Plain interface {
	~float64 | ~complex128 | ~int | ~bool | ~[2]float64 | ~[5]float64 | ~[3]int
}

func allocate[T Plain](a *arena, n int, zeroed bool) []T {
	if n == 0 {
		return nil
	}
	var element T
	memory, fresh := a.take((n*int(unsafe.Sizeof(element)) + 7) / 8)
	if zeroed && !fresh {
		clear(memory)
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&memory[0])), n)
}

// Mark returns the height of the scratch stack.
func (j *Job) Mark() Mark { return j.scratch.top }

// Release frees all the scratch memory taken since the mark.
func (j *Job) Release(m Mark) { j.scratch.top = m }

// Scratch returns n zeros of scratch memory.
func Scratch[T Plain](j *Job, n int) []T { return allocate[T](&j.scratch, n, true) }

// Buffer returns n words of scratch memory that the caller must write before it reads them.
func (j *Job) Buffer(n int) []float64 { return allocate[float64](&j.scratch, n, false) }

// Result returns n zeros that outlive the job: in the caller's workspace if
// there is one, and else on the heap.
func Result[T Plain](j *Job, n int) []T {
	if !j.borrowed {
		return allocate[T](&j.results, n, true)
	}
	return pages.Make[T](n)
}

// paddedStride returns an odd number of cache lines, so that every row starts
// on a line and the entries of a column spread over all the cache's sets.
func paddedStride(cols int) int { return ((cols+line-1)/line | 1) * line }

// Matrix returns a scratch matrix of zeros with a padded stride.
func (j *Job) Matrix(rows, cols int) matrix.Dense {
	stride := paddedStride(cols)
	return matrix.Dense{Rows: rows, Cols: cols, Data: Scratch[float64](j, rows*stride), Stride: stride}
}

// BufferMatrix is [Job.Matrix] for a caller that writes every entry before it reads it.
func (j *Job) BufferMatrix(rows, cols int) matrix.Dense {
	stride := paddedStride(cols)
	return matrix.Dense{Rows: rows, Cols: cols, Data: j.Buffer(rows * stride), Stride: stride}
}

// Clone returns a scratch copy of a, with zeros in the padding.
func (j *Job) Clone(a matrix.Dense) matrix.Dense {
	c := j.Matrix(a.Rows, a.Cols)
	c.Copy(a)
	return c
}

// Transposed returns a scratch copy of Aᵀ, with zeros in the padding.
func (j *Job) Transposed(a matrix.Dense) matrix.Dense {
	t := j.Matrix(a.Cols, a.Rows)
	j.CopyTransposed(t, a)
	return t
}

// CopyTransposed is that of [matrix.Dense], shared out if the matrix is large.
func (j *Job) CopyTransposed(dst, src matrix.Dense) {
	const entryCost, strip = 2, 256
	if !j.Shares(entryCost * float64(src.Rows) * float64(src.Cols)) {
		dst.CopyTransposed(src)
		return
	}
	j.Ranges(max(src.Rows, src.Cols), strip, func(_ *Job, lo, hi int) {
		if src.Rows > src.Cols {
			dst.View(0, lo, dst.Rows, hi-lo).CopyTransposed(src.View(lo, 0, hi-lo, src.Cols))
		} else {
			dst.View(lo, 0, hi-lo, dst.Cols).CopyTransposed(src.View(0, lo, src.Rows, hi-lo))
		}
	})
}

// ResultMatrix returns a matrix of zeros, with no padding, that outlives the job.
func (j *Job) ResultMatrix(rows, cols int) matrix.Dense {
	return matrix.Dense{Rows: rows, Cols: cols, Data: Result[float64](j, rows*cols), Stride: cols}
}

// PaddedResult is [Job.ResultMatrix] with a padded stride.
func (j *Job) PaddedResult(rows, cols int) matrix.Dense {
	stride := paddedStride(cols)
	return matrix.Dense{Rows: rows, Cols: cols, Data: Result[float64](j, rows*stride), Stride: stride}
}
