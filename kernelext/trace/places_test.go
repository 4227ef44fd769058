package trace_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/query"
	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/kernelext/trace"
)

func framesOf(doc view.Doc) []view.Frame {
	return doc.Blocks[slices.IndexFunc(doc.Blocks, func(b view.Block) bool { return b.Stepper != nil })].Stepper.Frames
}

// titles returns the labels that head an array or the gap that one left, from the top.
func titles(s *view.Scene) []view.Label {
	all := slices.DeleteFunc(slices.Clone(s.Labels), func(l view.Label) bool { return l.Centred || !strings.HasPrefix(l.Text, "array ") })
	slices.SortFunc(all, func(a, b view.Label) int { return a.Y - b.Y })
	return all
}

func checkArraysKeepTheirPlaces(t *testing.T, doc view.Doc) {
	places := map[string][2]int{}
	for i, f := range framesOf(doc) {
		for _, title := range titles(f.Scene) {
			name, at := strings.Fields(title.Text)[1], [2]int{title.X, title.Y}
			if was, seen := places[name]; seen && was != at {
				t.Errorf("step %d: array %s moved from %v to %v", i+1, name, was, at)
			}
			places[name] = at
			if slices.ContainsFunc(f.Scene.Boxes, func(b view.Box) bool { return b.Y < title.Y && title.Y-title.Size < b.Y+b.H }) {
				t.Errorf("step %d: %q is in the rows of another array", i+1, title.Text)
			}
		}
	}
}

func TestALaterArrayTakesThePlaceOfOneThatIsGone(t *testing.T) {
	r := run(t, "s := []int64{1}\ns = append(s, 2)\nfmt.Println(s)\ns = append(s, 3)\nfmt.Println(s)", trace.Options{})
	var got []string
	for _, f := range framesOf(testenv.Must(view.Of(r, query.Look{})))[:5] {
		var texts []string
		for _, title := range titles(f.Scene) {
			texts = append(texts, strings.TrimPrefix(title.Text, "array "))
		}
		got = append(got, strings.Join(texts, ", "))
	}
	if want := []string{"A", "A, B", "A was here, B", "C, B", "C"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
