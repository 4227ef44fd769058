package view

import (
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/slicelab/slicelab/internal/doc"
)

const (
	tick       = 2 * time.Second
	quietTicks = 7
)

// Steps reports a tool's long work. The step that was last set is shown when it has
// changed, and now and then when it has not. Work that is stopped quickly shows none.
func (e Env) Steps(tool string) (set func(step string), stop func()) {
	var current atomic.Value
	var running sync.WaitGroup
	done := make(chan struct{})
	current.Store("starting")
	running.Go(func() {
		start, ticks, shown := time.Now(), time.Tick(tick), ""
		for quiet := 0; ; quiet++ {
			select {
			case <-done:
				return
			case <-ticks:
			}
			if step := current.Load().(string); step != shown || quiet >= quietTicks {
				shown, quiet = step, 0
				e.Progress(doc.OneLine(fmt.Sprintf("%s: %s (%v)", tool, step, time.Since(start).Round(time.Second))))
			}
		}
	})
	return func(step string) { current.Store(step) }, func() { close(done); running.Wait() }
}
