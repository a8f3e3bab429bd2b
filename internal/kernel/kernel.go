// Package kernel holds the loops in which the library spends its time.
//
// Each kernel has a contract, on the exported function, and three bodies: a
// plain Go twin beside the contract, and AVX2 and AVX-512 assembly generated
// by tools/asmgen. The processor decides which one runs; -tags purego builds
// only the twins. The bodies agree up to rounding.
//
// A matrix is a slice and a stride: entry (i, j) is a[i*stride+j]. Operands
// must not overlap unless the contract allows it. The exported functions check
// bounds, accept empty operands, and cut long jobs into pieces, because the
// scheduler cannot interrupt assembly.
package kernel

//go:generate go run -C ../../tools ./asmgen ../internal/kernel

type instructionSet int

const (
	plain instructionSet = iota
	avx2
	avx512
)

// active is fixed at start-up. Only this package's tests change it.
var active = detect()

// InstructionSet names the bodies in use: "Go", "AVX2" or "AVX-512".
func InstructionSet() string {
	return [...]string{plain: "Go", avx2: "AVX2", avx512: "AVX-512"}[active]
}

// maxCall is the number of entries that one assembly call may visit, about a
// millisecond's worth from memory. A single row may exceed it.
const maxCall = 1 << 20

// perCall returns how many of count lines of the given length one call may take.
func perCall(count, length int) int {
	if int64(count)*int64(length) <= maxCall {
		return count
	}
	return max(1, maxCall/length)
}

// span returns the part of a that a rows×cols matrix covers, or panics if a is too short.
func span(a []float64, stride, rows, cols int) []float64 {
	return a[: (rows-1)*stride+cols : len(a)]
}
