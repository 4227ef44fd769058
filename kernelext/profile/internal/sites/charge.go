package sites

import (
	"fmt"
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
	Blocks ladder.Blocks
	inUse  report.Cost
}

func (u usage) count(s heap.Sample) usage {
	return usage{u.Blocks.Add(s.Block, s.Cost), u.inUse.Plus(s.InUse)}
}

func (u usage) join(other usage) usage {
	return usage{u.Blocks.Join(other.Blocks), u.inUse.Plus(other.inUse)}
}

// spot is one instruction of the module that allocates, or that calls a library
// which allocates slices or strings. In generic code there is one for each element.
type spot struct {
	usage
	frame   *heap.Frame
	called  *heap.Frame // in the library; nil if the line allocates itself
	via     report.Via  // how the library allocates
	op      *sliceindex.Op
	elem    types.Type // what the line's type parameter stands for, or nil
	callers map[*heap.Frame]usage
}

type spotKey struct {
	frame *heap.Frame
	via   report.Via
	op    *sliceindex.Op
	elem  string
}

// charger charges each sample to the module's nearest line on its stack.
type charger struct {
	*matcher
	spots     []*spot
	byKey     map[spotKey]*spot
	vias      map[[3]*heap.Frame]report.Via
	atNoSite  map[report.Via]usage
	hasMakers bool // see [heap.Frame.Maker]
	inside    bool // some sample has a line of the module
}

func charge(p *heap.Profile, x *sliceindex.Index) *charger {
	c := &charger{matcher: match(p, x), byKey: map[spotKey]*spot{}, vias: map[[3]*heap.Frame]report.Via{},
		atNoSite: map[report.Via]usage{}}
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
	found, key := spot{frame: stack[i], via: via}, spotKey{frame: stack[i], via: via}
	if generic := c.files[found.frame.File].GenericElem(found.frame.Line); generic != nil {
		found.elem = c.instantiate(generic, stack[i:])
		key.elem = fmt.Sprint(found.elem)
	}
	if i > 0 {
		key.op = c.libraryOp(stack[i-1:], via)
		found.called, found.op = stack[i-1], key.op
	}
	at := c.byKey[key]
	if at == nil {
		at, found.callers = new(spot), map[*heap.Frame]usage{}
		*at, c.byKey[key], c.spots = found, at, append(c.spots, at)
	}
	caller := c.caller(stack[i:])
	at.usage, at.callers[caller] = at.count(s), at.callers[caller].count(s)
}

// libraryOp returns the op behind a block from a library. The stack starts with the function that the module called.
func (c *charger) libraryOp(stack []*heap.Frame, via report.Via) *sliceindex.Op {
	if write := c.opAt(stack, via); write != nil && (via.IsWriter() || isNamed(stack[0], write.Callee())) {
		return write
	}
	call := c.opAt(stack, report.Call)
	switch {
	case call == nil:
		return c.files[stack[1].File].Unwritten(stack[1].Line, report.Call)
	case !via.IsWriter() || !call.UsesWriter():
		return call
	}
	// A Buffer grows behind an io.Writer. Its owner is the nearest caller that hands one on.
	for ; len(stack) > 1; stack = stack[1:] {
		if owner := c.opAt(stack, via); owner != nil {
			return owner
		}
	}
	return call.Ownerless(via)
}

// opAt returns the call of some kind that the second frame of a stack makes to the first, or nil.
func (c *charger) opAt(stack []*heap.Frame, via report.Via) (likeliest *sliceindex.Op) {
	f := c.files[stack[1].File]
	if f == nil {
		return nil
	}
	for _, op := range f.Ops(stack[1].Line) {
		switch {
		case op.Via != via:
		case isNamed(stack[0], op.Callee()):
			return op
		case f.FuncCalled(op.Expr) == nil || likeliest == nil && via == report.Call: // a function value may be any
			likeliest = op
		}
	}
	return likeliest
}

func isNamed(f *heap.Frame, name string) bool { return strings.HasSuffix("."+f.Name(), "."+name) }

// caller returns the module's nearest frame in another function, or nil.
func (c *charger) caller(stack []*heap.Frame) *heap.Frame {
	for _, f := range stack[1:] {
		if f.Function != stack[0].Function && c.own(f) {
			return f
		}
	}
	return nil
}

// instantiate follows a type parameter up the stack to the call that sets it.
func (c *charger) instantiate(elem types.Type, stack []*heap.Frame) types.Type {
	for i := 1; i < len(stack) && c.own(stack[i]) && !sliceindex.Concrete(elem); i++ {
		if fn := c.files[stack[i-1].File].Function(stack[i-1].Line); fn != nil {
			elem = c.files[stack[i].File].Instantiate(elem, stack[i].Line, fn.Name.Name)
		}
	}
	return elem
}

// Lines is what each line of a module allocates to make a slice or to grow one.
type Lines map[report.Place]report.Cost

// Charge returns that for a profile of slicelab's own run, which may be of patched code.
func Charge(p *heap.Profile, x *sliceindex.Index) Lines {
	c, lines := charge(p, x), Lines{}
	for _, s := range c.spots {
		via := s.via
		if s.called == nil {
			via = madeBy(s.frame.Maker)
		}
		if via.Grows() || via == report.Make || via == report.Moved || !c.hasMakers && s.called == nil {
			lines[c.place(s.frame)] = lines[c.place(s.frame)].Plus(s.Blocks.Total())
		}
	}
	return lines
}

// Sum returns the cost of some lines, each counted once.
func (l Lines) Sum(places []report.Place) (sum report.Cost) {
	for place, cost := range l {
		if slices.Contains(places, place) {
			sum = sum.Plus(cost)
		}
	}
	return sum
}
