package matrixio

import (
	"fmt"
	"math"
	"testing"
)

func npyFile(descr, fortran, shape, payload string) string {
	dict := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }\n", descr, fortran, shape)
	return npyMagic + "\x01\x00" + string([]byte{byte(len(dict)), 0}) + dict + payload
}

var npyFiles = map[string][][]float64{
	npyFile("|i1", "True", "2, 2", "\x01\x02\x03\xff"):                {{1, 3}, {2, -1}},
	npyFile(">u2", "False", "1, 2", "\x01\x00\xff\xff"):               {{256, 65535}},
	npyFile("<f2", "False", "4,", "\x00\x3e\x01\x80\x00\x7c\x01\x7c"): {{1.5}, {-0x1p-24}, {math.Inf(1)}, {nan}},
	npyFile(">f4", "False", "1L, 1L", "\xc0\x20\x00\x00"):             {{-2.5}},
	npyFile("<f8", "False", "", "\x00\x00\x00\x00\x00\x00\xf8\x3f"):   {{1.5}},
}

func TestNPYTypes(t *testing.T) {
	for file, want := range npyFiles {
		assertRows(t, want, mustRead(t, file, Options{}))
	}
}

func TestBadNPYIsRefused(t *testing.T) {
	assertRefusals(t, []refusal{
		{"complex", npyFile("<c16", "False", "1, 1", ""), ErrUnsupported, "complex"},
		{"objects", npyFile("|O", "False", "1, 1", ""), ErrUnsupported, "astype"},
		{"3-D", npyFile("|u1", "False", "1, 1, 1", "x"), ErrUnsupported, "3 dimensions"},
		{"long", npyFile("|u1", "False", "1, 1", "xy"), ErrSyntax, "holds 2"},
		{"cut header", npyFile("|u1", "False", "1, 1", "")[:30], ErrSyntax, "ends inside"},
		{"no order", npyFile("|u1", "1", "1, 1", "x"), ErrSyntax, "fortran_order"},
	})
}
