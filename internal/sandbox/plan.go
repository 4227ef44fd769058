package sandbox

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/slicelab/slicelab/sim"
)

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
	isSharedOnce := len(p.shares) == 1 && m.depthAt(in, p.shares[0].Pos()) <= depth
	if p.rejected || !isSharedOnce || local.Heap && !m.losesClosures(local) {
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
	case *ssa.Call:
		p.appends, p.rejected = append(p.appends, v), p.rejected || !appendsTo(v, variable)
	default:
		if isLiteral(loaded(v)) {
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
				fromEnd := len(use.Call.Args) - slices.Index(use.Call.Args, ssa.Value(load)) // a receiver may come first
				param := callee.fn.Params[len(callee.fn.Params)-fromEnd]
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
