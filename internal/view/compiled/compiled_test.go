package compiled

import (
	"testing"

	"github.com/slicelab/slicelab/internal/view/compiled/request"
	"github.com/slicelab/slicelab/internal/view/viewtest"
)

func TestALineShowsItsVerdictAndCalls(t *testing.T) {
	viewtest.Ask(t, Picture(), request.Compiled{Source: "s := make([]byte, len(os.Args))\nos.Stdout.Write(s)"}).Says("does not escape", "makeslice")
}
