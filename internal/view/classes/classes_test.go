package classes

import (
	"testing"

	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/viewtest"
)

func TestAnElementAddsWhatFits(t *testing.T) {
	viewtest.Ask(t, Picture(), Request{Element: viewtest.Type("*int")}).
		Says("The 67 size classes, for a []*int", "▸ 143", "malloc header above 512 B").HasFacts(`"headerAbove":512`)
}

func TestSeveralTargetsFollowOneAnother(t *testing.T) {
	viewtest.Ask(t, Picture(), Request{Targets: view.Targets{Go: []string{"1.15", "1.16"}}}).
		Says("The 66 size classes\n", "The 67 size classes (simulated · Go 1.16 amd64)").HasFacts(`[{"source"`)
}
