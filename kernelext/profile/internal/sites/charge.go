package sites

import (
	"go/types"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/kernelext/profile/internal/heap"
	"github.com/slicelab/slicelab/kernelext/profile/internal/ladder"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sliceindex"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// spot is one instruction of the module that allocates, or that calls a library
// which grows a slice for it. In generic code there is one for each element.
type spot struct {
	spotKey
	file    *sliceindex.File
	write   *sliceindex.Write // nil if its line grows nothing
	blocks  ladder.Blocks
	callers map[*heap.Frame]ladder.Blocks
}

type spotKey struct {
	frame *heap.Frame
	via   report.Via // Append stands for any allocation by the line itself
	elem  types.Type
}

type writeKey struct {
	spotKey
	called *heap.Frame
}

func (s *spot) place() report.Place { return report.Place{File: s.file.Rel, Line: s.frame.Line} }

// charger charges each sample to a line of the module.
type charger struct {
	*matcher
	index  *sliceindex.Index
	spots  []*spot
	byKey  map[spotKey]*spot
	writes map[writeKey]*sliceindex.Write
	vias   map[[3]*heap.Frame]report.Via
	inside bool // some sample has a frame in the module
}

func charge(p *heap.Profile, x *sliceindex.Index) *charger {
	c := &charger{matcher: match(p, x), index: x, byKey: map[spotKey]*spot{},
		writes: map[writeKey]*sliceindex.Write{}, vias: map[[3]*heap.Frame]report.Via{}}
	for _, s := range p.Samples {
		c.add(s)
	}
	return c
}

func (c *charger) add(s heap.Sample) {
	stack := pastIterator(s.Stack)
	i := slices.IndexFunc(stack, c.own)
	if i < 0 {
		return
	}
	c.inside = true
	key := spotKey{frame: stack[i], via: c.via(stack[:i])}
	w := c.write(key, stack[max(i-1, 0)])
	if key.via == "" || w == nil && key.via != report.Append && key.via != report.Slices && !writesToArgument(stack[i-1]) {
		return
	}
	if w != nil {
		key.elem = c.instantiate(w.Elem(), stack[i:])
	}
	at := c.byKey[key]
	if at == nil {
		at = &spot{key, c.files[key.frame.File], w, ladder.Blocks{}, map[*heap.Frame]ladder.Blocks{}}
		c.byKey[key], c.spots = at, append(c.spots, at)
	}
	at.blocks.Add(s.Block, s.Cost)
	if w != nil {
		caller := c.caller(stack[i:])
		if at.callers[caller] == nil {
			at.callers[caller] = ladder.Blocks{}
		}
		at.callers[caller].Add(s.Block, s.Cost)
	}
}

// write returns the call on a frame's line that grows in that way.
func (c *charger) write(at spotKey, called *heap.Frame) *sliceindex.Write {
	key := writeKey{at, called}
	w, ok := c.writes[key]
	if ok || key.via == "" {
		return w
	}
	f := c.files[key.frame.File]
	for _, candidate := range slices.Backward(f.Writes[key.frame.Line]) {
		named := strings.HasSuffix("."+called.Name(), "."+candidate.Callee())
		if candidate.Via == key.via && (named || key.via == report.Append || w == nil && writesToArgument(called)) {
			w = candidate
		}
	}
	if w == nil && (key.via == report.Builder || key.via == report.Buffer) && writesToArgument(called) {
		w = c.index.Unnamed(f, key.frame.Line, key.via)
	}
	c.writes[key] = w
	return w
}

// caller returns the module's nearest frame in another function, or nil.
func (c *charger) caller(stack []*heap.Frame) *heap.Frame {
	for _, f := range stack[1:] {
		if f.Function != stack[0].Function && c.own(f) {
			return f
		}
	}
	return nil
}
