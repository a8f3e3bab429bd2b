package matrixio_test

import (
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
