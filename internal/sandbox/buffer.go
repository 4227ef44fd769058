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
		return isListed(call) && (slices.Contains(plan.appends, call) || m.staysLocal(in, call, variable.Value))
	}
	// Of the appends to one variable, only the first in the source has a buffer.
	isEarlier := func(use ssa.Instruction) bool {
		call, _ := use.(*ssa.Call)
		return appendsTo(use, variable) && use.Pos() < site.Pos() && mayUseBuffer(call)
	}
	if oldLen > 0 || !mayUseBuffer(site) || slices.ContainsFunc(readersOf(variable.Value), isEarlier) {
		return sim.Heap
	}
	f, wanted := m.stackFrame(), buffer{variable.in, site}
	if m.isLaterCopy(variable) || m.sharesTemporary(site) || slices.Contains(f.usedBuffers, wanted) {
		return sim.Heap
	}
	f.usedBuffers = append(f.usedBuffers, wanted)
	return sim.Stack
}

// isLaterCopy reports whether the running closure is also inlined earlier in the function of a variable that it uses.
func (m *machine) isLaterCopy(variable located) bool {
	in := m.frame.instance
	for site, called := range variable.in.calls {
		if in.inlined && called.fn == in.fn && site.Pos() < m.frame.site.Pos() {
			return true
		}
	}
	return false
}

// sharesTemporary reports whether an append such as append(s[:0], x) counts as a later one to the same variable.
func (m *machine) sharesTemporary(site *ssa.Call) bool {
	i := slices.Index(m.onTemporary, site.Pos())
	hasOthers := len(m.onTemporary) > 1 || m.frame.instance.inlined
	return i >= 0 && hasOthers && (i > 0) != m.otherwise(Doubt{Kind: Temporary, which: i})
}

func appendsTo(v any, variable ssa.Value) bool {
	return isCallOf(v, "append") && isVariable(loaded(v.(*ssa.Call).Call.Args[0]), variable)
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
			captured := literal.Fn.(*ssa.Function).FreeVars[slices.Index(literal.Bindings, variable)]
			uses = append(uses, usesOf(captured)...)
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
	doubt := Doubt{Kind: Capture, Name: variable.Comment, which: int(variable.Pos())}
	return slices.ContainsFunc(*variable.Referrers(), isPassedOn) == m.otherwise(doubt)
}

func (m *machine) fitsRegisters(t types.Type) bool {
	const most = 4 // words, and fields
	s, isStruct := t.Underlying().(*types.Struct)
	return m.elem(t).Size <= most*m.target.WordSize() && (!isStruct || s.NumFields() <= most)
}

// useOf says what the program does with a converted string.
func (m *machine) useOf(conversion *ssa.Convert) sim.Use {
	if _, isConstant := conversion.X.(*ssa.Const); isConstant {
		return sim.Literal
	}
	_, isJoined := conversion.X.(*ssa.BinOp)
	hasNoBuffer := isJoined && m.target.Go == 24 && is(elemOf(conversion.Type()), types.IsUnsigned) // []byte(a + b)
	if hasNoBuffer || !m.frame.code.own {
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
