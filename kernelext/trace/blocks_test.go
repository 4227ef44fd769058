package trace

import (
	"slices"
	"testing"

	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/kernelext/inspect"
)

func TestStepsKnowTheirBlocks(t *testing.T) {
	t.Parallel()
	r := testenv.Must(Run(t.Context(), `func grown() []int32 {
	var s []int32
	s = append(s, 1)
	s = append(s, 2)
	return s
}
local, text, modelled := []int64{1}, "text", grown()
piece := strings.Repeat(text, 250)[8:12]
fmt.Println(len(local), piece, modelled)`, Options{NoCures: true, Timeout: 6 * DefaultTimeout}))
	last := r.Steps[len(r.Steps)-1]
	for name, want := range map[string]*inspect.Block{
		"local": {Place: "stack"}, "text": {Place: "static"}, "modelled": nil,
		"piece": {Place: "heap", Bytes: 1024, Class: 32, Offset: 8, Unseen: 1020},
	} {
		h := last.Headers[slices.IndexFunc(last.Headers, func(h inspect.Header) bool { return h.Name == name })]
		got := last.Arrays[slices.IndexFunc(last.Arrays, func(a inspect.Array) bool { return a.Name == h.Array })].Block
		if (got == nil) != (want == nil) || got != nil && *got != *want {
			t.Errorf("%s is in %+v, want %+v", name, got, want)
		}
	}
}

func TestSlicesOfOneBlockAreOneArray(t *testing.T) {
	t.Parallel()
	r := testenv.Must(Run(t.Context(), `key, value, _ := strings.Cut(strings.Repeat("colour=ultramarine", 2), "=")
halves := bytes.Split(bytes.Repeat([]byte("left,right"), 2), []byte(","))
halves[2][0] = 'R'
fmt.Println(key, value, halves)`, Options{NoCures: true, Timeout: 6 * DefaultTimeout}))
	step := r.Steps[slices.IndexFunc(r.Steps, func(s Step) bool { return s.Line == 3 })]
	header := func(name string) inspect.Header {
		return step.Headers[slices.IndexFunc(step.Headers, func(h inspect.Header) bool { return h.Name == name })]
	}
	for first, second := range map[string]string{"key": "value", "halves[0]": "halves[1]"} {
		if a, b := header(first), header(second); a.Array != b.Array || b.Offset != a.Offset+a.Len+1 {
			t.Errorf("%+v and %+v are not one separator apart in one array", a, b)
		}
	}
	last := header("halves[2]")
	for _, cell := range step.Arrays[slices.IndexFunc(step.Arrays, func(a inspect.Array) bool {
		return a.Name == last.Array
	})].Cells {
		if cell.Changed != (cell.Index == last.Offset) || cell.Index == header("halves[0]").Len && cell.Value != "?" {
			t.Errorf("cell %+v", cell)
		}
	}
}
