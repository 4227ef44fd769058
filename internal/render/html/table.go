package html

import (
	"slices"

	"github.com/slicelab/slicelab/internal/doc"
)

// panel is one side-by-side part of a table.
type panel struct {
	*doc.Table
	Rows  []doc.Row
	Right []bool
}

func panels(t *doc.Table) (all []panel) {
	right := make([]bool, len(t.Head))
	for i := range right {
		right[i] = t.Numeric(i)
	}
	parts := max(t.Panels, 1)
	for rows := range slices.Chunk(t.Rows, max((len(t.Rows)+parts-1)/parts, 1)) {
		all = append(all, panel{t, rows, right})
	}
	return all
}

// sorts reports whether a reader may sort a table: it is not code, and too long to take in at a glance.
func sorts(t *doc.Table) bool { return !t.Code && len(t.Rows) > 4 }
