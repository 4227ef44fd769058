package form

import (
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/sim"
)

// Writer returns the fields of what bytes are added through. Grow has one only if it is in use.
func Writer(w *view.Writer) []Field {
	via := list("via", "via", &w.Via, "append", []string{"append", "buffer", "newbuffer", "builder"}, sim.ParseVia)
	if w.Grow != 0 {
		return []Field{via, Count("grow", "Grow", &w.Grow)}
	}
	return []Field{via}
}
