package sites

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/kernelext/profile/internal/heap"
	"github.com/slicelab/slicelab/kernelext/profile/internal/ladder"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sliceindex"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// usage is blocks that were allocated, and how much of them is alive.
type usage struct {
	blocks ladder.Blocks
	inUse  report.Cost
}

func (u usage) count(s heap.Sample) usage {
	return usage{u.blocks.Add(s.Block, s.Cost), u.inUse.Plus(s.InUse)}
}

func (u usage) join(other usage) usage {
	return usage{u.blocks.Join(other.blocks), u.inUse.Plus(other.inUse)}
}

// spot is one instruction of the module that allocates, or that calls a library
// which allocates slices or strings. In generic code there is one for each element.
type spot struct {
	spotKey
	usage
	file    *sliceindex.File
	write   *sliceindex.Write // nil if its line grows nothing
	called  *heap.Frame       // in the library
	callers map[*heap.Frame]usage
	// direct is set if the line allocates itself, or tells a slice or a writer to grow.
	direct bool
	grows  bool // see [charger.markGrowing]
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
	spots     []*spot
	byKey     map[spotKey]*spot
	writes    map[writeKey]*sliceindex.Write
	vias      map[[3]*heap.Frame]report.Via
	atNoSite  map[report.Via]usage
	hasMakers bool // see [heap.Frame.Maker]
	inside    bool // some sample has one
}

func charge(p *heap.Profile, x *sliceindex.Index) *charger {
	c := &charger{matcher: match(p, x), byKey: map[spotKey]*spot{},
		writes: map[writeKey]*sliceindex.Write{}, vias: map[[3]*heap.Frame]report.Via{}, atNoSite: map[report.Via]usage{}}
	c.hasMakers = slices.ContainsFunc(p.Frames, func(f *heap.Frame) bool { return f.Maker != "" })
	for _, s := range p.Samples {
		c.add(s)
	}
	return c
}

func (c *charger) add(s heap.Sample) {
	stack := pastIterator(s.Stack)
	i := slices.IndexFunc(stack, c.own)
	c.inside = c.inside || i >= 0
	via := c.viaOf(stack, i)
	if !via.HasSites() {
		c.atNoSite[via] = c.atNoSite[via].count(s)
		return
	}
	key, called := spotKey{frame: stack[i], via: via}, stack[max(i-1, 0)]
	w := c.write(key, called)
	direct := w != nil || i == 0 || key.via == report.Slices || key.via != report.Call && isNamed(called, "Grow")
	if w != nil {
		key.elem = c.instantiate(w.Elem(), stack[i:])
	} else if i > 0 {
		key.via = report.Call
	} else if generic := c.files[key.frame.File].GenericElem(key.frame.Line); generic != nil {
		key.elem = c.instantiate(generic, stack)
	}
	at := c.byKey[key]
	if at == nil {
		at = &spot{spotKey: key, file: c.files[key.frame.File], write: w, called: called, direct: direct, callers: map[*heap.Frame]usage{}}
		c.byKey[key], c.spots = at, append(c.spots, at)
	}
	caller := c.caller(stack[i:])
	at.usage, at.callers[caller] = at.count(s), at.callers[caller].count(s)
}

// write returns the call on a frame's line that grows in that way.
func (c *charger) write(at spotKey, called *heap.Frame) *sliceindex.Write {
	key := writeKey{at, called}
	w, ok := c.writes[key]
	if ok {
		return w
	}
	f := c.files[key.frame.File]
	for _, candidate := range slices.Backward(f.Writes[key.frame.Line]) {
		if candidate.Via == key.via && (key.via == report.Append || isNamed(called, candidate.Callee())) {
			w = candidate
		}
	}
	if call := callOn(f, key.frame.Line, called); w == nil && call != nil && (key.via == report.Builder || key.via == report.Buffer) {
		w = f.Behind(call.Expr.(*ast.CallExpr), key.via)
	}
	c.writes[key] = w
	return w
}

func isNamed(f *heap.Frame, name string) bool { return strings.HasSuffix("."+f.Name(), "."+name) }

// callOn returns the call on a line that goes to a frame, or nil if there is none.
func callOn(f *sliceindex.File, line int, called *heap.Frame) (likeliest *sliceindex.Making) {
	for _, m := range f.Makings(line) {
		switch {
		case m.Via != report.Call:
		case isNamed(called, m.Callee()):
			return m
		case likeliest == nil || f.FuncCalled(m.Expr) == nil: // a function value may be any
			likeliest = m
		}
	}
	return likeliest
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
