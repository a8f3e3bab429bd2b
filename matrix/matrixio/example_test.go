package matrixio_test

import (
	"bytes"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/eigenci/eigenci/matrix"
	"github.com/eigenci/eigenci/matrix/matrixio"
)

func ExampleRead() {
	file := strings.NewReader(";Oslo;Bern\nBern;1,5;NA\nOslo;NA;2,25\n")
	data, err := matrixio.Read(file, matrixio.Options{})
	if err != nil {
		log.Fatal(err)
	}
	a, err := data.Dense()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(data.ColumnLabels, a.Row(0), a.Row(1))
	// Output: [Bern Oslo] [NaN 1.5] [2.25 NaN]
}

func ExampleWriteCSV() {
	labels := []string{"a", "b"}
	if err := matrixio.WriteCSV(os.Stdout, matrix.Identity(2), labels, labels); err != nil {
		log.Fatal(err)
	}
	// Output:
	// "","a","b"
	// "a",1,0
	// "b",0,1
}

func ExampleRead_edgeList() {
	file := strings.NewReader("from,to,weight\nOslo,Bern,3\nBern,Rome,1.5\nOslo,Bern,4\n")
	data, err := matrixio.Read(file, matrixio.Options{})
	if err != nil {
		log.Fatal(err)
	}
	graph := data.Operator().(*matrix.CSR)
	fmt.Println(data.RowLabels, graph.At(0, 1), graph.At(1, 2))
	fmt.Println(data.Notes)
	// Output:
	// [Oslo Bern Rome] 7 1.5
	// [1 of the rows repeat an earlier edge; their weights were added]
}

// A file that can be read in two ways is an error until an option settles it.
func ExampleOptions() {
	const file = "1 2 0.5\n2 1 0.25\n"
	_, err := matrixio.Read(strings.NewReader(file), matrixio.Options{})
	fmt.Println(err)

	data, err := matrixio.Read(strings.NewReader(file), matrixio.Options{Format: matrixio.EdgeList})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(data.Operator().Dims())
	// Output:
	// line 1: ambiguous: three numeric columns may be a matrix or a weighted edge list; set Options.Format to table or edges
	// 2 2
}

func ExampleParseError() {
	_, err := matrixio.Read(strings.NewReader("1.5,2,3,4\n5,6,7x,8\n"), matrixio.Options{})
	var place *matrixio.ParseError
	if errors.As(err, &place) {
		fmt.Println(place.Line, place.Column, errors.Is(err, matrixio.ErrSyntax))
	}
	// Output: 2 3 true
}

func ExampleWriteMatrixMarket() {
	s, err := matrix.FromTriplets(2, 3, []int{1, 0}, []int{0, 2}, []float64{-4, 0.5})
	if err != nil {
		log.Fatal(err)
	}
	if err := matrixio.WriteMatrixMarket(os.Stdout, s); err != nil {
		log.Fatal(err)
	}
	// Output:
	// %%MatrixMarket matrix coordinate real general
	// 2 3 2
	// 1 3 0.5
	// 2 1 -4
}

func ExampleWriteNPY() {
	var file bytes.Buffer
	if err := matrixio.WriteNPY(&file, matrix.Identity(3)); err != nil {
		log.Fatal(err)
	}
	data, err := matrixio.Read(&file, matrixio.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(data.Format, data.Operator().(matrix.Dense).Row(1))
	// Output: npy [0 1 0]
}
