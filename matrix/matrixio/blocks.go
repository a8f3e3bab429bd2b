package matrixio

import (
	"bytes"
	"io"
	"slices"
)

// A blockReader hands out text in blocks of whole lines, each small enough to
// stay in the cache while it is checked and parsed.
type blockReader struct {
	r       io.Reader
	step    int    // the least number of bytes to ask of r
	pending []byte // read, but not handed out
	drained bool   // r is at its end
}

func newBlockReader(r *io.SectionReader) *blockReader {
	return &blockReader{r: r, step: int(min(chunkBytes, r.Size()+1))}
}

func (b *blockReader) more() bool { return !b.drained || len(b.pending) > 0 }

// unread puts text back, to be the start of the next block.
func (b *blockReader) unread(text string) { b.pending = append([]byte(text), b.pending...) }

// next returns a block in the storage of buffer. Each read at least doubles
// what is held, so a very long line takes linear time.
func (b *blockReader) next(buffer []byte) ([]byte, error) {
	block := append(buffer[:0], b.pending...)
	b.pending = b.pending[:0]
	for !b.drained {
		held, step := len(block), max(b.step, len(block))
		block = slices.Grow(block, step)
		read, err := io.ReadFull(b.r, block[held:held+step])
		block = block[:held+read]
		if err == io.EOF || err == io.ErrUnexpectedEOF {
			b.drained = true
		} else if err != nil {
			return nil, err
		} else if last := bytes.LastIndexByte(block[held:], '\n'); last >= 0 {
			b.pending = append(b.pending, block[held+last+1:]...)
			return block[:held+last+1], nil
		}
	}
	return block, nil
}

// A slot is the storage for one block and for what is parsed from it.
type slot[T any] struct {
	block  []byte
	parsed T
	done   chan struct{} // nil while the slot is free
}

// parseBlocks parses the blocks on several goroutines, while the caller's reads
// ahead and collects the results in the order of the file. The slots form a
// ring, so parse is given an earlier result whose storage it can reuse.
func parseBlocks[T any](b *blockReader, workers int, parse func(block []byte, result *T), collect func(*T) error) (err error) {
	ring, turns := make([]slot[T], 4*min(workers, maxBlockWorkers)-3), make(chan struct{}, workers)
	for k, busy := 0, 0; busy > 0 || err == nil && b.more(); k = (k + 1) % len(ring) {
		s := &ring[k]
		if s.done != nil {
			<-s.done
			s.done, busy = nil, busy-1
			if err == nil {
				err = collect(&s.parsed)
			}
		}
		if err != nil || !b.more() {
			continue
		}
		if s.block, err = b.next(s.block); err == nil {
			s.done, busy = make(chan struct{}), busy+1
			go func() {
				turns <- struct{}{}
				parse(s.block, &s.parsed)
				<-turns
				close(s.done)
			}()
		}
	}
	return err
}

// maxBlockWorkers bounds the ring. One reader cannot feed more than this.
const maxBlockWorkers = 16
