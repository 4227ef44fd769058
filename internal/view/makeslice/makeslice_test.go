package makeslice

import (
	"testing"

	"github.com/slicelab/slicelab/internal/view/viewtest"
)

func TestGolden(t *testing.T) {
	viewtest.Ask(t, Picture(), Request{Element: viewtest.Type("int"), Len: 10, Cap: 100}).Golden("make")
}

func TestAPanicIsAResult(t *testing.T) {
	viewtest.Ask(t, Picture(), Request{Element: viewtest.Type("int"), Len: -1}).
		Says("len out of range", "281,474,976,710,656 B").HasFacts(`"maxAlloc":281474976710656`)
}
