package sandbox

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/slicelab/slicelab/sim"
)

// This file decides which appends and conversions get a stack buffer.

// buffer is the one that an append of an instance has, in the frame that the instance is inlined in.
type buffer struct {
	in   *instance
	site *ssa.Call
}

// placeOf returns where an append grows, given that the result would fit in a buffer.
func (m *machine) placeOf(site *ssa.Call, oldLen int64) sim.Place {
	if !m.target.Buffers(sim.Stack) || !isListed(site) {
		return sim.Heap
	}
	in := m.instanceOf(m.frame)
	variable := located{in, loaded(site.Call.Args[0])}.variable()
	plan := m.planFor(variable)
	if plan.readsCap && slices.Contains(plan.appends, site) {
		return sim.Returned
	}
	mayUseBuffer := func(call *ssa.Call) bool {
		if !isListed(call) || slices.Contains(plan.appends, call) {
			return isListed(call)
		}
		return m.staysLocal(in, call, variable.Value)
	}
	// Of the appends to one variable, only the first in the source has a buffer.
	isEarlier := func(use ssa.Instruction) bool {
		call, _ := use.(*ssa.Call)
		return isCallOf(use, "append") && use.Pos() < site.Pos() && isVariable(loaded(call.Call.Args[0]), variable) && mayUseBuffer(call)
	}
	if oldLen > 0 || !mayUseBuffer(site) || slices.ContainsFunc(readersOf(variable.Value), isEarlier) {
		return sim.Heap
	}
	for other, called := range variable.in.calls { // a closure may be inlined more than once
		if in.inlined && called.fn == in.fn && other.Pos() < m.frame.site.Pos() {
			return sim.Heap
		}
	}
	if i := slices.Index(m.onTemporary, site.Pos()); i > 0 || i == 0 && (in.inlined || len(m.onTemporary) > 1) {
		if (i > 0) != m.otherwise(Doubt{Kind: Temporary, which: i}) {
			return sim.Heap
		}
	}
	f := m.stackFrame()
	if slices.Contains(f.usedBuffers, buffer{variable.in, site}) {
		return sim.Heap
	}
	f.usedBuffers = append(f.usedBuffers, buffer{variable.in, site})
	return sim.Stack
}

// stackFrame returns the running call, or the one that it is inlined in.
func (m *machine) stackFrame() *frame {
	f := m.frame
	for m.instanceOf(f).inlined {
		f = f.caller
	}
	return f
}

// isListed reports whether an append lists its elements, and does not spread a slice.
func isListed(call *ssa.Call) bool {
	added, ok := call.Call.Args[1].(*ssa.Slice)
	return ok && isAlloc(added.X, "varargs")
}

// usesOf returns the instructions that use a variable's address, in closures too.
func usesOf(variable ssa.Value) (uses []ssa.Instruction) {
	if !isVariable(variable, variable) {
		return nil
	}
	for _, use := range *variable.Referrers() {
		if literal, ok := use.(*ssa.MakeClosure); ok {
			uses = append(uses, usesOf(literal.Fn.(*ssa.Function).FreeVars[slices.Index(literal.Bindings, variable)])...)
		} else {
			uses = append(uses, use)
		}
	}
	return uses
}

// readersOf returns the instructions that use a variable's value.
func readersOf(variable ssa.Value) (readers []ssa.Instruction) {
	for _, use := range usesOf(variable) {
		if loaded(use) != nil {
			readers = append(readers, *use.(ssa.Value).Referrers()...)
		}
	}
	return readers
}

// isVariable reports whether an address is that of the whole of a local variable, which a closure may have captured.
func isVariable(address, variable ssa.Value) bool {
	switch address.(type) {
	case *ssa.Alloc, *ssa.FreeVar:
		return address.Pos() == variable.Pos()
	}
	return false
}

// staysLocal reports whether an append does not escape, and is not one that updates a header in memory.
// That is s = append(s, x), where s cannot be kept in registers.
func (m *machine) staysLocal(in *instance, call *ssa.Call, variable ssa.Value) bool {
	local, isLocal := rootOf(variable).(*ssa.Alloc)
	switch storage := in.storage[call]; {
	case storage == nil: // it is in a closure, or this is
		return m.losesClosures(local)
	case storage.escapes || !m.updates[call.Pos()]:
		return !storage.escapes
	}
	return isLocal && m.fitsRegisters(elemOf(local.Type())) && (!local.Heap || m.losesClosures(local))
}

