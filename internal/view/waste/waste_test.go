package waste

import (
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/render/text"
	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/viewtest"
)

func TestGolden(t *testing.T) {
	viewtest.Ask(t, Picture(), Request{Sizes: []int64{1, 8, 24}, Lengths: []int64{1, 5, 64, 65}}).
		Golden("waste").Says("The worst is 87.5%").HasFacts(`"worst":{"size":1,"len":1,`)
}

func TestSeveralTargetsShareOneTitle(t *testing.T) {
	d := testenv.Must(view.Each(document)([]Result{{}, {}}, view.Look{}))
	if shown := text.Render(d); strings.Count(shown, "The unused share") != 1 || strings.Count(shown, "on the heap") != 2 {
		t.Error(shown)
	}
}

func TestAnElementGivesItsOwnRow(t *testing.T) {
	viewtest.Ask(t, Picture(), Request{Element: viewtest.Type("string"), Lengths: []int64{33}}).Says("of a []string").HasFacts(`"pointers":true,"sizes":[16]`, `"cap":71`)
}
