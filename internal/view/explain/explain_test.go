package explain

import (
	"slices"
	"testing"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/viewtest"
	"github.com/slicelab/slicelab/sim"
)

func TestGolden(t *testing.T) {
	viewtest.Ask(t, Picture(), Request{Element: viewtest.Type("[16]*int"), Start: view.Start{Len: 16, Cap: 16}, Add: 1}).
		Golden("explain")
}

func TestJSONHoldsWhatThePictureStates(t *testing.T) {
	q := Request{Element: viewtest.Type("byte"), Start: view.Start{Conversion: sim.OfVariable, Text: "hello"}, Add: 4}
	viewtest.Ask(t, Picture(), q).Says("gives len 5, cap 8", "never escapes gets cap 32").
		HasFacts(`"len":5,"cap":8,"array":"heap block"`, `"elsewhere":[{"place":"stack","cap":32}]`)
}

func TestTargetsThatAgreeShareOneAnswer(t *testing.T) {
	q := Request{Targets: on("all"), Element: viewtest.Type("*int"), Start: view.Start{Len: 64, Cap: 64}, Add: 1}
	d := viewtest.Ask(t, Picture(), q).
		Says("cap 128\nsimulated · Go 1.12–1.21 amd64", "those of Go 1.21 amd64", "cap 143 (simulated · Go 1.22–"+sim.Newest.String()).
		Doc()
	if answers := slices.DeleteFunc(d.Blocks, func(b doc.Block) bool { return b.Table == nil }); len(answers) != 2 ||
		len(d.Data) != 2+int(sim.Newest-sim.Oldest) {
		t.Errorf("%d answers, and %d rows of data", len(answers), len(d.Data))
	}
	q.Arch, q.Len, q.Cap = []string{"386", "amd64"}, 1<<31, 1<<31
	viewtest.Ask(t, Picture(), q).Says("are left out: Go 1.12–")
}

func on(release string) view.Targets { return view.Targets{Go: []string{release}} }

func TestItFollowsTheRuntime(t *testing.T) {
	q := Request{
		Targets: on("1.17"),
		Element: viewtest.Type("struct{age byte; name string}"),
		Start:   view.Start{Len: 5, Cap: 5},
		Add:     6,
	}
	viewtest.Ask(t, Picture(), q).
		Says("any other size, which multiplies: 11 × 24 = 264 B", "size_to_class8  index 33 holds class 19", "class 19 is 288 B", "288 B / 24 = cap 12", "go1.17/src/runtime/slice.go").
		HasFacts(`"branch":"other"`, `"index":33`)
	q = Request{Element: viewtest.Type("string"), Start: view.Start{Len: 32, Cap: 32}, Add: 1}
	viewtest.Ask(t, Picture(), q).
		Says("nextslicecap", "64 << 4 = 1,024 B", "SizeToSizeClass128", "call this table size_to_class128", "1,144 B >> 4 = cap 71")
	q = Request{Element: viewtest.Type("int"), Start: view.Start{Len: 2, Cap: 2, Place: sim.Returned}, Add: 1}
	viewtest.Ask(t, Picture(), q).Says("growsliceBuf", "class 3 is 24 B")
}

func TestWriters(t *testing.T) {
	q := Request{
		Targets: on("1.18"),
		Element: viewtest.Type("byte"),
		Start:   view.Start{Len: 64, Cap: 64},
		Writer:  view.Writer{Via: []string{"buffer"}},
		Add:     1,
	}
	viewtest.Ask(t, Picture(), q).
		Says("Write 1 byte to a bytes.Buffer of len 64, cap 64: cap 129", "15 B past cap", "makeslice")
	q.Go = []string{"1.19"}
	viewtest.Ask(t, Picture(), q).Says("cap 64: cap 128", "a Buffer doubles", "(*Buffer).grow")
	q.Go, q.Via, q.Add, q.Grow = []string{"1.22", "1.23"}, []string{"builder"}, 0, 100
	viewtest.Ask(t, Picture(), q).
		Says("Grow(100) on a strings.Builder of len 64, cap 64: cap 228", "cap 64: cap 240").
		HasFacts(`"grow":true`)
}
