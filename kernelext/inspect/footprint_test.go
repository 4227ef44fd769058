package inspect

import (
	"bytes"
	"container/list"
	"encoding/json"
	"fmt"
	"go/parser"
	"go/token"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/slicelab/slicelab/internal/testenv"
)

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // pools take two
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func wantNear(t *testing.T, what string, said, freed int64) {
	t.Helper()
	if off := said - freed; 50*max(off, -off) > freed {
		t.Errorf("%s: said %d B, and the heap fell by %d", what, said, freed)
	}
}

func measured[T any](t *testing.T, v T) Retained {
	t.Helper()
	r := testenv.Must(Footprint(v))
	if err := r.Check(); err != nil {
		t.Error(err)
	}
	return r
}

func pathOf(t *testing.T, r Retained, path string) Path {
	t.Helper()
	i := slices.IndexFunc(r.Paths, func(p Path) bool { return p.Path == path })
	if i < 0 {
		t.Fatalf("no path %s in %+v", path, r.Paths)
	}
	return r.Paths[i]
}

type vertex struct {
	_        bool
	name     string
	edges    []*vertex
	byName   map[string]*vertex
	byVertex map[*vertex][20]int64
	numbers  []int32
	anything any
	inner    *int32
	call     func() int
	queue    chan []byte
	latest   atomic.Pointer[[]string]
	pair     [2][]byte
}

func randomGraph(seed uint64) any {
	random := rand.New(rand.NewPCG(seed, 1))
	all := make([]*vertex, 1500)
	for i := range all {
		all[i] = new(vertex)
	}
	pick, text := func() *vertex { return all[random.IntN(len(all))] }, func() string { return strings.Repeat("t", 2+random.IntN(1<<random.IntN(13))) }
	for _, v := range all {
		whole := text()
		v.name, v.numbers = whole[random.IntN(len(whole)):], make([]int32, 1+random.IntN(50), 51+random.IntN(200))
		for range random.IntN(1 << random.IntN(8)) {
			v.edges = append(v.edges, pick())
		}
		from := random.IntN(len(v.edges) + 1)
		v.edges = v.edges[from : from+random.IntN(len(v.edges)-from+1)]
		switch captured := []string{text(), text()}; random.IntN(10) {
		case 0:
			v.byName = map[string]*vertex{}
			for i := range random.IntN(1 << random.IntN(11)) {
				v.byName[fmt.Sprint("key number ", i)] = pick()
			}
		case 1:
			v.byVertex = map[*vertex][20]int64{pick(): {}, new(vertex): {}}
		case 2:
			v.anything = []any{
				text(),
				1.5 * float64(from),
				pick(),
				[3]*vertex{},
				struct{ v *vertex }{pick()},
				map[any]any{from: captured},
			}
		case 3:
			v.inner = &(&struct {
				hidden []string
				n      int32
			}{captured, 1}).n
		case 4:
			v.call = func() int { return len(captured) }
		case 5:
			v.queue = make(chan []byte, 4)
			v.queue <- []byte(text())
		case 6:
			v.latest.Store(&captured)
		case 7:
			v.pair[1], v.numbers = []byte(text())[:0], pick().numbers
		}
	}
	return all[:20:20]
}

func times(n int, build func() any) func() any {
	return func() any {
		all := make([]any, n)
		for i := range all {
			all[i] = build()
		}
		return all
	}
}

func TestFootprintIsWhatTheHeapFrees(t *testing.T) {
	source := testenv.Must(os.ReadFile("footprint_test.go"))
	document := []byte(
		"[" + strings.Repeat(
			`{"id":12.5,"name":"somebody","tags":["a","bc",null],"more":{"deep":[1,2,{"x":true}]}},`,
			1000,
		) + "0]",
	)
	for name, build := range map[string]func() any{
		"graph 1": func() any { return randomGraph(1) }, "graph 2": func() any { return randomGraph(2) }, "graph 3": func() any { return randomGraph(3) },
		"go/ast": times(10, func() any {
			return testenv.Must(parser.ParseFile(token.NewFileSet(), "", source, parser.ParseComments))
		}),
		"regexp": times(200, func() any { return regexp.MustCompile(strings.Clone(`^(?P<user>[\pL.]+)@(\w+\.)+(com|org)$|^\d{3,9}`)) }),
		"JSON": times(3, func() any {
			decoded := new(any)
			return testenv.Must(decoded, json.Unmarshal(document, decoded))
		}),
		"library": func() any {
			var both struct {
				table sync.Map
				order list.List
			}
			for i := range 6000 {
				both.table.Store(i, make([]byte, 100))
				both.order.PushBack(time.Unix(int64(i), 0))
			}
			return &both
		},
	} {
		holder := onHeap(new(any))
		*holder = build()
		said := measured(t, *holder).Bytes
		before := liveHeap()
		*holder = nil
		wantNear(t, name, said, before-liveHeap())
	}
}

