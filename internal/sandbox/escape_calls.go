package sandbox

import (
	"go/types"

	"golang.org/x/tools/go/ssa"
)

// This file adds calls to the graph of escape.go.

func (m *machine) addCall(in *instance, site ssa.CallInstruction) {
	call := site.Common()
	if builtin, ok := call.Value.(*ssa.Builtin); ok {
		m.addBuiltin(in, builtin.Name(), site)
		return
	}
	fn, literal, args := m.calleeOf(in, call)
	if fn == nil || fn.Blocks == nil {
		for _, arg := range args {
			if fn == nil || m.letsEscape(fn, arg.Type()) {
				m.flow(m.heap, arg.in, arg.Value, 0)
			}
		}
		return
	}
	callee := in
	for callee != nil && callee.fn != fn {
		callee = callee.caller
	}
	if callee == nil { // or else the call is recursive
		depth := m.depthAt(in, site.Pos())
		callee = newInstance(fn, in, in.frameDepth()+callDepth)
		callee.inlined = site.Value() != nil && m.inlines(fn)
		if callee.inlined {
			callee.depth = depth
			for i, arg := range args {
				callee.outer[fn.Params[i]] = arg
			}
		}
		if literal.in != nil {
			callee.capture(literal)
		}
		m.expand(callee, depth)
	}
	in.calls[site] = callee
	for i, arg := range args {
		m.flow(callee.node(fn.Params[i]), arg.in, arg.Value, 0)
	}
	if site.Value() != nil && len(callee.results) == 1 {
		in.node(site.Value()).gets(callee.results[0], 0)
	}
}

// letsEscape is for a function with no body. Those of fmt and sort.Slice let their interfaces escape.
func (m *machine) letsEscape(fn *ssa.Function, t types.Type) bool {
	if fn.Name() == "sortValues" { // on 386, sort.Ints and its like mostly do too
		isUnsure := fn.Pkg.Pkg.Name() == "sort" && m.target.WordSize() == 4
		return isUnsure && !m.otherwise(Doubt{Kind: Inlining, Name: "the sort"})
	}
	s, isSlice := t.(*types.Slice)
	return types.IsInterface(t) || isSlice && types.IsInterface(s.Elem())
}

// calleeOf returns the function of a call, if the compiler can tell it, and the literal that made it, if any.
func (m *machine) calleeOf(in *instance, call *ssa.CallCommon) (fn *ssa.Function, literal located, args []located) {
	origin := located{in, call.Value}.origin()
	switch v := origin.Value.(type) {
	case *ssa.Function:
		fn = v
	case *ssa.MakeClosure:
		fn, literal = v.Fn.(*ssa.Function), origin
	case *ssa.MakeInterface:
		fn, args = m.method(v.X.Type(), call.Method.Pkg(), call.Method.Name()).fn, []located{{origin.in, v.X}}
	default:
		if call.IsInvoke() {
			args = []located{{in, call.Value}}
		}
	}
	for _, arg := range call.Args {
		args = append(args, located{in, arg})
	}
	return fn, literal, args
}

// variable follows a free variable to the one that was captured.
func (l located) variable() located {
	if _, isFree := l.Value.(*ssa.FreeVar); isFree && l.in.outer[l.Value].in != nil {
		return l.in.outer[l.Value].variable()
	}
	return l
}

// origin follows a value back through inlined calls, and through variables that are assigned once.
func (l located) origin() located {
	if arg := l.in.outer[l.Value]; arg.in != nil {
		return arg.origin()
	}
	if renamed, ok := l.Value.(*ssa.ChangeType); ok {
		return located{l.in, renamed.X}.origin()
	}
	site, _ := l.Value.(ssa.Instruction)
	if callee := l.in.calls[site]; callee != nil && callee.inlined && len(callee.fn.Blocks) == 1 &&
		len(callee.results) == 1 {
		body := callee.fn.Blocks[0].Instrs
		return located{callee, body[len(body)-1].(*ssa.Return).Results[0]}.origin()
	}
	variable := located{l.in, loaded(l.Value)}.variable()
	if _, isLocal := variable.Value.(*ssa.Alloc); !isLocal {
		return l
	}
	var stores []*ssa.Store
	for _, use := range *variable.Referrers() {
		if store, ok := use.(*ssa.Store); ok {
			stores = append(stores, store)
		}
	}
	if len(stores) != 1 {
		return l
	}
	isParameterOrResult := !stores[0].Pos().IsValid() || isAlloc(variable.Value, "")
	if isDeclaration := stores[0].Pos() == variable.Pos(); !isDeclaration && !isParameterOrResult {
		return l
	}
	return located{variable.in, stores[0].Val}.origin()
}

func (m *machine) addBuiltin(in *instance, name string, site ssa.CallInstruction) {
	args := site.Common().Args
	switch name {
	case "append":
		m.allocates(in, site.Value(), in.frameDepth()) // its buffer is used once, so no loop outlives it
		m.flow(in.node(site.Value()), in, args[0], 0)
		if m.hasPointers(elemOf(args[0].Type())) {
			m.flow(m.heap, in, args[0], 1)
		}
		fallthrough
	case "copy":
		if m.hasPointers(elemOf(args[0].Type())) {
			m.flow(m.heap, in, args[1], 1)
		}
		fallthrough
	case "clear":
		m.flow(m.writes, in, args[0], 0)
	}
}
