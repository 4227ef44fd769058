package inspect

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
	"unsafe"

	"github.com/slicelab/slicelab/internal/live"
	"github.com/slicelab/slicelab/internal/testenv"
)

var stress = flag.Duration("stress", time.Second, "how long to measure a value that other goroutines write")

type page struct{ body strings.Builder }

//go:noinline
func render() (p page) {
	p.body.WriteString("a page of some length")
	return p
}

// pauseCollector keeps the collector from ending the test when it finds a pointer to a stack that has been freed.
func pauseCollector(t *testing.T) {
	old := debug.SetGCPercent(-1)
	t.Cleanup(func() { debug.SetGCPercent(old) })
}

func TestACopiedBuilderIsNotFollowedToItsOldFrame(t *testing.T) {
	pauseCollector(t)
	local, pages := render(), onHeap([]page{render(), render()})
	if r := measured(t, pages); pathOf(t, r, "v[*].body.buf").Blocks != 2 || len(r.Paths) != 2 {
		t.Errorf("%+v", r.Paths)
	}
	if r := testenv.Must(Footprint(&local)); pathOf(t, r, "v.body.buf").Blocks != 1 || len(r.Paths) != 2 {
		t.Errorf("%+v", r.Paths)
	}
	s := testenv.Must(Memory(Named("pages", pages), Named("local", &local)))
	if got := drawnNames(s); got != "pages pages[0].body.buf pages[1].body.buf local.body.buf" {
		t.Error(got)
	}
}

func TestAPointerFromTheHeapIntoAStackIsNotFollowed(t *testing.T) {
	pauseCollector(t)
	atDepth(2000, func() {}) // so that the stack does not move later
	local := link{data: onHeap(make([]byte, 4096))}
	holder := onHeap(&link{data: []byte{}})
	holder.next = live.Hide(&local)
	r, s := measured(t, holder), testenv.Must(Of(holder))
	holder.next = nil
	runtime.KeepAlive(&local)
	if r.Blocks != 1 || drawnNames(s) != "s.data" {
		t.Errorf("drew %s, and counted %+v", drawnNames(s), r.Paths)
	}
}

func TestWaitersAreNotEntered(t *testing.T) {
	quit, results, cond := make(chan error, 1), make(chan []byte, 1), sync.NewCond(new(sync.Mutex))
	results <- make([]byte, 1<<20)
	values := []any{quit, onHeap(func() { close(quit) }), cond}
	alone := measured(t, values).Bytes
	var waiters sync.WaitGroup
	waiters.Go(func() {
		select {
		case results <- nil:
		case <-quit:
		}
	})
	cond.L.Lock()
	waiters.Go(func() { cond.Wait(); cond.L.Unlock() })
	cond.L.Lock() // once that goroutine waits
	for range 100 {
		runtime.Gosched()
		if r := measured(t, values); r.Bytes != alone {
			t.Fatalf("%d B without waiters, and with them %+v", alone, r.Paths)
		}
	}
	if r := measured(t, results); r.Bytes < 1<<20 || r.Bytes > 1<<20+256 {
		t.Errorf("a channel with 1 MiB in its buffer has %d B", r.Bytes)
	}
	close(quit)
	cond.Signal()
	cond.L.Unlock()
	waiters.Wait()
}

var (
	globalRows  = [][]byte{nil}
	globalIndex = &struct{ table any }{&globalRows}
)

func TestGlobalsAreEntered(t *testing.T) {
	globalRows[0] = make([]byte, 4096)
	if p := pathOf(t, measured(t, globalIndex), "v.table.(*[][]uint8)[*]"); p.Bytes != 4096 {
		t.Errorf("%+v", p)
	}
}

func TestALibrarysMapKeepsItsPaths(t *testing.T) {
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	flags.Bool("v", false, strings.Repeat("u", 2048))
	if p := pathOf(t, measured(t, flags), "v.formal[*].Usage"); p.Bytes != 2048 {
		t.Errorf("%+v", p)
	}
}

// Values of these types are written over each other. Each has numbers where another has pointers or a type.
type (
	counted struct {
		count uintptr
		next  *counted
	}
	wrapped struct{ inner any }
	printer struct{ inner fmt.Stringer }
	odd     struct {
		bytes [8]byte
		_     uintptr
		p, q  *int
	}
	mixed struct {
		rows    [2][]string
		numbers [6]uintptr
	}
)

func (c *counted) String() string { return "" }
func (w wrapped) String() string  { return "" }
func (p printer) String() string  { return "" }

// misleading returns a number that looks like the address of a type, of a heap block, or of nothing.
func misleading(random *rand.Rand) uintptr {
	var typed any = mixed{}
	bases := [...]uintptr{*(*uintptr)(unsafe.Pointer(&typed)), live.AddressOf(onHeap(new(mixed))),
		uintptr(random.Uint64())}
	return bases[random.IntN(len(bases))] + 8*uintptr(random.IntN(1<<random.IntN(20)))
}

