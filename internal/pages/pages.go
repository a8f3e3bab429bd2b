// Package pages allocates large arrays that will be used in full.
package pages

import "unsafe"

// leastBytes is two huge pages.
const leastBytes = 4 << 20

// Make is make([]T, n), with a request for huge pages if the array is large.
// With small pages, first touches and scattered reads spend much of their time
// on page tables.
func Make[T any](n int) []T {
	x := make([]T, n)
	if n > 0 && n*int(unsafe.Sizeof(x[0])) >= leastBytes {
		advise(unsafe.Slice((*byte)(unsafe.Pointer(&x[0])), n*int(unsafe.Sizeof(x[0]))))
	}
	return x
}
