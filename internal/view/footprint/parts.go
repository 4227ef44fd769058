package footprint

import (
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/internal/view/internal/diagram"
	"github.com/slicelab/slicelab/kernelext/inspect"
)

// part is the bytes that are of one kind.
type part struct {
	name, meaning string
	look          doc.Box
	bytes         int64
}

var stale = doc.Box{Fill: "#c9e9dc", Stroke: "#007a59"}

func allParts(p inspect.Parts) []part {
	return []part{
		{"used", "within a len", diagram.Used, p.Used},
		{"spare", "capacity past len", diagram.Spare, p.Spare},
		{"unseen", "in a block, but in no slice", diagram.Unseen, p.Unseen},
		{"stale", "held by pointers outside a len", stale, p.Stale},
		{"padding", "between fields", diagram.Overhead, p.Padding},
		{"rounding", "up to a size class", diagram.Waste, p.Rounding},
	}
}

// partsIn returns the parts that have any bytes.
func partsIn(all inspect.Parts) []part {
	return xslices.Filter(allParts(all), func(p part) bool { return p.bytes != 0 })
}

// exactly gives every part in bytes.
func exactly(all inspect.Parts) string {
	each := xslices.Map(partsIn(all), func(p part) string { return doc.Size(p.bytes) + " " + p.name })
	return doc.Size(all.Bytes) + " (" + strings.Join(each, ", ") + ")"
}
