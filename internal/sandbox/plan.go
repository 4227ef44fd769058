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
	sharedAt *ssa.UnOp // the load of the variable
	readsCap bool
}

// planFor returns the zero plan for a variable that is not treated so.
func (m *machine) planFor(variable located) (p plan) {
	local, isLocal := variable.Value.(*ssa.Alloc)
	if !isLocal || !m.target.Buffers(sim.Returned) {
		return plan{}
	}
	in := variable.in
	var loads []*ssa.UnOp
	for _, use := range usesOf(local) {
		if loaded(use) != nil {
			loads = append(loads, use.(*ssa.UnOp))
			continue
		}
		store, isStore := use.(*ssa.Store)
		if !isStore || !isVariable(store.Addr, local) || !p.allowsValue(located{in, store.Val}, local) {
			return plan{}
		}
		if _, isNil := store.Val.(*ssa.Const); isNil && m.assignedCall[store.Pos()] { // []T(nil) does not count as nil
			return plan{}
		}
	}
	depth, weight := m.depthAt(in, local.Pos()), 0
	for _, call := range p.appends {
		weight += 1 + m.depthAt(in, call.Pos()) - depth
		if call.Parent() != in.fn && m.otherwise(Doubt{Kind: Capture, Name: local.Comment}) {
			weight++ // its closure is inlined more than once, or in a loop
		}
	}
	if weight < 2 {
		return plan{}
	}
	for _, load := range loads {
		if len(*load.Referrers()) == 0 && !p.share(load) { // _ = s
			return plan{}
		}
		for _, use := range *load.Referrers() {
			if !m.allowsRead(&p, in, load, use) {
				return plan{}
			}
		}
	}
	if p.sharedAt == nil || m.depthAt(in, p.sharedAt.Pos()) > depth || local.Heap && !m.losesClosures(local) {
		return plan{}
	}
	return p
}

// share notes a place that shares the variable, and reports whether it is the first.
func (p *plan) share(load *ssa.UnOp) bool {
	isFirst := p.sharedAt == nil
	p.sharedAt = load
	return isFirst
}

// allowsValue takes s = nil, s = []T{…}, s = s[i:j] and s = append(s, …).
func (p *plan) allowsValue(l located, variable ssa.Value) bool {
	switch v := l.Value.(type) {
	case *ssa.Const:
		return true
	case *ssa.Parameter:
		arg, isInlined := l.in.outer[v]
		return !isInlined || p.allowsValue(arg, variable)
	case *ssa.Call:
		p.appends = append(p.appends, v)
		return appendsTo(v, variable)
	}
	if loaded(l.Value) == variable { // as "return s" does to a result named s
		return true
	}
	p.readsCap = true
	switch v := l.Value.(type) {
	case *ssa.Slice:
		return isLiteral(v.X) || isVariable(loaded(v.X), variable) && v.Max == nil
	case *ssa.Convert: // the runes of a constant are a literal
		_, isConstant := v.X.(*ssa.Const)
		return isConstant && !is(elemOf(v.Type()), types.IsUnsigned)
	}
	return isLiteral(loaded(l.Value))
}

// allowsRead takes an index, len, cap, range, a call that keeps nothing, and one assignment or return.
func (m *machine) allowsRead(p *plan, in *instance, load *ssa.UnOp, use ssa.Instruction) bool {
	switch use := use.(type) {
	case *ssa.IndexAddr:
		return isOnlyAccessed(use, *use.Referrers())
	case *ssa.Slice:
		return isOnlyStoredAt(use, load.X)
	case *ssa.Return:
		return !in.inlined && p.share(load)
	case *ssa.Store:
		return filledBy(use) == nil && (use.Addr == load.X || p.share(load))
	case *ssa.MapUpdate:
		return use.Value == load && p.share(load)
	case *ssa.Call:
		switch callee := in.calls[use]; {
		case isCallOf(use, "len"): // a range loop's has no position
			return use.Pos().IsValid() || m.target.Go < 27 || p.share(load)
		case isCallOf(use, "cap"):
			p.readsCap = true
			return true
		case isCallOf(use, "append"):
			return use.Call.Args[0] == load && isOnlyStoredAt(use, load.X)
		case callee == nil:
		case callee.inlined || !m.isUsers(callee.fn.Pos()) && m.otherwise(inliningOf(callee.fn)):
			return p.share(load) // it is assigned to the parameter
		default:
			p.readsCap = true
			fromEnd := len(use.Call.Args) - slices.Index(use.Call.Args, ssa.Value(load)) // a receiver may come first
			return !callee.node(callee.fn.Params[len(callee.fn.Params)-fromEnd]).leaks
		}
	}
	return false
}

func isOnlyStoredAt(v, address ssa.Value) bool {
	uses := *v.Referrers()
	if len(uses) != 1 {
		return false
	}
	store, ok := uses[0].(*ssa.Store)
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
	if plan.sharedAt != load {
		return v
	}
	length := h.len
	h.len = h.cap
	if !plan.readsCap {
		grown, _ := m.target.Append(m.elem(h.array.elem), 0, 0, length) // it fits in the buffer, so it cannot fail
		h.len, h.cap = length, grown.Cap
	}
	moved := m.relocate(h, h.array.elem, h.cap)
	moved.len = length
	m.store(p, moved)
	m.record(&Call{Func: Move, from: h.array}, moved)
	return moved
}