// losesClosures reports whether only closures take a variable's address, and inlining leaves none of them.
// That is likely if each is only called, or is the body of a loop, and always a doubt.
func (m *machine) losesClosures(variable *ssa.Alloc) bool {
	if !isOnlyAccessed(variable, usesOf(variable)) {
		return false
	}
	isPassedOn := func(use ssa.Instruction) bool {
		literal, ok := use.(*ssa.MakeClosure)
		return ok && slices.ContainsFunc(*literal.Referrers(), func(user ssa.Instruction) bool {
			if store, ok := user.(*ssa.Store); ok {
				return isShared(store.Addr)
			}
			call, isCall := user.(*ssa.Call)
			return !isCall || call.Call.Value != literal && literal.Fn.(*ssa.Function).Synthetic == ""
		})
	}
	return slices.ContainsFunc(*variable.Referrers(), isPassedOn) == m.otherwise(Doubt{Kind: Capture, Name: variable.Comment, which: int(variable.Pos())})
}

func (m *machine) fitsRegisters(t types.Type) bool {
	const most = 4 // words, and fields
	s, isStruct := t.Underlying().(*types.Struct)
	return m.elem(t).Size <= most*m.target.WordSize() && (!isStruct || s.NumFields() <= most)
}

// plan is for a slice variable that, from Go 1.26, grows on the stack although it may escape.
// It must be alone in its array until one place shares it, where it moves to the heap.
type plan struct {
	appends  []*ssa.Call
	shares   []ssa.Instruction // loads of the variable
	readsCap bool
	rejected bool
}

// planFor returns the zero plan for a variable that is not treated so.
func (m *machine) planFor(variable located) (p plan) {
	local, isLocal := variable.Value.(*ssa.Alloc)
	if !isLocal || !m.target.Buffers(sim.Returned) {
		return plan{}
	}
	in := variable.in
	depth, weight := m.depthAt(in, local.Pos()), 0
	for _, use := range usesOf(local) {
		if store, ok := use.(*ssa.Store); ok && isVariable(store.Addr, local) {
			p.assigned(located{in, store.Val}, local)
			_, isNil := store.Val.(*ssa.Const)
			p.rejected = p.rejected || isNil && m.assignedCall[store.Pos()] // []T(nil) does not count as nil
		} else if loaded(use) == nil {
			return plan{}
		}
	}
	for _, call := range p.appends {
		weight += 1 + m.depthAt(in, call.Pos()) - depth
		if call.Parent() != in.fn && m.otherwise(Doubt{Kind: Capture, Name: local.Comment}) {
			weight++ // its closure is inlined more than once, or in a loop
		}
	}
	for _, use := range usesOf(local) {
		if loaded(use) != nil && !p.rejected && weight >= 2 {
			m.planRead(&p, in, use.(*ssa.UnOp))
		}
	}
	if p.rejected || len(p.shares) != 1 || m.depthAt(in, p.shares[0].Pos()) > depth || local.Heap && !m.losesClosures(local) {
		return plan{}
	}
	return p
}

// assigned takes s = nil, s = []T{…}, s = s[i:j] and s = append(s, …), and rejects the rest.
func (p *plan) assigned(l located, variable ssa.Value) {
	switch v := l.Value.(type) {
	case *ssa.Const:
	case *ssa.Parameter:
		if arg := l.in.outer[v]; arg.in != nil {
			p.assigned(arg, variable)
		}
	case *ssa.Slice:
		p.readsCap = true
		p.rejected = p.rejected || !isLiteral(v.X) && (!isVariable(loaded(v.X), variable) || v.Max != nil)
	case *ssa.Convert: // the runes of a constant are a literal
		_, isConstant := v.X.(*ssa.Const)
		p.readsCap, p.rejected = true, p.rejected || !isConstant || is(elemOf(v.Type()), types.IsUnsigned)
	default:
		if isCallOf(v, "append") && isVariable(loaded(v.(*ssa.Call).Call.Args[0]), variable) {
			p.appends = append(p.appends, v.(*ssa.Call))
		} else if isLiteral(loaded(v)) {
			p.readsCap = true
		} else if loaded(v) != variable { // as "return s" does to a result named s
			p.rejected = true
		}
	}
}

