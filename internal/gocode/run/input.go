package run

import (
	"io"
	"sync"
)

// Input gives every run the same standard input. It is read as it comes, since it
// may never end and the program may never want it.
type Input struct {
	most    int
	changed *sync.Cond
	read    []byte
	ended   bool
}

// NewInput starts to read r, which may be nil. A run that takes more than most bytes is stopped.
func NewInput(r io.Reader, most int) *Input {
	if r == nil {
		return nil
	}
	in := &Input{most: most, changed: sync.NewCond(new(sync.Mutex))}
	go func() {
		_, _ = io.Copy(in, io.LimitReader(r, int64(most)+1)) // to the program, a failure is the end
		in.update(func() { in.ended = true })
	}()
	return in
}

// Write adds to the input.
func (in *Input) Write(p []byte) (int, error) {
	in.update(func() { in.read = append(in.read, p...) })
	return len(p), nil
}

func (in *Input) update(change func()) {
	in.changed.L.Lock()
	defer in.changed.L.Unlock()
	change()
	in.changed.Broadcast()
}

// next waits for what follows the first bytes. It returns nothing at the end, or once over is set.
func (in *Input) next(done int, over *bool) []byte {
	in.changed.L.Lock()
	defer in.changed.L.Unlock()
	for done == len(in.read) && !in.ended && !*over {
		in.changed.Wait()
	}
	return in.read[done:]
}

// feed writes the input to one run, until release is called. It stops a run that reads too much.
func (in *Input) feed(w io.WriteCloser, stop func(error)) (release func()) {
	var over bool
	go func() {
		defer w.Close()
		for done := 0; ; {
			n, err := w.Write(in.next(done, &over))
			if done += n; done > in.most {
				stop(OverInput)
			}
			if n == 0 || err != nil {
				return
			}
		}
	}()
	return func() { in.update(func() { over = true }) }
}
