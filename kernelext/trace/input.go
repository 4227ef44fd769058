package trace

import (
	"io"
	"sync"
)

// input gives every run the same standard input. It is read as it comes, since it
// may never end and the program may never want it.
type input struct {
	changed *sync.Cond
	read    []byte
	ended   bool
}

func newInput(r io.Reader) *input {
	in := &input{changed: sync.NewCond(new(sync.Mutex)), ended: r == nil}
	if r != nil {
		go func() {
			_, _ = io.Copy(in, io.LimitReader(r, MaxInput+1)) // to the program, a failure is the end
			in.update(func() { in.ended = true })
		}()
	}
	return in
}

func (in *input) Write(p []byte) (int, error) {
	in.update(func() { in.read = append(in.read, p...) })
	return len(p), nil
}

func (in *input) update(change func()) {
	in.changed.L.Lock()
	defer in.changed.L.Unlock()
	change()
	in.changed.Broadcast()
}

// next waits for what follows the first bytes. It returns nothing at the end, or once over is set.
func (in *input) next(done int, over *bool) []byte {
	in.changed.L.Lock()
	defer in.changed.L.Unlock()
	for done == len(in.read) && !in.ended && !*over {
		in.changed.Wait()
	}
	return in.read[done:]
}

// feed writes the input to one run, until release is called. It stops a run that reads too much.
func (in *input) feed(w io.WriteCloser, stop func(error)) (release func()) {
	var over bool
	go func() {
		defer w.Close()
		for done := 0; ; {
			n, err := w.Write(in.next(done, &over))
			if done += n; done > MaxInput {
				stop(limit("input"))
			}
			if n == 0 || err != nil {
				return
			}
		}
	}()
	return func() { in.update(func() { over = true }) }
}
