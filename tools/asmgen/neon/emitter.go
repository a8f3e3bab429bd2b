// Package neon writes the arm64 assembly of internal/kernel. It uses only the
// Advanced SIMD of ARMv8.0, which every arm64 processor has.
//
// avo has no arm64, so this package does the little that the kernels need of
// it: emitter.go hands out registers and finds arguments, instructions.go
// spells the instructions, and loops.go cuts rows into strips that fit in
// registers. The other files hold the kernels, under the same names as for amd64.
package neon

import (
	"bytes"
	"fmt"
	"log"

	"github.com/mmcloughlin/avo/gotypes"
)

var bodies = map[string]func(*emitter){
	"dot":            (*emitter).dot,
	"maxAbs":         (*emitter).maxAbs,
	"axpy":           (*emitter).axpy,
	"scale":          (*emitter).scale,
	"multiply":       (*emitter).multiply,
	"quadratic":      (*emitter).quadratic,
	"inflate":        (*emitter).inflate,
	"nonzeros":       (*emitter).nonzeros,
	"dots":           (*emitter).dots,
	"twoWays":        (*emitter).twoWays,
	"matVec":         (*emitter).matVec,
	"addVecMat":      (*emitter).addVecMat,
	"reflectLeft":    (*emitter).reflectLeft,
	"reflectRight":   (*emitter).reflectRight,
	"mixRows":        (*emitter).mixRows,
	"mixCols":        (*emitter).mixCols,
	"bulgeStep":      (*emitter).bulgeStep,
	"reflectChain":   (*emitter).reflectChain,
	"rotateChain":    (*emitter).rotateChain,
	"copyBlock":      (*emitter).copyBlock,
	"transpose":      (*emitter).transpose,
	"transposePairs": (*emitter).transpose,
	"gemmRows":       (*emitter).gemmRows,
}

// Has reports whether the named kernel has a NEON body.
func Has(kernel string) bool { return bodies[kernel] != nil }

// Function returns the assembly of kernel+"NEON", whose type is the Go expression signature.
func Function(kernel, signature string) []byte {
	frame, err := gotypes.ParseSignature(signature)
	check(err)
	e := emitter{name: kernel + "NEON", frame: frame}
	fmt.Fprintf(&e.text, "\n// func %s%s\nTEXT ·%[1]s(SB), NOSPLIT, $0-%[3]d\n", e.name, frame, frame.Bytes())
	bodies[kernel](&e)
	e.text.WriteString("\tRET\n")
	return e.text.Bytes()
}

// An emitter collects the text of one function.
type emitter struct {
	name      string
	frame     *gotypes.Signature
	text      bytes.Buffer
	labels    int
	gps, vecs int // how many registers of each kind are in use
}

func (e *emitter) emit(format string, operands ...any) {
	fmt.Fprintf(&e.text, "\t"+format+"\n", operands...)
}

func (e *emitter) label(name string) string {
	e.labels++
	return fmt.Sprintf("%s%d", name, e.labels)
}

func (e *emitter) place(label string) { fmt.Fprintf(&e.text, "\n%s:\n", label) }

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// Registers are handed out as from a stack, and never spilled.

type (
	gp  int // a general register
	vec int // a vector register, of two lanes
)

func (r gp) String() string  { return fmt.Sprintf("R%d", int(r)) }
func (v vec) String() string { return fmt.Sprintf("V%d", int(v)) }

// scope runs body, and then frees the registers that it took. The body of
// every loop and branch is a scope.
func (e *emitter) scope(body func()) {
	gps, vecs := e.gps, e.vecs
	body()
	e.gps, e.vecs = gps, vecs
}

func (e *emitter) gp() gp {
	// The platform owns R18. Go owns R27 and up: the assembler's temporary,
	// the goroutine, the frame pointer and the link.
	const platform, firstOfGo = 18, 27
	if e.gps == platform {
		e.gps++
	}
	return gp(e.take(&e.gps, firstOfGo))
}

func (e *emitter) vec() vec { return vec(e.take(&e.vecs, 32)) }

func (e *emitter) take(used *int, limit int) int {
	if *used == limit {
		log.Fatalf("%s needs too many registers", e.name)
	}
	*used++
	return *used - 1
}

// Arguments.

func (e *emitter) param(name string) gotypes.Component { return e.frame.Params().Lookup(name) }

// slot returns the place of an argument or result in the frame.
func slot(c gotypes.Component) string {
	b, err := c.Resolve()
	check(err)
	return b.Addr.Asm()
}

func (e *emitter) fromFrame(move string, c gotypes.Component) gp {
	r := e.gp()
	e.emit("%s %s, %v", move, slot(c), r)
	return r
}

func (e *emitter) intArg(name string) gp  { return e.fromFrame("MOVD", e.param(name)) }
func (e *emitter) boolArg(name string) gp { return e.fromFrame("MOVBU", e.param(name)) }
func (e *emitter) baseArg(name string) gp { return e.fromFrame("MOVD", e.param(name).Base()) }
func (e *emitter) lenArg(name string) gp  { return e.fromFrame("MOVD", e.param(name).Len()) }

// strideArg loads a stride and converts it to bytes.
func (e *emitter) strideArg(name string) gp {
	r := e.intArg(name)
	e.emit("LSL $3, %v", r)
	return r
}

func (e *emitter) floatArg(name string) scalar { return e.scalarFrom(slot(e.param(name))) }

func (e *emitter) returnFloat(x scalar) {
	e.emit("FMOVD F%d, %s", x.vec, slot(e.frame.Results().At(0)))
}
