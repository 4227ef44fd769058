package makeslice

import (
	"testing"

	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/viewtest"
)

func TestGolden(t *testing.T) {
	viewtest.Ask(t, Picture(), Request{Element: viewtest.Type("int"), Len: 10, Cap: 100}).Golden("make")
}

func TestAPanicIsAResult(t *testing.T) {
	viewtest.Ask(t, Picture(), Request{Element: viewtest.Type("int"), Len: -1}).
		Says("len out of range", "281,474,976,710,656 B").HasFacts(`"maxAlloc":281474976710656`)
}

func TestItFollowsTheRuntime(t *testing.T) {
	viewtest.Ask(t, Picture(), Request{Element: viewtest.Type("int"), Cap: 100}).
		Says("100 × 8 B = 800 B", "SizeToSizeClass8  index 100 holds class 31", "go1.26.0/src/runtime/malloc.go").
		HasFacts(`"entry":{"name":"makeslice"`)
}

func TestATargetWithoutRoomIsLeftOut(t *testing.T) {
	q := Request{Targets: view.Targets{Arch: []string{"386", "arm64"}}, Element: viewtest.Type("[1<<32]byte"), Cap: 1}
	viewtest.Ask(t, Picture(), q).Says("simulated · Go 1.26 arm64", "! Go 1.26 386 is left out: ")
}
