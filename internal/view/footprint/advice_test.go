package footprint

import (
	"bufio"
	"bytes"
	"container/list"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/internal/view/viewtest"
	"github.com/slicelab/slicelab/kernelext/inspect"
)

const mebibyte = 1 << 20

type (
	job    struct{ _ [16 << 10]byte }
	padded struct {
		First bool
		Count int32
		Last  bool
	}
	reordered struct {
		Count       int32
		First, Last bool
	}
	// state has a field for each way to lose memory.
	state struct {
		a, b, c, d, e string
		raw           []byte
		jobs, others  []*job
		one           *job
		buffer        *bytes.Buffer
		numbers, same map[int64]int64
		large         map[int64][200]byte
		flags         []padded
		packed        []reordered
		anything      any
	}
)

var held *state

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func hundredJobs() []*job {
	jobs := make([]*job, 100)
	for i := range jobs {
		jobs[i] = new(job)
	}
	return jobs
}

// shrunk returns a map that has lost 95% of its entries.
func shrunk[V any](n int64) map[int64]V {
	m := map[int64]V{}
	for i := range n {
		m[i] = *new(V)
	}
	maps.DeleteFunc(m, func(key int64, _ V) bool { return key%20 != 0 })
	return m
}

func moved[V any](old map[int64]V) map[int64]V {
	fresh := map[int64]V{}
	maps.Copy(fresh, old)
	return fresh
}

func TestAdviceFreesWhatItSaysIfFollowedAsWorded(t *testing.T) {
	for name, c := range map[string]struct {
		build  func(*state)
		says   []string
		follow func(*state)
	}{
		"substring": {
			func(s *state) { s.a = strings.Repeat("x", mebibyte)[:7] },
			[]string{"s.a uses 7 B", "clone the piece with strings.Clone"},
			func(s *state) { s.a = strings.Clone(s.a) },
		},
		"subslice": {
			func(s *state) { s.raw = make([]byte, mebibyte)[mebibyte-10:] },
			[]string{"s.raw uses 10 B", "clone the piece with slices.Clone"},
			func(s *state) { s.raw = slices.Clone(s.raw) },
		},
		"element": {
			func(s *state) { s.one = &make([]job, 100)[3] },
			[]string{"s.one uses 16 KiB", "point at a copy of the value"},
			func(s *state) { s.one = new(*s.one) },
		},
		"spare": {
			func(s *state) { s.raw = make([]byte, 10, mebibyte) },
			[]string{"s.raw fills 10 B of its 1 MiB", "a copy made with slices.Clone"},
			func(s *state) { s.raw = slices.Clone(s.raw) },
		},
		"past len": {
			func(s *state) { s.jobs = hundredJobs()[:1] },
			[]string{"s.jobs has pointers past its len", "clear(s[len(s):cap(s)])"},
			func(s *state) { clear(s.jobs[len(s.jobs):cap(s.jobs)]) },
		},
		"cut off": {
			func(s *state) { s.jobs = hundredJobs()[99:] },
			[]string{"s.jobs is part of a block whose other pointers", "or clone the piece with slices.Clone"},
			func(s *state) { s.jobs = slices.Clone(s.jobs) },
		},
		"a tail that another slice uses": {
			func(s *state) { s.jobs = hundredJobs(); s.jobs, s.others = s.jobs[:1], s.jobs[98:] },
			[]string{"s.jobs 0 B clone the piece with slices.Clone", "s.others 0 B clone the piece with slices.Clone"},
			func(s *state) { s.jobs, s.others = slices.Clone(s.jobs), slices.Clone(s.others) },
		},
		"two stale holders": {
			func(s *state) { s.jobs = hundredJobs(); s.jobs, s.others = s.jobs[:0], slices.Clone(s.jobs)[99:] },
			[]string{"s.jobs 0 B clear the tail", "s.others 0 B clone the piece with slices.Clone"},
			func(s *state) { clear(s.jobs[:cap(s.jobs)]); s.others = slices.Clone(s.others) },
		},
		"six holders": {
			func(s *state) {
				line := strings.Repeat("x", mebibyte)
				s.a, s.b, s.c, s.d, s.e, s.anything = line[:1], line[1:3], line[3:6], line[6:10], line[10:15],
					line[15:21]
			},
			[]string{"6 paths hold the same blocks, of 1 MiB in all, and use 21 B",
				"s.a 1 B clone the piece with strings.Clone",
				"s.b 2 B", "s.c 3 B", "s.d 4 B", "s.e 5 B",
				"s.anything.(string) 6 B clone the piece with strings.Clone"},
			func(s *state) {
				for _, piece := range []*string{&s.a, &s.b, &s.c, &s.d, &s.e} {
					*piece = strings.Clone(*piece)
				}
				s.anything = strings.Clone(s.anything.(string))
			},
		},
		"a Buffer that has been read": {
			func(s *state) { s.buffer = bytes.NewBuffer(make([]byte, mebibyte)); s.buffer.Next(mebibyte - 10) },
			[]string{"s.buffer has 10 B unread, in 1 MiB",
				"replace the Buffer b with bytes.NewBuffer(bytes.Clone(b.Bytes()))"},
			func(s *state) { s.buffer = bytes.NewBuffer(bytes.Clone(s.buffer.Bytes())) },
		},
		"a Buffer that has been reset": {
			func(s *state) { s.buffer = bytes.NewBuffer(make([]byte, mebibyte)); s.buffer.Reset() },
			[]string{"s.buffer has 0 B unread, in 1 MiB that Reset would keep"},
			func(s *state) { s.buffer = bytes.NewBuffer(bytes.Clone(s.buffer.Bytes())) },
		},
		"map": {
			func(s *state) { s.numbers = shrunk[int64](100_000) },
			[]string{"s.numbers has entries of", "a new map with maps.Copy (maps.Clone frees nothing)"},
			func(s *state) { s.numbers = moved(s.numbers) },
		},
		"a map of large values": {
			func(s *state) { s.large = shrunk[[200]byte](100_000) },
			[]string{"s.large has entries of", "a new map with maps.Copy"},
			func(s *state) { s.large = moved(s.large) },
		},
		"a map with two holders": {
			func(s *state) { s.numbers = shrunk[int64](100_000); s.same = s.numbers },
			[]string{"2 paths hold", "s.numbers", "s.same 78 KiB move the entries"},
			func(s *state) { s.numbers = moved(s.numbers); s.same = s.numbers },
		},
		"padding": {
			func(s *state) { s.flags = make([]padded, 1<<18) },
			[]string{"which take 12 B each and could take 8 B", "reorder the fields: Count, First, Last"},
			func(s *state) { s.flags, s.packed = nil, make([]reordered, len(s.flags)) },
		},
	} {
		t.Run(name, func(t *testing.T) {
			held = new(state)
			c.build(held)
			shown := show(t, "s", held)
			saysInAnySpacing(t, shown, c.says...)
			var said int64
			for _, l := range shown.Result.(inspect.Retained).Losses {
				said += l.Frees
			}
			before := liveHeap()
			c.follow(held)
			freed := before - liveHeap()
			if runtime.KeepAlive(shown); 50*max(said-freed, freed-said) > freed {
				t.Errorf("it said %d B, and the heap fell by %d", said, freed)
			}
			show(t, "s", held).Says("knows no change")
		})
	}
}

