package sandbox

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// code is a function that is ready to run: each of its values has a numbered register.
type code struct {
	*ssa.Function
	own       bool    // it is the user's, and not the library's
	registers []value // as a call starts. The free variables and the parameters follow the first, which stays nil
	numbers   map[ssa.Value]int
	blocks    []basicBlock
	variables []variable // in the order of the source
}

type basicBlock struct {
	ops []op // in the compiler's order
	// asWritten is set if the order of the source could give another result.
	asWritten []op
}

// op is an instruction, with the registers of its operands and its result.
type op struct {
	ssa.Instruction
	in  []int
	out int
	pos token.Pos
}

// variable is a named variable, or the header that a range loop has for itself.
type variable struct {
	name       string
	typ        types.Type
	register   int
	start, end token.Pos // of its scope
}

func (p *program) codeOf(fn *ssa.Function) *code {
	if c := p.compiled[fn]; c != nil {
		return c
	}
	c := &code{Function: fn, registers: []value{nil}, numbers: map[ssa.Value]int{nil: 0}}
	c.own = fn.Pkg == p.main || fn.Syntax() != nil && p.isUsers(fn.Pos())
	p.compiled[fn] = c
	for _, v := range fn.FreeVars {
		p.register(c, v)
	}
	for _, v := range fn.Params {
		p.register(c, v)
	}
	for _, b := range fn.Blocks {
		order, matters := compilersOrder(b.Instrs)
		ready := basicBlock{ops: p.ops(c, order)}
		if matters && c.own {
			ready.asWritten = p.ops(c, b.Instrs)
		}
		c.blocks = append(c.blocks, ready)
		p.addRanges(c, b.Instrs)
	}
	slices.SortStableFunc(c.variables, func(a, b variable) int { return int(a.start - b.start) })
	return c
}

func (p *program) ops(c *code, instructions []ssa.Instruction) (ops []op) {
	for _, instruction := range instructions {
		o := op{Instruction: instruction, pos: instruction.Pos()}
		for _, operand := range instruction.Operands(nil) {
			o.in = append(o.in, p.register(c, *operand))
		}
		if v, ok := instruction.(ssa.Value); ok {
			o.out = p.register(c, v)
		}
		ops = append(ops, o)
	}
	return ops
}

func (p *program) register(c *code, v ssa.Value) int {
	if number, ok := c.numbers[v]; ok {
		return number
	}
	number := len(c.registers)
	c.numbers[v], c.registers = number, append(c.registers, nil)
	switch v := v.(type) {
	case *ssa.Const:
		c.registers[number] = constantValue(v)
	case *ssa.Builtin:
		c.registers[number] = v
	case *ssa.Function:
		c.registers[number] = &closure{fn: v}
	case *ssa.Global:
		if p.globals[v].block == nil {
			p.globals[v] = newVariable(elemOf(v.Type()))
		}
		c.registers[number] = p.globals[v]
	case *ssa.Alloc, *ssa.FreeVar, *ssa.Phi: // a Phi is a loop's variable that is new in each round
		if declared := p.variables[v.Pos()]; declared != nil && declared.Parent() != nil && c.own {
			c.variables = append(c.variables, variable{declared.Name(), nil, number, v.Pos(), declared.Parent().End()})
		}
	}
	return number
}

func constantValue(c *ssa.Const) value {
	switch t := c.Type(); {
	case c.Value == nil:
		return zero(t)
	case is(t, types.IsString):
		return newText(constant.StringVal(c.Value))
	case is(t, types.IsBoolean):
		return constant.BoolVal(c.Value)
	case is(t, types.IsFloat):
		return number(c.Float64(), t)
	case is(t, types.IsUnsigned):
		return c.Uint64()
	}
	return c.Int64()
}

// addRanges finds the loops over slices. Each starts with len(s), and a store to its index at the loop's position.
func (p *program) addRanges(c *code, instructions []ssa.Instruction) {
	for i, instruction := range instructions {
		if index, ok := instruction.(*ssa.Alloc); !ok || index.Comment != "rangeindex" || i == 0 {
			continue
		}
		for _, loop := range p.loops {
			if length, ok := instructions[i-1].(*ssa.Call); ok && loop.Pos() == instructions[i+1].Pos() {
				over, name := length.Call.Args[0], "(range "+types.ExprString(loop.(*ast.RangeStmt).X)+")"
				own := variable{name, over.Type(), c.numbers[over], loop.Pos(), loop.End() - 1}
				c.variables = append(c.variables, own)
			}
		}
	}
}

// loaded returns the address that an instruction or a value loads from, or nil.
func loaded(v any) ssa.Value {
	if load, ok := v.(*ssa.UnOp); ok && load.Op == token.MUL {
		return load.X
	}
	return nil
}

// rootOf returns the address of the whole variable, for that of a field or of an array's element.
func rootOf(address ssa.Value) ssa.Value {
	switch part := address.(type) {
	case *ssa.FieldAddr:
		return rootOf(part.X)
	case *ssa.IndexAddr:
		return rootOf(part.X)
	}
	return address
}

// isLiteral reports whether v holds a composite literal, or the arguments for a "..." parameter.
func isLiteral(v ssa.Value) bool { return isAlloc(v, "complit", "slicelit", "varargs") }

func isAlloc(v ssa.Value, comments ...string) bool {
	alloc, ok := v.(*ssa.Alloc)
	return ok && slices.Contains(comments, alloc.Comment)
}

// isCallOf reports whether v calls one of the built-in functions, or the step function.
func isCallOf(v any, names ...string) bool {
	call, ok := v.(*ssa.Call)
	if !ok {
		return false
	}
	_, isBuiltin := call.Call.Value.(*ssa.Builtin)
	name := call.Call.Value.Name()
	return (isBuiltin || name == stepName) && slices.Contains(names, name)
}
