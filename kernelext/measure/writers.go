package measure

import (
	"bytes"
	"fmt"
	"math/rand"
	"reflect"
	"strings"

	"github.com/slicelab/slicelab/sim"
)

const callsPerWriter = 1000

// writer is a bytes.Buffer or a strings.Builder.
type writer interface {
	Write([]byte) (int, error)
	Grow(int)
	Len() int
	Cap() int
}

func newWriter(via sim.Via) writer {
	switch via {
	case sim.ViaBuffer:
		return new(bytes.Buffer)
	case sim.ViaNewBuffer:
		return bytes.NewBuffer([]byte{})
	}
	return new(strings.Builder)
}

func grownBy(w writer) grown {
	if b, isBuffer := w.(*bytes.Buffer); isBuffer {
		return grownOf(reflect.ValueOf(b.Bytes()), w.Cap())
	}
	return grownOf(reflect.ValueOf(w.(*strings.Builder).String()), w.Cap())
}

func write(w writer, n int64) {
	_, _ = w.Write(make([]byte, n)) // neither type returns an error
}

// writerFor returns the writer that a workload starts from, before any Grow.
func writerFor(w sim.Workload) (writer, error) {
	if w.Via.IsBuffer() && w.Cap > 0 {
		return bytes.NewBuffer(make([]byte, w.Len, w.Cap)), nil
	}
	start := newWriter(w.Via)
	start.Grow(int(w.Cap))
	write(start, w.Len)
	if int64(start.Cap()) != w.Cap {
		return nil, fmt.Errorf("a strings.Builder of cap %d cannot be made to measure: Grow gives it cap %d", w.Cap,
			start.Cap())
	}
	return start, nil
}

// startWriter makes the workload's call of Grow, and returns the grower of that
// one writer, whose length only rises.
func startWriter(g *sim.Growth) (grower, error) {
	load := g.Workload
	w, err := writerFor(load)
	if err != nil {
		return nil, err
	}
	if w.Grow(int(load.Grow)); int64(w.Cap()) != g.Cap {
		g.Reserved = grownBy(w).record(g, sim.Step{OldLen: load.Len, OldCap: load.Cap, Add: load.Grow,
			Need: load.Len + load.Grow})
	}
	return func(length, _, add int) grown {
		write(w, int64(length-w.Len()))
		write(w, int64(add))
		return grownBy(w)
	}, nil
}

// compareWriter follows real writers through seeded calls of Write and Grow.
func (v *Verdict) compareWriter(via sim.Via) error {
	random, w := rand.New(rand.NewSource(1)), newWriter(via)
	for range callsPerWriter {
		if w.Cap() > largestCase/4 || random.Intn(6) == 0 {
			w = newWriter(via)
		}
		m := Mismatch{Len: int64(w.Len()), Cap: int64(w.Cap())}
		m.Add = m.Cap - m.Len + random.Int63n(2<<random.Intn(12))
		predict := v.Rules.Write
		if random.Intn(2) == 0 {
			m.Type, predict = via.Name()+".Grow", v.Rules.Grow
			w.Grow(int(m.Add))
		} else {
			m.Type = via.Name() + ".Write"
			write(w, m.Add)
		}
		model, err := predict(via, m.Len, m.Cap, m.Add)
		if err != nil {
			return err
		}
		v.Writes++
		v.note(m, grownBy(w), model.Step)
	}
	return nil
}
