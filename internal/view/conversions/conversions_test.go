package conversions

import (
	"testing"

	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/viewtest"
)

func TestTargetsThatAgreeShareARow(t *testing.T) {
	shown := viewtest.Ask(t, Picture(), Request{Targets: view.Targets{Go: []string{"1.21", "1.22"}}, Text: "hello"})
	if rows := shown.Says("the string's own bytes").Doc().Blocks[0].Table.Rows; len(rows) != 9 {
		t.Errorf("%d rows for 8 uses, of which one differs by release", len(rows))
	}
}
