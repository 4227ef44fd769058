package sites

import (
	"go/types"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/kernelext/profile/internal/heap"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sliceindex"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// spot is one instruction of the module that allocates, or that calls a library
// which allocates slices or strings. In generic code there is one for each element.
type spot struct {
	origin
	usage
	*sliceindex.Line
	called  *heap.Frame // in the library; nil if the line allocates itself
	elem    types.Type  // what the line's type parameter stands for, or nil
	callers byLine
}

// origin is what tells spots apart.
type origin struct {
	frame    *heap.Frame
	via      report.Via // how the library allocates
	op       *sliceindex.Op
	elemName string
}

// charger charges each sample to the module's nearest line on its stack.
type charger struct {
	lines     matched
	spots     []*spot
	byOrigin  map[origin]*spot
	atNoSite  usageBy[report.Via]
	hasMakers bool // see [heap.Frame.Maker]
}

func charge(p *heap.Profile, x sliceindex.Index) *charger {
	c := &charger{lines: match(p, x), byOrigin: map[origin]*spot{}, atNoSite: usageBy[report.Via]{}}
	c.hasMakers = slices.ContainsFunc(p.Frames, func(f *heap.Frame) bool { return f.Maker != "" })
	for _, s := range p.Samples {
		c.add(s)
	}
	return c
}

func (c *charger) add(s heap.Sample) {
	stack := pastIterator(s.Stack)
	i := slices.IndexFunc(stack, c.lines.has)
	via := c.viaOf(stack, i)
	if !via.HasSites() {
		c.atNoSite.count(via, s)
		return
	}
	found := spot{origin: origin{frame: stack[i], via: via}, Line: c.lines[stack[i]]}
	if generic := found.GenericElem(); generic != nil {
		found.elem = c.instantiate(generic, stack[i:])
		found.elemName = found.elem.String()
	}
	if i > 0 {
		found.called, found.op = stack[i-1], c.libraryOp(stack[i-1:], via)
	}
	at := c.byOrigin[found.origin]
	if at == nil {
		at = new(found)
		at.callers, c.byOrigin[at.origin], c.spots = byLine{}, at, append(c.spots, at)
	}
	at.usage = at.count(s)
	if caller := c.caller(stack[i:]); caller != nil {
		at.callers.count(caller, s)
	}
}

// libraryOp returns the op behind a block from a library. The stack starts with the function that the module called.
func (c *charger) libraryOp(stack []*heap.Frame, via report.Via) *sliceindex.Op {
	if write := c.opAt(stack, via); write != nil && (via.IsWriter() || isNamed(stack[0], write.Callee())) {
		return write
	}
	call := c.opAt(stack, report.Call)
	switch {
	case call == nil:
		return c.lines[stack[1]].Unwritten(report.Call)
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
	line := c.lines[stack[1]]
	if line == nil {
		return nil
	}
	for _, op := range line.Ops() {
		switch {
		case op.Via != via:
		case isNamed(stack[0], op.Callee()):
			return op
		case line.FuncCalled(op.Expr) == nil || likeliest == nil && via == report.Call: // a function value may be any
			likeliest = op
		}
	}
	return likeliest
}

func isNamed(f *heap.Frame, name string) bool { return strings.HasSuffix("."+f.Name, "."+name) }

// caller returns the module's nearest line in another function, or nil.
func (c *charger) caller(stack []*heap.Frame) *sliceindex.Line {
	for _, f := range stack[1:] {
		if f.Function != stack[0].Function && c.lines.has(f) {
			return c.lines[f]
		}
	}
	return nil
}

// instantiate follows a type parameter up the stack to the call that sets it.
func (c *charger) instantiate(elem types.Type, stack []*heap.Frame) types.Type {
	for i := 1; i < len(stack) && c.lines.has(stack[i]) && !sliceindex.Concrete(elem); i++ {
		if fn := c.lines[stack[i-1]].Function; fn != nil {
			elem = c.lines[stack[i]].Instantiate(elem, fn.Name.Name)
		}
	}
	return elem
}

// Lines is what each line of a module allocates to make a slice or to grow one.
type Lines map[report.Place]report.Cost

// Charge returns that for a profile of slicelab's own run, which may be of patched code.
func Charge(p *heap.Profile, x sliceindex.Index) Lines {
	c, lines := charge(p, x), Lines{}
	for _, s := range c.spots {
		via := s.via
		if s.called == nil {
			via = madeBy(s.frame.Maker)
		}
		if via.Grows() || via == report.Make || via == report.Moved || !c.hasMakers && s.called == nil {
			lines[s.Place] = lines[s.Place].Plus(s.Total())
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
