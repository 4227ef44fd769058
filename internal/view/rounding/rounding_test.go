package rounding

import (
	"testing"

	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/viewtest"
)

func TestGolden(t *testing.T) {
	viewtest.Ask(t, Picture(), Request{Targets: view.Targets{Go: []string{"1.17"}}, Bytes: 264}).Golden("rounding").
		Says("264 B rounds up to 288 B", "size_to_class8  index 33 holds class 19", "class_to_size   class 19 is 288 B", "go1.17/src/runtime/msize.go").
		HasFacts(`"index":33`, `"usable":288`)
}

func TestHeadersAndPages(t *testing.T) {
	viewtest.Ask(t, Picture(), Request{Bytes: 1024, Pointers: true}).
		Says("rounds up to 1,144 B", "(1,032 − 1,024) / 128", "SizeToSizeClass128", "returns 1,144 B")
	viewtest.Ask(t, Picture(), Request{Targets: view.Targets{Arch: []string{"386", "amd64"}}, Bytes: 1<<32 + 1}).
		Says("524,289 pages", "! Go 1.26 386 is left out: ")
}
