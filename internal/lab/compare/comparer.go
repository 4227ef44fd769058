package compare

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/slicelab/slicelab/internal/lab/notebook"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/sim"
)

// comparer compares something saved with the same thing in each fresh run. Its
// methods return the first change that they find, or nil.
type comparer struct {
	then, now sim.Target
	clock     clock
	words     *regexp.Regexp // splits a line into tokens
	aside     int            // how many values differed and were set aside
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
	certain      bool   // more runs than a few would add nothing
}

func (ch *change) String() string {
	lines := []string{fmt.Sprintf("%.200s became %.200s", ch.was, ch.is)}
	if ch.path != "" {
		lines[0] += " at " + ch.path
	}
	if ch.saved != ch.fresh && (ch.saved != ch.was || ch.fresh != ch.is) {
		lines = append(lines, fmt.Sprintf("  saved: %.300s", ch.saved), fmt.Sprintf("  now:   %.300s", ch.fresh))
	}
	return strings.Join(xslices.Map(lines, notebook.Printable), "\n")
}
