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

func TestAnElementAddsWhatItWastes(t *testing.T) {
	shown := viewtest.Ask(t, Picture(), Request{Element: viewtest.Type("[3]*int")}).
		HasFacts(`"fits":37,"landed":true`, `"fits":23,"waste":16`)
	rows := shown.Doc().Blocks[2].Table.Rows
	for class, want := range map[int]string{2: "–", 4: "8", 27: "16"} { // 16, 32 and 576 B, the last with a header
		if cells := rows[class-1].Cells; cells[len(cells)-1] != want {
			t.Errorf("class %d: %q, want a waste of %s", class, cells, want)
		}
	}
}

func TestSeveralTargetsFollowOneAnother(t *testing.T) {
	viewtest.Ask(t, Picture(), Request{Targets: view.Targets{Go: []string{"1.15", "1.16"}}}).
		Says("The 66 size classes\n", "The 67 size classes (simulated · Go 1.16 amd64)").HasFacts(`[{"source"`)
}