// planRead takes an index, len, cap, range, a call that keeps nothing, and an assignment or a return.
func (m *machine) planRead(p *plan, in *instance, load *ssa.UnOp) {
	isStoredBack := func(v ssa.Value) bool {
		uses := *v.Referrers()
		return len(uses) == 1 && isStoreTo(uses[0], load.X)
	}
	if len(*load.Referrers()) == 0 { // _ = s
		p.shares = append(p.shares, load)
	}
	for _, use := range *load.Referrers() {
		accepted, shares := false, false
		switch use := use.(type) {
		case *ssa.IndexAddr:
			accepted = isOnlyAccessed(use, *use.Referrers())
		case *ssa.Slice:
			accepted = isStoredBack(use)
		case *ssa.Return:
			accepted, shares = !in.inlined, true
		case *ssa.Store:
			accepted, shares = filledBy(use) == nil, use.Addr != load.X
		case *ssa.MapUpdate:
			accepted, shares = use.Value == load, true
		case *ssa.Call:
			callee := in.calls[use]
			switch {
			case isCallOf(use, "len"): // a range loop's has no position
				accepted, shares = true, !use.Pos().IsValid() && m.target.Go >= 27
			case isCallOf(use, "cap"):
				accepted, p.readsCap = true, true
			case isCallOf(use, "append"):
				accepted = use.Call.Args[0] == load && isStoredBack(use)
			case callee == nil:
			case callee.inlined || !m.isUsers(callee.fn.Pos()) && m.otherwise(inliningOf(callee.fn)):
				accepted, shares = true, true // it is assigned to the parameter
			default:
				param := callee.fn.Params[len(callee.fn.Params)-len(use.Call.Args)+slices.Index(use.Call.Args, ssa.Value(load))]
				accepted, p.readsCap = !callee.node(param).leaks, true
			}
		}
		if p.rejected = p.rejected || !accepted; shares {
			p.shares = append(p.shares, load)
		}
	}
}

func isStoreTo(instruction ssa.Instruction, address ssa.Value) bool {
	store, ok := instruction.(*ssa.Store)
	return ok && store.Addr == address
}

// isOnlyAccessed reports whether the uses of an address read or write there, and none keeps it.
func isOnlyAccessed(address ssa.Value, uses []ssa.Instruction) bool {
	return !slices.ContainsFunc(uses, func(use ssa.Instruction) bool {
		if store, ok := use.(*ssa.Store); ok {
			return store.Val == address
		}
		if isPartAddress(use) {
			return !isOnlyAccessed(use.(ssa.Value), *use.(ssa.Value).Referrers())
		}
		return loaded(use) == nil
	})
}

// loadOrMove loads a value. If that shares a slice that has grown in a stack buffer, the slice first moves to the heap.
func (m *machine) loadOrMove(load *ssa.UnOp, p pointer) value {
	v := m.load(p)
	h, _ := v.(header)
	if h.array == nil || h.array.stack == nil || h.array.stack != m.stackFrame() {
		return v
	}
	plan := m.planFor(located{m.instanceOf(m.frame), load.X})
	if plan.shares == nil || plan.shares[0] != load {
		return v
	}
	length := h.len
	if h.len = h.cap; !plan.readsCap {
		grown, _ := m.target.Append(m.elem(h.array.elem), 0, 0, length) // it fits in the buffer, so it cannot fail
		h.len, h.cap = length, grown.Cap
	}
	moved := m.relocate(h, h.array.elem, h.cap)
	moved.len = length
	m.store(p, moved)
	m.record(&Call{Func: Move, from: h.array}, moved)
	return moved
}

// useOf says what the program does with a converted string.
func (m *machine) useOf(conversion *ssa.Convert) sim.Use {
	if _, isConstant := conversion.X.(*ssa.Const); isConstant {
		return sim.Literal
	}
	if !m.frame.code.own {
		return sim.Escapes
	}
	switch storage := m.instanceOf(m.frame).storage[conversion]; {
	case storage.escapes:
		return sim.Escapes
	case storage.written:
		return sim.Written
	}
	return sim.ReadOnly
}
