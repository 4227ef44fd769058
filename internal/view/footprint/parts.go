package footprint

import (
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/internal/view/internal/diagram"
	"github.com/slicelab/slicelab/kernelext/inspect"
)

// part is one thing that a byte can be.
type part struct {
	name, meaning string
	look          doc.Box
	in            func(*inspect.Parts) *int64
}

var stale = doc.Box{Fill: "#c9e9dc", Stroke: "#007a59"}

var parts = []part{
	{"used", "within a len", diagram.Used, func(p *inspect.Parts) *int64 { return &p.Used }},
	{"spare", "capacity past len", diagram.Spare, func(p *inspect.Parts) *int64 { return &p.Spare }},
	{"unseen", "in a block, but in no slice", diagram.Unseen, func(p *inspect.Parts) *int64 { return &p.Unseen }},
	{"stale", "held by pointers outside a len", stale, func(p *inspect.Parts) *int64 { return &p.Stale }},
	{"padding", "between fields", diagram.Overhead, func(p *inspect.Parts) *int64 { return &p.Padding }},
	{"rounding", "up to a size class", diagram.Waste, func(p *inspect.Parts) *int64 { return &p.Rounding }},
}

// partsIn returns the parts that have any bytes.
func partsIn(all inspect.Parts) []part {
	return xslices.Filter(parts, func(p part) bool { return *p.in(&all) != 0 })
}

// exactly gives every part in bytes.
func exactly(all inspect.Parts) string {
	each := xslices.Map(partsIn(all), func(p part) string { return doc.Size(*p.in(&all)) + " " + p.name })
	return doc.Size(all.Bytes) + " (" + strings.Join(each, ", ") + ")"
}
