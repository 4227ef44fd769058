package waste

import (
	"bytes"
	"encoding/base64"
	"html"
	"image/png"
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
	if shown := text.Render(d); strings.Count(shown, "The unused share") != 1 ||
		strings.Count(shown, "on the heap") != 2 {
		t.Error(shown)
	}
}

func TestALargeStillDoesNotRepeatTheTitle(t *testing.T) {
	out := viewtest.Ask(t, Picture(), Request{}).Output()
	_, still, _ := strings.Cut(out.HTML, "image/png;base64,")
	still, _, _ = strings.Cut(still, `"`)
	height := func(file []byte) int { return testenv.Must(png.DecodeConfig(bytes.NewReader(file))).Height }
	if file := testenv.Must(base64.StdEncoding.DecodeString(html.UnescapeString(still))); height(file) >= height(
		out.PNG,
	) {
		t.Errorf("the still is %d px high, and the titled PNG %d", height(file), height(out.PNG))
	}
}

func TestAnElementGivesItsOwnRow(t *testing.T) {
	viewtest.Ask(t, Picture(), Request{Element: viewtest.Type("string"), Lengths: []int64{33}}).
		Says("of a []string").
		HasFacts(`"pointers":true,"sizes":[16]`, `"cap":71`)
}
