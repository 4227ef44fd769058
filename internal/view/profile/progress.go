package profile

import (
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/slicelab/slicelab/internal/doc"
)

const (
	tick       = 3 * time.Second
	quietTicks = 5
)

// ticker shows the current step when it has changed, and now and then when it
// has not. Work that ends or fails quickly shows none.
type ticker struct {
	step    atomic.Value
	done    chan struct{}
	running sync.WaitGroup
}

func newTicker(show func(string)) *ticker {
	t := &ticker{done: make(chan struct{})}
	t.set("reading")
	t.running.Go(func() {
		start, ticks, shown := time.Now(), time.Tick(tick), ""
		for quiet := 0; ; quiet++ {
			select {
			case <-t.done:
				return
			case <-ticks:
			}
			if step := t.step.Load().(string); step != shown || quiet >= quietTicks {
				shown, quiet = step, 0
				show(doc.OneLine(fmt.Sprintf("profile: %s (%v)", step, time.Since(start).Round(time.Second))))
			}
		}
	})
	return t
}

func (t *ticker) set(step string) { t.step.Store(step) }

func (t *ticker) stop() {
	close(t.done)
	t.running.Wait()
}
