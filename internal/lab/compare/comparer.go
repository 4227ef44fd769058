package compare

import (
	"fmt"

	"github.com/slicelab/slicelab/internal/lab/notebook"
	"github.com/slicelab/slicelab/sim"
)

// comparer compares something saved with the same thing in each fresh run. Its
// methods return the first change that they find, or nil.
type comparer struct {
	then, now sim.Target
	clock     clock
	aside     int // how many values differed and were set aside
}

// apart returns a comparer whose count is not added to this one's.
func (c *comparer) apart() *comparer {
	other := *c
	other.aside = 0
	return &other
}

const nothing = "(nothing)"

// change is a saved value that the fresh runs did not give.
type change struct {
	was, is      string
	path         string // within a view's data
	saved, fresh string // the lines that hold the values
}

func (ch *change) String() string {
	text := fmt.Sprintf("%.100s became %.100s", notebook.Printable(ch.was), notebook.Printable(ch.is))
	if ch.path != "" {
		text += " at " + notebook.Printable(ch.path)
	}
	if ch.saved != ch.fresh && (ch.saved != ch.was || ch.fresh != ch.is) {
		text += fmt.Sprintf("\n  saved: %.300s\n  now:   %.300s", notebook.Printable(ch.saved), notebook.Printable(ch.fresh))
	}
	return text
}