type (
	job    struct{ payload []byte }
	padded struct {
		_ bool
		_ int32
		_ bool
	}
	service struct {
		users    map[string]string
		pending  []*job
		queue    []*job
		sessions [][]int64
		flags    []padded
		emptied  map[int32][12]int64
	}
)

func leakyService() *service {
	s := &service{users: map[string]string{}, flags: make([]padded, 1<<19), emptied: map[int32][12]int64{}}
	for i := range 40 {
		s.users[fmt.Sprint("secret", i)] = strings.Repeat("secret", 10_000)[6:13]
		s.pending, s.queue = append(s.pending, &job{make([]byte, 48<<10)}), append(s.queue, &job{make([]byte, 48<<10)})
		s.sessions = append(s.sessions, make([]int64, 2, 6144))
	}
	for i := range int32(20_000) {
		s.emptied[i] = [12]int64{}
	}
	clear(s.emptied)
	s.pending, s.queue = s.pending[:0], s.queue[39:]
	return onHeap(s)
}

func TestEachCureFreesWhatIsSaid(t *testing.T) {
	s := leakyService()
	r := measured(t, s)
	cures := []struct {
		loss string
		cure func()
	}{
		{"piece v.users[*]", func() {
			for key, name := range s.users {
				s.users[key] = strings.Clone(name)
			}
		}},
		{"past-len v.pending", func() { clear(s.pending[:cap(s.pending)]) }},
		{"outside v.queue", func() { s.queue = slices.Clone(s.queue) }},
		{"map v.emptied", func() { s.emptied = map[int32][12]int64{} }},
		{"spare v.sessions[*]", func() {
			for i := range s.sessions {
				s.sessions[i] = slices.Clone(s.sessions[i])
			}
		}},
		{"padding v.flags", func() { s.flags, sink = nil, make([][2]int32, len(s.flags)) }},
	}
	defer func() { sink = nil }()
	frees := map[string]int64{}
	for _, l := range r.Losses {
		frees[string(l.Kind)+" "+l.Path] = l.Frees
	}
	for _, c := range cures {
		before := liveHeap()
		c.cure()
		wantNear(t, c.loss, frees[c.loss], before-liveHeap())
	}
	if after := measured(t, s); len(r.Losses) != len(cures) || after.Bytes > r.Bytes/100 {
		t.Errorf("%d B are left after %+v", after.Bytes, r.Losses)
	}
	if users := pathOf(t, r, "v.users[*]"); users.Used != 40*7 || users.Unseen != 40*(65_536-7) {
		t.Errorf("%+v", users)
	}
	if !slices.IsSortedFunc(r.Paths, func(a, b Path) int { return int(b.Unused() - a.Unused()) }) {
		t.Errorf("the most unused bytes are not first: %+v", r.Paths)
	}
}

type (
	link struct {
		next *link
		data []byte
	}
	tree struct{ left, right *tree }
)

func chain(n int) (head *link) {
	for range n {
		head = &link{next: head}
	}
	return head
}

func TestAListOrATreeIsOnePath(t *testing.T) {
	var grow func(depth int) *tree
	grow = func(depth int) *tree {
		if depth == 0 {
			return nil
		}
		return &tree{left: grow(depth - 1), right: grow(depth - 1)}
	}
	r := measured(t, struct {
		list *link
		tree *tree
	}{chain(100_000), grow(10)})
	if list, tree := pathOf(t, r, "v.list"), pathOf(t, r,
		"v.tree"); len(r.Paths) != 3 || list.Blocks != 100_000 || tree.Blocks != 1023 ||
		!list.Repeats {
		t.Errorf("%+v", r.Paths)
	}
}

func TestASharedBlockCountsOnce(t *testing.T) {
	line, hidden := strings.Repeat("x", 4096), make([]byte, 2048)
	r := measured(t, &struct {
		name, mail string
		call       func() int
	}{line[:5], line[10:30], onHeap(func() int { return len(hidden) })})
	mail, name, call := pathOf(t, r, "v.mail"), pathOf(t, r, "v.name"), pathOf(t, r, "v.call")
	if mail.Parts != (Parts{Bytes: 4091, Used: 20, Unseen: 4071}) || mail.Shared != 4096 || name.Elsewhere != 4096 ||
		name.Used != 5 ||
		!slices.Equal(r.Losses[0].With, []string{"v.name"}) ||
		call.Opaque != "closure" ||
		call.Bytes <= 2048 {
		t.Errorf("%+v", r)
	}
}

