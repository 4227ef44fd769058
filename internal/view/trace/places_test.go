package trace

import (
	"slices"
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/doc"
)

func framesOf(d doc.Doc) []doc.Frame {
	return d.Blocks[slices.IndexFunc(d.Blocks, func(b doc.Block) bool { return b.Stepper != nil })].Stepper.Frames
}

// titles returns the labels that head an array or the gap that one left, from the top.
func titles(s *doc.Scene) []doc.Label {
	all := slices.DeleteFunc(slices.Clone(s.Labels), func(l doc.Label) bool {
		return l.Centred || !strings.HasPrefix(l.Text, "array ")
	})
	slices.SortFunc(all, func(a, b doc.Label) int { return a.Y - b.Y })
	return all
}

func checkArraysKeepTheirPlaces(t *testing.T, d doc.Doc) {
	places := map[string][2]int{}
	for i, f := range framesOf(d) {
		for _, title := range titles(f.Scene) {
			name, at := strings.Fields(title.Text)[1], [2]int{title.X, title.Y}
			if was, seen := places[name]; seen && was != at {
				t.Errorf("step %d: array %s moved from %v to %v", i+1, name, was, at)
			}
			places[name] = at
			if slices.ContainsFunc(f.Scene.Boxes, func(b doc.Box) bool {
				return b.Y < title.Y && title.Y-title.Size < b.Y+b.H
			}) {
				t.Errorf("step %d: %q is in the rows of another array", i+1, title.Text)
			}
		}
	}
}

func TestALaterArrayTakesThePlaceOfOneThatIsGone(t *testing.T) {
	d := ask(t, "s := []int64{1}\ns = append(s, 2)\nfmt.Println(s)\ns = append(s, 3)\nfmt.Println(s)").Doc()
	checkArraysKeepTheirPlaces(t, d)
	var got []string
	for _, f := range framesOf(d)[:5] {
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
