package sandbox

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// compilersOrder moves each read down to where it is needed. Within a statement, the
// compiler makes the calls first: in f(s[0], g(s)), it reads s[0] after g has returned.
// The order matters if a call comes to pass a read of memory that it could change.
func compilersOrder(instructions []ssa.Instruction) (order []ssa.Instruction, matters bool) {
	var waiting []ssa.Instruction
	var require func(ssa.Instruction, ...*ssa.Value)
	emit := func(instruction ssa.Instruction) {
		require(instruction, instruction.Operands(nil)...)
		order = append(order, instruction)
	}
	require = func(instruction ssa.Instruction, operands ...*ssa.Value) {
		for _, operand := range operands {
			isNeeded := func(w ssa.Instruction) bool {
				return any(w) == *operand || filledBy(w) == *operand && *operand != nil && !isPartAddress(instruction)
			}
			for i := slices.IndexFunc(waiting, isNeeded); i >= 0; i = slices.IndexFunc(waiting, isNeeded) {
				needed := waiting[i]
				waiting = slices.Delete(waiting, i, i+1)
				emit(needed)
			}
		}
	}
	for _, instruction := range instructions {
		if canWait(instruction) {
			waiting = append(waiting, instruction)
			continue
		}
		if store, ok := instruction.(*ssa.Store); ok { // the right side comes first
			require(store, &store.Val)
		}
		if call, ok := instruction.(*ssa.Call); ok && isCallOf(call, "append") && isListed(call) { // as do its elements
			require(call, &call.Call.Args[1])
		}
		if _, isValue := instruction.(ssa.Value); !isValue || isCallOf(instruction, stepName) {
			order, waiting = append(order, waiting...), nil
		}
		emit(instruction)
		if call, ok := instruction.(*ssa.Call); ok && !isCallOf(call, "len", "cap") {
			matters = matters || slices.ContainsFunc(waiting, readsSharedMemory)
		}
	}
	return order, matters
}

func canWait(instruction ssa.Instruction) bool {
	switch instruction := instruction.(type) {
	case *ssa.UnOp, *ssa.BinOp, *ssa.Field, *ssa.FieldAddr, *ssa.Index, *ssa.IndexAddr, *ssa.Lookup,
		*ssa.MakeInterface, *ssa.ChangeInterface, *ssa.ChangeType:
		return true
	case *ssa.Convert:
		return is(instruction.Type(), types.IsConstType)
	case *ssa.Slice:
		return isLiteral(instruction.X)
	}
	return filledBy(instruction) != nil
}

// filledBy returns the literal that an instruction stores an element of, or nil.
func filledBy(instruction ssa.Instruction) ssa.Value {
	if store, ok := instruction.(*ssa.Store); ok && isLiteral(rootOf(store.Addr)) {
		return rootOf(store.Addr)
	}
	return nil
}

func isPartAddress(instruction ssa.Instruction) bool {
	v, _ := instruction.(ssa.Value)
	return rootOf(v) != v
}

func readsSharedMemory(instruction ssa.Instruction) bool {
	_, isLookup := instruction.(*ssa.Lookup)
	return isLookup || loaded(instruction) != nil && isShared(loaded(instruction))
}

// isShared reports whether another function could reach an address.
func isShared(address ssa.Value) bool {
	local, isLocal := rootOf(address).(*ssa.Alloc)
	return !isLocal || local.Heap
}
