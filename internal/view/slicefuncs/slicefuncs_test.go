package slicefuncs

import (
	"testing"

	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/internal/view/viewtest"
	"github.com/slicelab/slicelab/kernelext/measure"
)

func TestEachCallHasItsReason(t *testing.T) {
	viewtest.Ask(t, Picture(), testenv.Must(measure.Slices[int32](5, 6, 2))).
		Says("as by append: the old cap is under 256", "for just the length: 20 B", "the same array as s").
		HasFacts(`"doublesBelow":256`)
}
