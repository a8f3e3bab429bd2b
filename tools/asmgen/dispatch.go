package main

import (
	"bytes"
	"fmt"
	"go/format"
	"strings"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/reg"

	"github.com/eigenci/eigenci/tools/asmgen/neon"
)

func dispatchAMD64() []byte {
	b := goFile("!purego")
	b.WriteString("func cpuid(leaf uint32) (ebx, ecx uint32)\n\nfunc xgetbv() uint32\n\n")
	for _, k := range kernels {
		k.dispatch(b, "AVX2", "AVX512")
	}
	return gofmt(b)
}

func dispatchARM64() []byte {
	b := goFile("!purego")
	b.WriteString("// Every arm64 processor has NEON.\nfunc detect() instructionSet { return neon }\n\n")
	for _, k := range kernels {
		if neon.Has(k.name) {
			k.dispatch(b, "NEON")
		} else {
			k.dispatch(b)
		}
	}
	return gofmt(b)
}

// dispatchOther sends every kernel to its twin.
func dispatchOther() []byte {
	b := goFile("!(amd64 || arm64) || purego")
	b.WriteString("func detect() instructionSet { return plain }\n\n")
	for _, k := range kernels {
		k.dispatch(b)
	}
	return gofmt(b)
}

// dispatch declares the kernel's assembly for the given instruction sets, and
// writes a function that switches between them and the twin. A table of function
// values would be shorter, but would move every slice passed through it to the heap.
func (k kernel) dispatch(b *bytes.Buffer, sets ...string) {
	body, cases := k.call("Go"), ""
	for _, set := range sets {
		fmt.Fprintf(b, "//go:noescape\nfunc %s%s(%s) %s\n\n", k.name, set, k.params, k.result)
		cases = fmt.Sprintf("case %s:\n%s\n", strings.ToLower(set), k.call(set)) + cases
	}
	if cases != "" {
		body = fmt.Sprintf("switch active {\n%sdefault:\n%s\n}", cases, body)
	}
	fmt.Fprintf(b, "func %s(%s) %s {\n%s\n}\n\n", k.name, k.params, k.result, body)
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
