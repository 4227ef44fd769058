package trace

import (
	"testing"

	"github.com/slicelab/slicelab/internal/view/trace/request"
	"github.com/slicelab/slicelab/internal/view/viewtest"
)

func TestGolden(t *testing.T) {
	viewtest.Ask(t, Picture(), request.Trace{Source: "a := []int64{1, 2}\nb := append(a, 3)\nb[0] = 9\nfmt.Println(a, b)"}).Golden("trace")
}
