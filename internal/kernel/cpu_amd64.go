//go:build !purego

package kernel

// detect returns the widest instruction set that both the processor and the
// operating system, which must save the wide registers, support.
func detect() instructionSet {
	const (
		fmaXsaveAVX = 1<<12 | 1<<27 | 1<<28 // leaf 1, ECX
		avx2BMI2    = 1<<5 | 1<<8           // leaf 7, EBX
		avx512FDQVL = 1<<16 | 1<<17 | 1<<31 // leaf 7, EBX
		ymmSaved    = 0x06
		zmmSaved    = 0xe6
	)
	has := func(bits, wanted uint32) bool { return bits&wanted == wanted }
	if _, basic := cpuid(1); !has(basic, fmaXsaveAVX) {
		return plain
	}
	extended, _ := cpuid(7)
	switch saved := xgetbv(); {
	case has(extended, avx2BMI2|avx512FDQVL) && has(saved, zmmSaved):
		return avx512
	case has(extended, avx2BMI2) && has(saved, ymmSaved):
		return avx2
	}
	return plain
}
