package run

import (
	"io"
	"slices"
	"sync"
)

// Input gives every run the same standard input. It is read as the runs take it, since it
// may never end and the program may never want it.
type Input struct {
	most  int
	first func() chunk
}

// chunk is what one read gave. It is empty at the end of the input.
type chunk struct {
	data []byte
	next func() chunk
}

// NewInput returns nil if r is nil. A run that takes more than most bytes is stopped.
func NewInput(r io.Reader, most int) *Input {
	if r == nil {
		return nil
	}
	return &Input{most, nextChunk(r, make([]byte, 64<<10))}
}

// nextChunk reads when the first run asks. The other runs get what that one got.
func nextChunk(r io.Reader, buffer []byte) func() chunk {
	return sync.OnceValue(func() chunk {
		n, _ := io.ReadAtLeast(r, buffer, 1) // to the program, a failure is the end
		return chunk{slices.Clone(buffer[:n]), nextChunk(r, buffer)}
	})
}

// feed writes the input to one run. It stops a run that reads too much.
func (in *Input) feed(w io.WriteCloser, stop func(error)) {
	defer w.Close()
	for c, left := in.first(), in.most; len(c.data) > 0; c = c.next() {
		if _, err := w.Write(c.data); err != nil {
			return
		}
		if left -= len(c.data); left < 0 {
			stop(OverInput)
			return
		}
	}
}
