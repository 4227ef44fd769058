package footprint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/live/footprint"
	"github.com/slicelab/slicelab/kernelext/inspect"
)

const lossesShown = 6

func sayLosses(d *doc.Doc, r inspect.Retained) {
	var smaller doc.Doc
	for i, l := range r.Losses {
		if i < lossesShown {
			sayLoss(d, l)
		} else {
			sayLoss(&smaller, l)
		}
	}
	d.AddFold(doc.Count(len(r.Losses)-lossesShown, "smaller saving"), smaller.Blocks...)
	if len(r.Losses) == 0 && !slices.ContainsFunc(r.Paths, func(p inspect.Path) bool { return p.Uncounted }) {
		d.Say("slicelab knows no change to your own code that would free 1 KiB and 1%% of it.")
	}
}

func sayLoss(d *doc.Doc, l inspect.Loss) {
	if l.Holders == nil {
		path, what, change := explain(l)
		if l.With != nil { // an older file names the other paths, and no more
			change += ", and let go at " + doc.List(l.With) + " too"
		}
		d.Alert("%s %s. To free about %s, %s.", path, what, doc.ShortSize(l.Frees), change)
		return
	}
	d.Alert("%s hold the same blocks, of %s in all, and use %s of them. To free about %s, make every change below.",
		doc.Count(len(l.Holders), "path"), doc.ShortSize(l.Bytes), doc.ShortSize(l.Used), doc.ShortSize(l.Frees))
	t := d.Table("held by", "uses", "change")
	for _, holder := range l.Holders {
		path, _, change := explain(holder)
		t.AddRow(path, doc.ShortSize(holder.Used), change)
	}
}

// explain returns where memory is lost, how, and the change that gets it back.
func explain(l inspect.Loss) (path, what, change string) {
	used, bytes := doc.ShortSize(l.Used), doc.ShortSize(l.Bytes)
	if l.Holder == "bytes.Buffer" {
		return strings.TrimSuffix(l.Path, ".buf"),
			fmt.Sprintf("has %s unread, in %s that Reset would keep", used, bytes),
			"replace the Buffer b with bytes.NewBuffer(bytes.Clone(b.Bytes()))"
	}
	change = "clone the piece with slices.Clone"
	isPointer := strings.HasPrefix(l.Type, "*")
	if isPointer {
		change = "point at a copy of the value"
	} else if l.Text {
		change = "clone the piece with strings.Clone"
	}
	switch l.Kind {
	case footprint.Piece:
		what = fmt.Sprintf("uses %s, cut from blocks of %s in all that stay alive whole", used, bytes)
	case footprint.Roomy:
		what = fmt.Sprintf("fills %s of its %s", used, bytes)
		change = "reserve less, or keep a copy made with slices.Clone (slices.Clip frees nothing)"
	case footprint.PastLen:
		what = "has pointers past its len, which still hold " + bytes
		change = "clear the tail when you shorten it: clear(s[len(s):cap(s)])"
	case footprint.Outside:
		if what = "is part of a block whose other pointers still hold " + bytes; !isPointer {
			change = "clear the elements that you cut off, as in clear(q[:n]) before q = q[n:], or " + change
		}
	case footprint.Padded:
		what = doc.Sprintf("holds values of type %s, which take %d B each and could take %d B",
			l.Type, l.Size, l.BestSize)
		change = "reorder the fields: " + doc.Cut(strings.Join(l.Fields, ", "), 200)
	default:
		what = fmt.Sprintf("has entries of %s in tables of %s, since a map never shrinks", used, bytes)
		change = "move the entries to a new map with maps.Copy (maps.Clone frees nothing)"
	}
	return l.Path, what, change
}