func anyValue(random *rand.Rand) any {
	n := misleading(random)
	return []any{
		nil, 1, n, "text", &counted{n, new(counted)}, counted{n, new(counted)}, wrapped{n}, &wrapped{"text"},
		printer{wrapped{n}},
		[3]uintptr{n, n, n}, &mixed{numbers: [6]uintptr{n, n, n, n, n, n}}, [40]any{n}, [][]string{{"a"}}, &globalRows,
		map[int]any{1: n}, make(chan *int, 1), func() { _ = n }, bytes.NewBufferString("text"), []uintptr{n, n, n, n},
		&(&odd{p: new(int), q: new(int)}).bytes[3],
	}[random.IntN(20)]
}

// A write of two or three words can be seen half done. Here the halves stay.
func TestTornValuesAreSurvived(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	type words struct {
		first  uintptr
		second unsafe.Pointer
	}
	type header struct {
		data     unsafe.Pointer
		len, cap int
	}
	for range 20 {
		torn := onHeap(&struct {
			values [200]any
			rows   [200][][]string
		}{})
		for i := range torn.values {
			torn.values[i] = anyValue(random)
			other := anyValue(random)
			(*words)(unsafe.Pointer(&torn.values[i])).second = (*words)(unsafe.Pointer(&other)).second
			m := &mixed{numbers: [6]uintptr{misleading(random), 9, 9, misleading(random), 9, 9}}
			torn.rows[i] = [][][]string{m.rows[:], {}, nil}[random.IntN(3)]
			(*header)(unsafe.Pointer(&torn.rows[i])).len = 1 << random.IntN(30)
		}
		if r := measured(t, torn); r.Blocks < 100 {
			t.Fatalf("only %d blocks", r.Blocks)
		}
	}
}

type busy struct {
	byNumber map[int]*counted
	byName   map[string]any
	rows     [][]string
	text     string
	value    any
	printer  fmt.Stringer
	latest   atomic.Value
	table    sync.Map
	jobs     chan any
	quit     chan error
	ctx      context.Context
	out      bytes.Buffer
}

func TestAFootprintSurvivesWriters(t *testing.T) {
	ctx, stop := context.WithTimeout(context.Background(), *stress)
	defer stop()
	b := onHeap(&busy{byNumber: map[int]*counted{}, jobs: make(chan any, 4), quit: make(chan error), ctx: ctx})
	var writers sync.WaitGroup
	for seed, write := range []func(*rand.Rand, int){
		func(random *rand.Rand, i int) {
			if b.byNumber[i] = new(counted); i%5000 == 0 {
				b.byNumber = map[int]*counted{}
			}
			delete(b.byNumber, i-random.IntN(2000))
		},
		func(_ *rand.Rand, i int) {
			if i%20 == 0 {
				b.byName = map[string]any{}
			}
			b.byName[fmt.Sprint(i%20)] = []any{i, &wrapped{i}, "text"}[i%3]
		},
		func(_ *rand.Rand, i int) {
			b.text = strings.Repeat("t", i%3000)
			b.rows = [][][]string{append(b.rows, []string{b.text}), new(mixed).rows[:], make([][]string, 500),
				{}}[i%50%4]
		},
		func(random *rand.Rand, _ int) {
			values := [...]any{anyValue(random), anyValue(random), anyValue(random)}
			printers := [...]fmt.Stringer{&counted{misleading(random), new(counted)}, wrapped{values[0]},
				printer{wrapped{}}}
			for i := range 1000 {
				b.value, b.printer = values[i%3], printers[i%3]
			}
		},
		func(_ *rand.Rand, i int) {
			b.latest.Store(&wrapped{i})
			b.table.Store(i%100, []int{i})
			if b.out.WriteString("text"); i%7 == 0 {
				b.out.Next(i % 50)
			}
		},
		func(_ *rand.Rand, i int) {
			atDepth(i%300, func() {
				select {
				case b.jobs <- make([]byte, 100):
				case <-b.quit:
				case <-time.After(time.Microsecond):
				}
			})
		},
		func(*rand.Rand, int) {
			select {
			case <-b.jobs:
			case <-ctx.Done():
			}
		},
		func(*rand.Rand, int) { runtime.GC() },
	} {
		writers.Go(func() {
			for i, random := 0, rand.New(rand.NewPCG(uint64(seed), 1)); ctx.Err() == nil; i++ {
				if write(random, i); i%50 == 0 {
					runtime.Gosched()
				}
			}
		})
	}
	for looked := false; !looked || ctx.Err() == nil; looked = true {
		if r := measured(t, b); !slices.ContainsFunc(r.Paths, func(p Path) bool { return p.Path == "v.jobs" }) {
			t.Errorf("%+v", r.Paths)
		}
	}
	writers.Wait()
}
