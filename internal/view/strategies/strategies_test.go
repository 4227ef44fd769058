package strategies

import (
	"testing"

	"github.com/slicelab/slicelab/internal/view/viewtest"
)

func TestGolden(t *testing.T) {
	viewtest.Ask(t, Picture(), Request{Element: viewtest.Type("int"), Lengths: []int64{3, 10, 100}}).Golden("strategies")
}
