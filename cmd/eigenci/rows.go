package main

import "fmt"

// A decomposition prints in long form: a row for each value, then a row for
// each entry of each vector.

// A rowFunc takes one such row. Components count from 1.
type rowFunc[T any] func(component int, kind, term string, value T)

// eachValue gives the values the terms symbol1, symbol2, ….
func eachValue[T any](values []T, kind, symbol string, row rowFunc[T]) {
	for l, value := range values {
		row(l+1, kind, fmt.Sprint(symbol, l+1), value)
	}
}

func eachEntry[T any](vectors [][]T, kind string, terms labels, row rowFunc[T]) {
	for l, vector := range vectors {
		for i, value := range vector {
			row(l+1, kind, terms.at(i), value)
		}
	}
}

func convert[From, To any](values []From, f func(From) To) []To {
	converted := make([]To, len(values))
	for i, v := range values {
		converted[i] = f(v)
	}
	return converted
}
