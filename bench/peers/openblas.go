package main

/*
#cgo LDFLAGS: -ldl
#include <dlfcn.h>
#include <stdint.h>

typedef uintptr_t w;

// Fortran takes every argument by address, and ignores any beyond its own.
static void invoke(void *f, w *a) {
	((void (*)(w, w, w, w, w, w, w, w, w, w, w, w, w, w, w, w, w, w, w, w, w, w, w, w, w, w))f)(
		a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12],
		a[13], a[14], a[15], a[16], a[17], a[18], a[19], a[20], a[21], a[22], a[23], a[24], a[25]);
}
static char *describe(void *f) { return ((char *(*)(void))f)(); }
*/
import "C"

import (
	"log"
	"unsafe"

	"github.com/eigenci/eigenci/matrix"
)

var openBLAS unsafe.Pointer

// loadOpenBLAS opens the library, and returns its description of itself.
func loadOpenBLAS(path string) string {
	if openBLAS = C.dlopen(C.CString(path), C.RTLD_NOW); openBLAS == nil {
		log.Fatalf("%s; start this program with run.sh", C.GoString(C.dlerror()))
	}
	return C.GoString(C.describe(symbol("openblas_get_config")))
}

func symbol(name string) unsafe.Pointer {
	f := C.dlsym(openBLAS, C.CString(name))
	if f == nil {
		log.Fatalf("OpenBLAS has no %s", name)
	}
	return f
}

func setThreads(count int) { bind("openblas_set_num_threads", count).call() }

// A routine is a Fortran routine with its arguments in place, so that a call costs only the call.
type routine struct {
	name  string
	f     unsafe.Pointer
	words [26]C.w
	alive []any
	info  []int32
}

// info stands for LAPACK's status argument.
type info struct{}

func bind(name string, args ...any) *routine {
	r := &routine{name: name, f: symbol(name + "_"), info: make([]int32, 1)}
	for i := range r.words {
		r.words[i] = 1 // the hidden lengths of strings
	}
	for i, arg := range args {
		var p unsafe.Pointer
		switch arg := arg.(type) {
		case nil:
		case string:
			p = unsafe.Pointer(unsafe.StringData(arg))
		case int:
			p = unsafe.Pointer(&[]int32{int32(arg)}[0])
		case float64:
			p = unsafe.Pointer(&[]float64{arg}[0])
		case []int32:
			p = unsafe.Pointer(&arg[0])
		case []float64:
			p = unsafe.Pointer(&arg[0])
		case matrix.Dense:
			p = unsafe.Pointer(&arg.Data[0])
		case info:
			p = unsafe.Pointer(&r.info[0])
		}
		r.words[i], r.alive = C.w(uintptr(p)), append(r.alive, p)
	}
	return r
}

func (r *routine) call() {
	words := r.words
	if C.invoke(r.f, &words[0]); r.info[0] < 0 {
		log.Fatalf("%s: argument %d is wrong", r.name, -r.info[0])
	}
}

// ample returns more workspace than any routine asks for on an m×n matrix.
func ample(m, n int) []float64 { return make([]float64, 8*m*n+200*(m+n)+20000) }

// A columnMajor is LAPACK's copy of an input. LAPACK overwrites it, so each
// run starts by copying it again, as ours does.
type columnMajor struct{ saved, a matrix.Dense }

func toColumnMajor(a matrix.Dense) columnMajor {
	return columnMajor{a.Transposed(), matrix.NewDense(a.Cols, a.Rows)}
}

func (c columnMajor) then(routines ...*routine) func() {
	return func() {
		copy(c.a.Data, c.saved.Data)
		for _, r := range routines {
			r.call()
		}
	}
}
