package main

import (
	"bytes"
	"fmt"
	"go/format"
	"strings"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/reg"
)

// dispatchAMD64 declares the assembly, and gives each kernel a function that
// switches on the instruction set. A table of function values would be
// shorter, but would move every slice passed through it to the heap.
func dispatchAMD64() []byte {
	b := goFile("!purego")
	b.WriteString("func cpuid(leaf uint32) (ebx, ecx uint32)\n\nfunc xgetbv() uint32\n\n")
	for _, k := range kernels {
		for _, suffix := range []string{"AVX2", "AVX512"} {
			fmt.Fprintf(b, "//go:noescape\nfunc %s%s(%s) %s\n\n", k.name, suffix, k.params, k.result)
		}
		fmt.Fprintf(b, "func %s(%s) %s {\nswitch active {\ncase avx512:\n%s\ncase avx2:\n%s\ndefault:\n%s\n}\n}\n\n",
			k.name, k.params, k.result, k.call("AVX512"), k.call("AVX2"), k.call("Go"))
	}
	return gofmt(b)
}

// dispatchOther sends every kernel to its twin.
func dispatchOther() []byte {
	b := goFile("!amd64 || purego")
	b.WriteString("func detect() instructionSet { return plain }\n\n")
	for _, k := range kernels {
		fmt.Fprintf(b, "func %s(%s) %s {\n%s\n}\n\n", k.name, k.params, k.result, k.call("Go"))
	}
	return gofmt(b)
}

// call returns the statement that forwards the kernel's arguments to one version of it.
func (k kernel) call(suffix string) string {
	var names []string
	for param := range strings.SplitSeq(k.params, ",") {
		names = append(names, strings.Fields(param)[0])
	}
	call := fmt.Sprintf("%s%s(%s)", k.name, suffix, strings.Join(names, ", "))
	if k.result != "" {
		return "return " + call
	}
	return call
}

func goFile(constraint string) *bytes.Buffer {
	return bytes.NewBufferString(header + "//go:build " + constraint + "\n\npackage kernel\n\n")
}

func gofmt(b *bytes.Buffer) []byte {
	text, err := format.Source(b.Bytes())
	check(err)
	return text
}

// cpuid emits the two instructions that tell what the processor and the
// operating system support.
func cpuid() *build.Context {
	c := build.NewContext()
	c.Function("cpuid")
	c.Attributes(attr.NOSPLIT)
	c.SignatureExpr("func(leaf uint32) (ebx, ecx uint32)")
	c.Load(c.Param("leaf"), reg.EAX)
	c.XORL(reg.ECX, reg.ECX)
	c.CPUID()
	c.Store(reg.EBX, c.Return("ebx"))
	c.Store(reg.ECX, c.Return("ecx"))
	c.RET()

	c.Function("xgetbv")
	c.Attributes(attr.NOSPLIT)
	c.SignatureExpr("func() uint32")
	c.XORL(reg.ECX, reg.ECX)
	c.XGETBV()
	c.Store(reg.EAX, c.ReturnIndex(0))
	c.RET()
	return c
}
