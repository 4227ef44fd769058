package sites_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/kernelext/profile/internal/heap"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sites"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sliceindex"
	"github.com/slicelab/slicelab/kernelext/profile/report"
	"github.com/slicelab/slicelab/sim"
)

const source = `package main

import ("bytes"; "io"; "strings")

type T struct{ a, b, c, d, e, f *int }

type Stack[E any] struct{ all []E }

func (s *Stack[E]) Push(e E) { s.all = append(s.all, e) }

func emit(w io.Writer) { w.Write(nil) }

var ts []*T

func main() {
	ts = append(ts, &T{})
	names := append([]string(nil), strings.ToUpper("a")+"!")
	names = append(names, names[0]+"?")
	new(Stack[T]).Push(T{})
	var page bytes.Buffer
	emit(&page)
	emit(io.Discard)
	m := map[int]int{}
	m[1] = len(make([]byte, len(names)))
}
`

// A profile is written as lines of "blocks: frames", the innermost frame first. A frame is a library's
// function, or else a line of the source, with the address and the maker of the instruction if it is the first.
func profileOf(f *sliceindex.File, samples string) *heap.Profile {
	p := &heap.Profile{Rate: 1}
	for line := range strings.Lines(samples) {
		blocks, frames, _ := strings.Cut(line, ":")
		var stack []*heap.Frame
		for _, name := range strings.Fields(frames) {
			frame := &heap.Frame{Function: name}
			if n, _ := fmt.Sscan(strings.ReplaceAll(name, "/", " "), &frame.Line, &frame.Address, &frame.Maker); n > 0 {
				frame.File, frame.Function = f.Path, "main."+f.LineAt(frame.Line).Function.Name.Name
			}
			frame.Package, frame.Name = heap.Split(frame.Function)
			stack, p.Frames = append(stack, frame), append(p.Frames, frame)
		}
		for _, block := range strings.Fields(blocks) {
			s := heap.Sample{Stack: stack, Cost: report.Cost{Allocations: 1}}
			testenv.Must(fmt.Sscan(block, &s.Block))
			s.Bytes = s.Block
			p.Samples = append(p.Samples, s)
		}
	}
	return p
}

func TestBlocksGoToTheirSites(t *testing.T) {
	m := testenv.Must(load.Program(t.Context(), load.Config{Dir: t.TempDir()}, []byte(source)))
	const buffer = "bytes.growSlice bytes.(*Buffer).grow bytes.(*Buffer).Write"
	for samples, want := range map[string]string{
		// The element is no part of the growth, whether or not the runtime tells.
		"48: 16/1\n16 32 64: 16/2":               "16 ts append *T 112",
		"48: 16/1/newobject\n48: 16/2/growslice": "16 ts append *T 48",
		"16: 18/1\n32 64 128: 18/2": "18 names append string 224; " +
			"18 names[0] + \"?\" concat byte 16",
		"16: 18/1/concatstring2":                         "18 names[0] + \"?\" concat byte 16",
		"16: 17/2/growslice\n32: 18/2/growslice":         "18 names append string 48",
		"16: strings.Repeat strings.ToUpper 17":          "17 strings.ToUpper(…) call byte 16",
		"48 96: 9/1/growslice 19":                        "9 s.all append T 144",
		"64 128: " + buffer + " 11 21":                   "21 page buffer byte 192",
		"64 128: " + buffer + " 11 22":                   "11 (owner unknown) buffer byte 192",
		"48: 24/1/makeslice\n208: 24/2/mapassign_fast64": "24 make([]byte, len(names)) make byte 48",
	} {
		x := sliceindex.New(m.Files)
		p := profileOf(x[0], samples)
		r := sites.Read(p, x, sim.Target{Go: 26, Arch: "amd64"}, sites.Certain)
		var got []string
		for _, s := range r.Found {
			got = append(got, fmt.Sprint(s.Line, " ", s.Variable, " ", s.Via, " ", s.Elem.Name, " ", s.Bytes))
		}
		var sum report.Cost
		for _, k := range r.Kinds {
			sum = sum.Plus(k.Cost)
		}
		if strings.Join(got, "; ") != want || sum != p.Total() {
			t.Errorf("%q\ngives %q and the kinds %+v", samples, got, r.Kinds)
		}
	}
	t.Run("a saved profile of other lines", func(t *testing.T) {
		x := sliceindex.New(m.Files)
		r := sites.Read(profileOf(x[0], "16 32 64 128: 20/1"), x, m.Target, sites.Assumed)
		if len(r.Found) > 0 || len(r.Notices) != 1 || !slices.Equal(r.Notices[0].Functions, []string{"main"}) {
			t.Errorf("got %+v", r)
		}
	})
}
