package main

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/eigenci/eigenci/matrix"
)

// A scipyJob is a job of scipy_peer.py, which times itself in a process of its own.
type scipyJob struct {
	name string
	k    int
	// The input is a matrix, or else a file.
	a    matrix.Operator
	path string
	// want returns our moduli, falling. SciPy's must be within slack times the first.
	want  func() []float64
	slack float64
}

func (s *scipyJob) time(threads int) (name string, seconds float64) {
	if s.path == "" {
		s.path = writeArrays(s.a)
	}
	cmd := exec.Command(filepath.Join(*peersDir, "bin", "python"), "scipy_peer.py", s.name, s.path, fmt.Sprint(s.k), fmt.Sprint(duration.Seconds()))
	cmd.Env, cmd.Stderr = append(os.Environ(), fmt.Sprint("OPENBLAS_NUM_THREADS=", threads)), os.Stderr
	out, err := cmd.Output()
	must(err)
	best, list, _ := strings.Cut(string(out), " ")
	seconds, err = strconv.ParseFloat(best, 64)
	must(err)
	var got []float64
	must(json.Unmarshal([]byte(list), &got))
	for j, want := range s.want()[:len(got)] {
		if tolerance := s.slack * s.want()[0]; got[j] > want+tolerance {
			log.Fatalf("%s found %v, where we have %v", s.name, got[j], want)
		} else if math.Abs(got[j]-want) > tolerance {
			return s.name + " (misses a value)", seconds
		}
	}
	return s.name, seconds
}

func (s *scipyJob) close() { must(os.RemoveAll(s.path)) }

func writeArrays(a matrix.Operator) (folder string) {
	folder, err := os.MkdirTemp("", "eigenci")
	must(err)
	write := func(name string, data any) {
		bytes, err := binary.Append(nil, binary.NativeEndian, data)
		must(err)
		must(os.WriteFile(filepath.Join(folder, name), bytes, 0o600))
	}
	rows, _ := a.Dims()
	write("order", []byte(strconv.Itoa(rows)))
	switch a := a.(type) {
	case matrix.Dense:
		write("values", a.Clone().Data)
	case *matrix.CSR:
		start, columns, values := a.Raw()
		narrow := make([]int32, len(start))
		for i, at := range start {
			narrow[i] = int32(at)
		}
		write("start", narrow)
		write("columns", columns)
		write("values", values)
	}
	return folder
}