func saysInAnySpacing(t *testing.T, shown viewtest.Shown, wanted ...string) {
	t.Helper()
	text := strings.Join(strings.Fields(shown.Output().Text), " ")
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in %s", want, text)
		}
	}
}

func TestMapsCloneFreesNothing(t *testing.T) {
	old := shrunk[int64](100_000)
	before, after := testenv.Must(inspect.Footprint(old)), testenv.Must(inspect.Footprint(maps.Clone(old)))
	if after.Bytes < before.Bytes*9/10 {
		t.Errorf("%d B became %d", before.Bytes, after.Bytes)
	}
}

func TestNoAdviceThatTheUserCannotFollow(t *testing.T) {
	body, line := make([]byte, mebibyte), strings.Repeat("x", mebibyte)
	timer, builder, reader := time.AfterFunc(time.Hour, func() { clear(body) }), new(strings.Builder),
		strings.NewReader(line[:5])
	defer timer.Stop()
	builder.Grow(mebibyte)
	type guarded struct {
		sync.Mutex
		_ job
	}
	for name, v := range map[string]any{
		"a Timer": timer, "a Builder": builder, "a Reader": reader, "a Scanner": bufio.NewScanner(reader),
		"a value with a lock":          &make([]guarded, 100)[3],
		"a piece that a closure holds": &state{a: line[:5], anything: func() int { return len(line) }},
		"a piece that a Reader holds":  &state{a: line[:5], anything: reader},
		"a library's struct":           make([]strings.Reader, 1<<15),
	} {
		if r := testenv.Must(inspect.Footprint(v)); len(r.Losses) > 0 || r.Bytes < mebibyte/2 {
			t.Errorf("%s has %d B, and the advice %+v", name, r.Bytes, r.Losses)
		}
	}
	if r := testenv.Must(inspect.Footprint(timer)); r.Used != r.Bytes {
		t.Errorf("a Timer needs all that it holds: %+v", r.Parts)
	}
	recent := list.New()
	recent.PushBack(&state{a: line[:5]})
	show(t, "recent", recent).Says(".Value.(*footprint.state).a uses 5 B")
}

func TestTheFrontOfAnArrayOffTheHeapIsOwnedUpTo(t *testing.T) {
	var array [100]*job
	copy(array[:], hundredJobs())
	r := testenv.Must(inspect.FootprintNamed("queue", array[99:]))
	shown := viewtest.Ask(t, Picture(), r).Says("any elements that were cut off the front of queue",
		"clear(q[:n]) before q = q[n:]")
	if strings.Contains(shown.Output().Text, "no change") {
		t.Error(shown.Output().Text)
	}
	before := liveHeap()
	clear(array[:99])
	if freed := before - liveHeap(); freed < 98*16<<10 {
		t.Errorf("the heap fell by %d B", freed)
	}
	runtime.KeepAlive(&array)
}

func TestAFootprintOfFormat3Opens(t *testing.T) {
	viewtest.Ask(t, Picture(), testenv.Must(inspect.ReadFootprint("testdata/format-3.json"))).Says(
		"srv.users[*].mail uses 2.6 KiB", "with strings.Clone, and let go at srv.users[*].name too.",
		"srv.pending has pointers past its len", "srv.onClose (a closure, 200 KiB)")
}
