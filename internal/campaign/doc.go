// Package campaign holds the tests that span all the solvers: a long run over
// seeded matrices, and the promises about workers, cancellation and memory.
//
// go test runs a slice of the campaign. For the whole of it:
//
//	go test ./internal/campaign -run Campaign -matrices 100000 -timeout 0 -v
package campaign
