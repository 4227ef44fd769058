package explain

import (
	"testing"

	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/viewtest"
	"github.com/slicelab/slicelab/sim"
)

func TestGolden(t *testing.T) {
	viewtest.Ask(t, Picture(), Request{Element: viewtest.Type("[16]*int"), Start: view.Start{Len: 16, Cap: 16}, Add: 1}).Golden("explain")
}

func TestJSONHoldsWhatThePictureStates(t *testing.T) {
	q := Request{Element: viewtest.Type("byte"), Start: view.Start{Conversion: sim.OfVariable, Text: "hello"}, Add: 4}
	viewtest.Ask(t, Picture(), q).Says("gives len 5, cap 8", "never escapes gets cap 32").
		HasFacts(`"len":5,"cap":8,"array":"heap block"`, `"elsewhere":[{"place":"stack","cap":32}]`)
}
