package sandbox

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// execute runs the present frame from a block to its return.
func (m *machine) execute(b *ssa.BasicBlock) value {
	f, from := m.frame, b
	for {
		current, ready := b, &f.code.blocks[b.Index]
		ops := ready.ops
		if ready.asWritten != nil && m.otherwise(Doubt{Kind: ReadOrder}) {
			ops = ready.asWritten
		}
		m.spend(int64(len(ops)))
		for i := range ops {
			o := &ops[i]
			if o.pos.IsValid() {
				f.pos = o.pos
			}
			x, y := o.operand(f, 0), o.operand(f, 1)
			switch instruction := o.Instruction.(type) {
			case *ssa.Store:
				m.store(x.(pointer), y)
				if m.isWatching() {
					m.afterStore(instruction)
				}
			case *ssa.Jump:
				b = b.Succs[0]
			case *ssa.If:
				b = current.Succs[1]
				if x.(bool) {
					b = current.Succs[0]
				}
			case *ssa.Phi:
				f.registers[o.out] = o.operand(f, slices.Index(current.Preds, from))
			case *ssa.Return:
				m.beforeReturn()
				return f.values(o.in).single()
			case *ssa.MapUpdate:
				m.insert(x.(*table), y, o.operand(f, 2), elemOf(instruction.Map.Type()))
			case *ssa.Panic:
				panic(&crash{x.(boxed), f})
			case *ssa.Defer:
				callee, args := m.prepare(&instruction.Call, o)
				owner := f
				if outer, ok := o.operand(f, len(o.in)-1).(*frame); ok { // from the body of a range over a function
					owner = outer
				}
				owner.deferred = append(owner.deferred, func() { m.call(callee, instruction, args...) })
			case *ssa.RunDefers:
				m.runDeferred()
			default:
				f.registers[o.out] = m.evaluate(o, x, y)
			}
		}
		from = current
	}
}

func (o *op) operand(f *frame, i int) value {
	if i >= len(o.in) {
		return nil
	}
	return f.registers[o.in[i]]
}

// evaluate returns the value of an instruction whose first operands are x and y.
func (m *machine) evaluate(o *op, x, y value) value {
	switch v := o.Instruction.(type) {
	case *ssa.UnOp:
		if v.Op == token.MUL {
			return m.loadOrMove(v, x.(pointer))
		}
		return m.unary(v, x)
	case *ssa.BinOp:
		return m.binary(v.Op, x, y, v.Type())
	case *ssa.Call:
		callee, args := m.prepare(&v.Call, o)
		return m.watch(v, callee, args)
	case *ssa.Alloc:
		return newVariable(elemOf(v.Type()))
	case *ssa.FieldAddr:
		return m.inside(x.(pointer)).pointer(int64(v.Field))
	case *ssa.Field:
		return m.container(x).at(int64(v.Field))
	case *ssa.IndexAddr:
		return m.element(x, y)
	case *ssa.Index:
		return m.element(x, y).peek()
	case *ssa.Slice:
		return m.slice(v, x, m.frame.values(o.in[1:]))
	case *ssa.MakeSlice:
		return m.make(elemOf(v.Type()), x, y)
	case *ssa.MakeMap:
		return &table{entries: map[any]*entry{}, self: newVariable(v.Type())}
	case *ssa.MakeClosure:
		return &closure{v.Fn.(*ssa.Function), m.frame.values(o.in[1:])}
	case *ssa.MakeInterface:
		return boxed{v.X.Type(), x}
	case *ssa.ChangeType, *ssa.ChangeInterface:
		return x
	case *ssa.Convert:
		return m.convert(v, x)
	case *ssa.SliceToArrayPointer:
		return m.asArray(x.(header), elemOf(v.Type()))
	case *ssa.Extract:
		return x.(tuple)[v.Index]
	case *ssa.Range:
		return m.iterate(x)
	case *ssa.Next:
		return x.(iterator)()
	case *ssa.Lookup:
		if e := x.(*table).entries[m.idOf(y)]; e != nil {
			return withOK(m.load(e.cell), true, v.CommaOk)
		}
		return withOK(zero(elemOf(v.X.Type())), false, v.CommaOk)
	case *ssa.TypeAssert:
		return m.assert(v, x.(boxed))
	}
	m.stop(Outside, o.String())
	return nil
}

func withOK(v value, ok, wanted bool) value {
	if wanted {
		return tuple{v, ok}
	}
	return v
}

func (m *machine) assert(v *ssa.TypeAssert, x boxed) value {
	wanted, toInterface := v.AssertedType.Underlying().(*types.Interface)
	switch {
	case x.typ != nil && toInterface && types.Implements(x.typ, wanted):
		return withOK(x, true, v.CommaOk)
	case x.typ != nil && types.Identical(x.typ, v.AssertedType):
		return withOK(x.value, true, v.CommaOk)
	case v.CommaOk:
	case x.typ != nil && toInterface:
		missing, _ := types.MissingMethod(x.typ, wanted, true)
		m.fail("interface conversion: %s is not %s: missing method %s",
			typeName(x.typ), typeName(v.AssertedType), missing.Name())
	default:
		m.fail("interface conversion: %s is %s, not %s", typeName(v.X.Type()), typeName(x.typ),
			typeName(v.AssertedType))
	}
	return tuple{zero(v.AssertedType), false}
}
