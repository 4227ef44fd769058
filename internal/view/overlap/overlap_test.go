package overlap

import (
	"testing"

	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/internal/view/viewtest"
	"github.com/slicelab/slicelab/kernelext/inspect"
)

func TestLengthsAndCapacitiesAreToldApart(t *testing.T) {
	s := []int32{1, 2, 3, 4}
	viewtest.Ask(t, Picture(), testenv.Must(inspect.Overlaps(inspect.Named("head", s[:2]), inspect.Named("tail", s[2:])))).
		Says("Within their lengths: nothing.", "head[2:4] is tail[0:2], 8 B")
}
