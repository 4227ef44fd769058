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
	if !m.target.Buffers(sim.Stack) || !isListed(site) || !m.frame.code.own {
		return sim.Heap
	}
	f, in := m.frame, m.instanceOf(m.frame)
	variable := loaded(site.Call.Args[0])
	plan := m.planFor(in, variable)
	if plan.readsCap && slices.Contains(plan.appends, site) {
		return sim.Returned
	}
	mayUseBuffer := func(call *ssa.Call) bool {
		return isListed(call) && (slices.Contains(plan.appends, call) || m.staysLocal(in, call))
	}
	// Of the appends to one variable, only the first in the source has a buffer.
	isEarlier := func(call *ssa.Call) bool { return call.Pos() < site.Pos() && mayUseBuffer(call) }
	if oldLen > 0 || !mayUseBuffer(site) || slices.ContainsFunc(appendsTo(variable), isEarlier) {
		return sim.Heap
	}
	for m.instanceOf(f).inlined && f.caller != nil {
		f = f.caller
	}
	if f.usedBuffers[buffer{in, site}] {
		return sim.Heap
	}
	if f.usedBuffers == nil {
		f.usedBuffers = map[buffer]bool{}
	}
	f.usedBuffers[buffer{in, site}] = true
	return sim.Stack
}

// isListed reports whether an append lists its elements, and does not spread a slice.
func isListed(call *ssa.Call) bool {
	added, ok := call.Call.Args[1].(*ssa.Slice)
	return ok && isAlloc(added.X, "varargs")
}

// appendsTo returns the appends whose first argument is a whole variable.
func appendsTo(variable ssa.Value) (appends []*ssa.Call) {
	if variable == nil || variable != rootOf(variable) || variable.Referrers() == nil {
		return nil
	}
	for _, use := range *variable.Referrers() {
		if loaded(use) == nil {
			continue
		}
		for _, user := range *use.(ssa.Value).Referrers() {
			if isCallOf(user, "append") && user.(*ssa.Call).Call.Args[0] == use.(ssa.Value) {
				appends = append(appends, user.(*ssa.Call))
			}
		}
	}
	return appends
}

// staysLocal reports whether an append does not escape, and is not one that updates a header in memory.
// That is s = append(s, x), where s cannot be kept in registers.
func (m *machine) staysLocal(in *instance, call *ssa.Call) bool {
	storage, variable := in.storage[call], rootOf(loaded(call.Call.Args[0]))
	isUpdate := slices.ContainsFunc(*call.Referrers(), func(use ssa.Instruction) bool {
		store, ok := use.(*ssa.Store)
		return ok && rootOf(store.Addr) == variable
	})
	local, isLocal := located{in, variable}.variable().Value.(*ssa.Alloc)
	switch {
	case storage.toHeap:
		return false
	case isUpdate && isLocal && isOnlyCaptured(local): // inlining may leave no closure
		return in.inlined != m.otherwise(Capture, local.Comment)
	case isUpdate:
		return !storage.escapes && isLocal && !local.Heap && m.fitsRegisters(elemOf(local.Type()))
	}
	return !storage.escapes
}

// isOnlyCaptured reports whether closures use a variable, and nothing else takes its address.
func isOnlyCaptured(variable *ssa.Alloc) (captured bool) {
	for _, use := range *variable.Referrers() {
		switch use := use.(type) {
		case *ssa.MakeClosure:
			captured = true
		case *ssa.UnOp, *ssa.FieldAddr:
		case *ssa.Store:
			if use.Val == variable {
				return false
			}
		default:
			return false
		}
	}
	return captured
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
func (m *machine) planFor(in *instance, address ssa.Value) (p plan) {
	variable, isLocal := address.(*ssa.Alloc)
	if !isLocal || !m.target.Buffers(sim.Returned) {
		return plan{}
	}
	depth, weight := m.depthAt(in, variable.Pos()), 0
	for _, use := range *variable.Referrers() {
		if store, ok := use.(*ssa.Store); ok && store.Addr == variable {
			p.assigned(located{in, store.Val}, variable)
			_, isNil := store.Val.(*ssa.Const)
			p.rejected = p.rejected || isNil && m.assignedCall[store.Pos()] // []T(nil) does not count as nil
		} else if loaded(use) == nil {
			return plan{}
		}
	}
	for _, call := range p.appends {
		weight += 1 + m.depthAt(in, call.Pos()) - depth
	}
	if p.rejected || weight < 2 {
		return plan{}
	}
	for _, use := range *variable.Referrers() {
		if loaded(use) != nil {
			m.planRead(&p, in, use.(*ssa.UnOp))
		}
	}
	if p.rejected || len(p.shares) != 1 || m.depthAt(in, p.shares[0].Pos()) > depth {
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
		p.rejected = p.rejected || !isLiteral(v.X) && (loaded(v.X) != variable || v.Max != nil)
	case *ssa.Convert: // the runes of a constant are a literal
		_, isConstant := v.X.(*ssa.Const)
		p.readsCap, p.rejected = true, p.rejected || !isConstant || is(elemOf(v.Type()), types.IsUnsigned)
	default:
		if isCallOf(v, "append") && loaded(v.(*ssa.Call).Call.Args[0]) == variable {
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
			accepted = isOnlyAccessed(use)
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
			case callee.inlined || !m.isUsers(callee.fn.Pos()) && m.inlines(callee.fn):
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

// isOnlyAccessed reports whether an element is read or written, and its address is not kept.
func isOnlyAccessed(element ssa.Value) bool {
	return !slices.ContainsFunc(*element.Referrers(), func(use ssa.Instruction) bool {
		if isPartAddress(use) {
			return !isOnlyAccessed(use.(ssa.Value))
		}
		return loaded(use) == nil && !isStoreTo(use, element)
	})
}

// loadOrMove loads a value. If that shares a slice that has grown in a stack buffer, the slice first moves to the heap.
func (m *machine) loadOrMove(load *ssa.UnOp, p pointer) value {
	v := m.load(p)
	h, _ := v.(header)
	if h.array == nil || h.array.stack != m.frame {
		return v
	}
	plan := m.planFor(m.instanceOf(m.frame), load.X)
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
