package footprint

import (
	"fmt"
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/live/footprint"
	"github.com/slicelab/slicelab/kernelext/inspect"
)

const lossesShown = 6

func sayLosses(d *doc.Doc, r inspect.Retained) {
	var all doc.Doc
	for _, l := range r.Losses {
		what, cure := explain(l)
		if l.With != nil {
			cure += ", and let go at " + pathList(l.With) + " too"
		}
		all.Alert("%s. To free about %s, %s.", what, doc.ShortSize(l.Frees), cure)
	}
	if len(r.Losses) == 0 {
		d.Say("No cure that slicelab knows would free 1 KiB and 1%% of it.")
	}
	d.AddFirst(all.Blocks, lossesShown, "smaller cure")
}

// explain returns what is lost, and how to get it back.
func explain(l inspect.Loss) (what, cure string) {
	used, bytes := doc.ShortSize(l.Used), doc.ShortSize(l.Bytes)
	switch l.Kind {
	case footprint.Piece:
		return fmt.Sprintf("%s uses %s, cut from blocks of %s in all that stay alive whole", l.Path, used, bytes), copyOf(l)
	case footprint.Roomy:
		what = fmt.Sprintf("%s fills %s of its %s", l.Path, used, bytes)
		if l.Holder == "bytes.Buffer" {
			return what, "drop a Buffer that has grown large: Reset keeps its array"
		}
		return what, "reserve less, or keep a copy made with slices.Clone (slices.Clip frees nothing)"
	case footprint.PastLen:
		return fmt.Sprintf("%s has pointers past its len, which still hold %s", l.Path, bytes), "clear the tail when you shorten it: clear(s[len(s):cap(s)])"
	case footprint.Outside:
		what = fmt.Sprintf("%s is part of a block whose other pointers still hold %s", l.Path, bytes)
		if strings.HasPrefix(l.Type, "*") {
			return what, copyOf(l)
		}
		return what, "clear the elements that you cut off, as in clear(q[:n]) before q = q[n:], or " + copyOf(l)
	case footprint.Padded:
		return fmt.Sprintf("%s holds values of type %s, which take %s each and could take %s", l.Path, l.Type, doc.Size(l.Size), doc.Size(l.BestSize)),
			"reorder the fields: " + doc.Cut(strings.Join(l.Fields, ", "), 200)
	}
	return fmt.Sprintf("%s has entries of %s in tables of %s, since a map never shrinks", l.Path, used, bytes), "copy the entries into a new map"
}

func copyOf(l inspect.Loss) string {
	switch {
	case strings.HasPrefix(l.Type, "*"):
		return "point at a copy of the value"
	case l.Text:
		return "clone the piece with strings.Clone"
	}
	return "clone the piece with slices.Clone"
}