func TestManyViewsOfOneArrayAreReadOnce(t *testing.T) {
	links := make([]link, 50_000)
	views := make([][]link, 0, 2*len(links))
	for i := range links {
		views = append(views, links[len(links)-1-i:], links[:i])
	}
	links[len(links)/2].data = make([]byte, 1024)
	if data := pathOf(t, measured(t, views), "v[*][*].data"); data.Bytes != 1024 {
		t.Errorf("%+v", data)
	}
}

func TestAFootprintMakesNothingEscape(t *testing.T) {
	for depth := range 100 {
		done := make(chan Retained)
		go func() {
			var unseen, seen []*job
			unseen, seen = append(unseen, nil), append(seen, onHeap(&job{make([]byte, 1024)}))
			local := map[int][]byte{}
			for i := range 1 + depth%2*20 {
				local[i] = make([]byte, 64)
			}
			atDepth(depth*3, func() {
				r := testenv.Must(Footprint(struct {
					jobs  []*job
					table map[int][]byte
				}{seen[:0], local}))
				if cap(seen) != cap(unseen) {
					r = Retained{}
				}
				done <- r
			})
		}()
		if r := <-done; pathOf(t, r, "v.jobs[len:cap]").Stale <= 1024 ||
			pathOf(t, r, "v.table[*]").Blocks != int64(1+depth%2*20) ||
			depth%2 == 1 && pathOf(t, r, "v.table").Bytes < 20*16 {
			t.Fatalf("at depth %d: %+v", depth, r)
		}
	}
}

func TestAFootprintMayRaceWithTheLibrary(t *testing.T) {
	busy := &struct {
		pool  sync.Pool
		table sync.Map
		jobs  chan any
		timer *time.Timer
	}{jobs: make(chan any, 8), timer: time.NewTimer(time.Hour)}
	var worker sync.WaitGroup
	worker.Go(func() {
		for job := range busy.jobs {
			busy.pool.Put(new(bytes.Buffer))
			busy.table.Store(job, busy.pool.Get())
		}
	})
	for i := range 200 {
		busy.jobs <- i % 9
		if r := measured(t, busy); r.Bytes > 1<<17 {
			t.Fatalf("it went astray: %+v", r.Paths)
		}
	}
	close(busy.jobs)
	worker.Wait()
}

func TestSavedFootprintHoldsNoValues(t *testing.T) {
	r, path := measured(t, leakyService()), filepath.Join(t.TempDir(), "heap.json")
	saved := string(testenv.Must(json.Marshal(r)))
	if strings.Contains(saved, "secret") || strings.Contains(saved, "0x") {
		t.Error(saved)
	}
	testenv.WriteFile(t, path, "\uFEFF"+saved+"\r\n")
	if diff := cmp.Diff(r, testenv.Must(ReadFootprint(path))); diff != "" {
		t.Error(diff)
	}
	for text, cause := range map[string]string{
		`{"sites":[]}`: "no paths", saved[:100]: "unexpected end", strings.Replace(saved, `"used":280`, `"used":-1`, 1): "do not add up",
		`{"paths":[{"path":"a","parent":"b"},{"path":"b","parent":"a"}]}`: "does not continue",
	} {
		testenv.WriteFile(t, path, text)
		_, err := ReadFootprint(path)
		testenv.WantError(t, err, cause)
	}
}

func BenchmarkFootprint(b *testing.B) {
	type user struct {
		name   string
		scores []int64
	}
	for _, c := range []struct {
		name  string
		build func(blocks int) any
	}{
		{"list", func(n int) any { return chain(n) }},
		{"users", func(n int) any {
			users := make([]*user, n/3)
			for i := range users {
				users[i] = &user{fmt.Sprintf("user %20d", i), make([]int64, 2, 4)}
			}
			return users
		}},
		{"strings", func(n int) any {
			names := make([]string, n)
			for i := range names {
				names[i] = fmt.Sprintf("user %20d", i)
			}
			return names
		}},
		{"map", func(n int) any {
			users := map[string]*user{}
			for i := range n / 2 {
				users[fmt.Sprintf("user %20d", i)] = new(user)
			}
			return users
		}},
	} {
		for _, blocks := range []int{1e6, 1e7} {
			b.Run(fmt.Sprint(c.name, "/", blocks), func(b *testing.B) {
				v := c.build(blocks)
				b.ReportAllocs()
				for b.Loop() {
					testenv.Must(Footprint(v))
				}
			})
			if c.name == "list" {
				continue // DeepEqual overflows the stack
			}
			b.Run(fmt.Sprint(c.name, "/", blocks, "/DeepEqual"), func(b *testing.B) {
				v, twin := c.build(blocks), c.build(blocks)
				for b.Loop() {
					reflect.DeepEqual(v, twin)
				}
			})
		}
	}
}
