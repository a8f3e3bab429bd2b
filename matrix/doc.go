// Package matrix holds the types that every solver of eigenci shares: the
// row-major [Dense] view, the sparse [CSR] matrix, the [Operator] interface
// for matrices known only by their products, and the errors.
package matrix
