// Package bench times every kernel and solver, on the fixtures and at several sizes:
//
//	go test -bench . ./bench
//
// GFLOP/s counts the flops of the textbook algorithm, so it compares sizes and
// machines. For ratios to other libraries, see the peers directory.
package bench
