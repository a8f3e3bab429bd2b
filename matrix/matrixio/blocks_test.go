package matrixio

import (
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMatrixMarketOfManyBlocks(t *testing.T) {
	want := randomSparse(t, 1000, 60_000)
	var file strings.Builder
	require.NoError(t, WriteMatrixMarket(&file, want))
	plain := file.String()
	for name, text := range map[string]string{
		"plain":       plain,
		"CRLF":        strings.ReplaceAll(plain, "\n", "\r\n"),
		"CR":          strings.ReplaceAll(plain, "\n", "\r"),
		"comments":    strings.ReplaceAll(plain, "\n", "\n \n% é\n"),
		"long header": strings.Replace(plain, "\n", strings.Repeat("\n% note", chunkBytes/2)+"\n", 1),
		"padded":      byteOrderMark + strings.Repeat("\n", 100) + plain,
	} {
		for _, workers := range []int{1, 3} {
			assert.True(t, assert.ObjectsAreEqual(want, mustRead(t, text, Options{Workers: workers}).Operator()), name)
		}
	}
}

func TestBadByteInALateBlockHasItsLine(t *testing.T) {
	text := array + "200001 1\n" + strings.Repeat("1.5\n", 200_000) + "\xe9\n"
	assertRefusals(t, []refusal{{"Latin-1", text, ErrSyntax, "line 200003"}})
}

func TestReadTakesTheRestOfAnyReader(t *testing.T) {
	want := gaussian(600, 500) // more than one piece
	var file bytes.Buffer
	require.NoError(t, WriteNPY(&file, want))
	advanced := strings.NewReader("skip" + file.String())
	_, err := advanced.Seek(4, io.SeekStart)
	require.NoError(t, err)
	for _, r := range []io.Reader{advanced, &file} {
		data, err := Read(r, Options{})
		require.NoError(t, err)
		assert.True(t, assert.ObjectsAreEqual(want, denseOf(t, data)))
	}
	assert.Zero(t, advanced.Len())
}
