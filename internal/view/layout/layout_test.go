package layout

import (
	"testing"

	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/viewtest"
)

func TestGolden(t *testing.T) {
	viewtest.Ask(t, Picture(), Request{Element: viewtest.Type("struct{age byte; name string}")}).
		Golden("layout").Says("7 B of padding and 1 pointer word").HasFacts(`"padding":7,"pointerWords":1`)
}

func TestFieldsAreSpelledAsPeopleWriteThem(t *testing.T) {
	viewtest.Ask(t, Picture(), Request{Element: viewtest.Type("struct { a []uint8; b [2]uint8 }")}).
		Says("struct { a []byte; b [2]byte }")
}

func TestASizeAloneIsRefused(t *testing.T) {
	_, err := viewtest.Try(t, Picture(), Request{Element: view.Element{From: view.FromSize, Size: 8}})
	testenv.WantError(t, err, "needs a type")
}
