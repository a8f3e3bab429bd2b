package matrixio

import (
	"bytes"
	"encoding/binary"
	"math"
	"regexp"
	"strings"
	"unsafe"

	"github.com/eigenci/eigenci/internal/pages"
	"github.com/eigenci/eigenci/matrix"
)

// A .npy file is the magic string, two bytes of version, the length of the
// header, the header (a Python dict), and the entries.
const npyMagic = "\x93NUMPY"

var (
	npyTypeField  = regexp.MustCompile(`['"]descr['"]\s*:\s*(?:['"]([<>|=]?)([^'"]*)['"]|\[)`)
	npyOrderField = regexp.MustCompile(`['"]fortran_order['"]\s*:\s*(True|False)`)
	npyShapeField = regexp.MustCompile(`['"]shape['"]\s*:\s*\(([0-9L, ]*)\)`)
)

// npyTypes turn the bits of an entry into its value. A name ends in its size in bytes.
var npyTypes = map[string]func(bits uint64) float64{
	"f8": math.Float64frombits,
	"f4": func(bits uint64) float64 { return float64(math.Float32frombits(uint32(bits))) },
	"f2": fromHalf,
	"i8": fromInteger[int64], "i4": fromInteger[int32], "i2": fromInteger[int16], "i1": fromInteger[int8],
	"u8": fromInteger[uint64], "u4": fromInteger[uint64], "u2": fromInteger[uint64], "u1": fromInteger[uint64],
	"b1": func(bits uint64) float64 { return float64(min(bits, 1)) },
}

func fromInteger[T int8 | int16 | int32 | int64 | uint64](bits uint64) float64 {
	return float64(T(bits))
}

// fromHalf converts IEEE 754 binary16: a sign, 5 bits of exponent and 10 of fraction.
func fromHalf(bits uint64) float64 {
	sign, exponent, fraction := 1-2*float64(bits>>15), int(bits>>10&31), float64(bits&1023)
	switch {
	case exponent == 0:
		return sign * math.Ldexp(fraction, -24)
	case exponent < 31:
		return sign * math.Ldexp(1024+fraction, exponent-25)
	case fraction == 0:
		return math.Inf(int(sign))
	}
	return math.NaN()
}

type npyHeader struct {
	typeName               string
	bigEndian, columnMajor bool
	rows, cols             int
}

func (h npyHeader) entryBytes() int { return int(h.typeName[1] - '0') }

func parseNPY(content []byte) (*Data, error) {
	dict, payload, err := cutNPYHeader(content)
	if err != nil {
		return nil, err
	}
	h, err := parseNPYHeader(dict)
	if err != nil {
		return nil, err
	}
	if want := h.rows * h.cols * h.entryBytes(); len(payload) != want {
		return nil, fault(ErrSyntax, "the .npy header calls for %d bytes of entries, but the file holds %d", want, len(payload))
	}
	values := h.decode(payload)
	if h.columnMajor {
		return &Data{Format: NPY, dense: fromColumnMajor(h.rows, h.cols, values)}, nil
	}
	return &Data{Format: NPY, dense: matrix.Dense{Rows: h.rows, Cols: h.cols, Data: values, Stride: h.cols}}, nil
}

func cutNPYHeader(content []byte) (dict string, payload []byte, err error) {
	rest, ok := bytes.CutPrefix(content, []byte(npyMagic))
	if !ok || len(rest) < 6 {
		return "", nil, fault(ErrSyntax, "the .npy header is missing")
	}
	version, lengthBytes := rest[0], 4
	if version == 1 {
		lengthBytes = 2
	} else if version != 2 && version != 3 {
		return "", nil, fault(ErrUnsupported, ".npy version %d", version)
	}
	length, rest := loadBits(rest[2:2+lengthBytes], false), rest[2+lengthBytes:]
	if length > uint64(len(rest)) {
		return "", nil, fault(ErrSyntax, "the file ends inside its .npy header")
	}
	return string(rest[:length]), rest[length:], nil
}

func parseNPYHeader(dict string) (h npyHeader, err error) {
	descr, order, shape := npyTypeField.FindStringSubmatch(dict), npyOrderField.FindStringSubmatch(dict), npyShapeField.FindStringSubmatch(dict)
	if descr == nil || order == nil || shape == nil {
		return h, fault(ErrSyntax, "the .npy header needs descr, fortran_order and shape")
	}
	h = npyHeader{typeName: descr[2], bigEndian: descr[1] == ">", columnMajor: order[1] == "True"}
	switch {
	case strings.HasPrefix(h.typeName, "c"):
		return h, fault(ErrUnsupported, "the array is complex, and only real ones can be read")
	case npyTypes[h.typeName] == nil:
		return h, fault(ErrUnsupported, "entries of type %.40q; save the array with astype(float)", h.typeName)
	}
	h.rows, h.cols, err = parseNPYShape(shape[1])
	return h, err
}

// parseNPYShape takes a vector for a single column.
func parseNPYShape(tuple string) (rows, cols int, err error) {
	words := strings.FieldsFunc(tuple, func(r rune) bool { return r < '0' || r > '9' })
	if len(words) > 2 {
		return 0, 0, fault(ErrUnsupported, "the array has %d dimensions, but a matrix has 2", len(words))
	}
	size := [2]int64{1, 1}
	for k, word := range words {
		size[k], _ = parseCount(word)
	}
	return int(size[0]), int(size[1]), checkDenseSize(size[0], size[1])
}

// decode returns the entries in the order of the file. Those that are already
// this machine's float64 stay where they were read.
func (h npyHeader) decode(payload []byte) []float64 {
	start := unsafe.Pointer(unsafe.SliceData(payload))
	machineIsBigEndian := binary.NativeEndian.Uint16([]byte{0, 1}) == 1
	if h.typeName == "f8" && h.bigEndian == machineIsBigEndian && uintptr(start)%8 == 0 {
		return unsafe.Slice((*float64)(start), h.rows*h.cols)
	}
	values, size, convert := pages.Make[float64](h.rows*h.cols), h.entryBytes(), npyTypes[h.typeName]
	for k := range values {
		values[k] = convert(loadBits(payload[k*size:][:size], h.bigEndian))
	}
	return values
}

func loadBits(entry []byte, bigEndian bool) (bits uint64) {
	for k, b := range entry {
		if bigEndian {
			bits = bits<<8 | uint64(b)
		} else {
			bits |= uint64(b) << (8 * k)
		}
	}
	return bits
}
