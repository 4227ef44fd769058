package freedom

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/blame/internal/freedom/caller"
)

const callName = "_slicelabCall"

// entrance makes a door of a function's start. It takes no address, so that a call
// which is not watched costs little:
//
//	c := Enter(7, …); if c != nil { p = Lend(c, "p", p); c.Hold("r", r); defer func() { c.Leave(result) }() }
func (f finder) entrance(n ast.Node, header *ast.FuncType) {
	fn := f.FuncOf(n)
	if fn.Signature == nil {
		return
	}
	var code []string
	contract := hasContract(fn)
	for _, v := range named(fn.Signature) {
		code = slices.Concat(code, f.lend(fn, v, contract), f.giveRoom(fn, v))
		if f.isParent(fn, v) {
			code = append(code, fmt.Sprintf("%s.Hold(%q, %[2]s)", callName, v.Name()))
		}
	}
	for _, v := range f.outerVariables(fn) {
		code = append(code, fmt.Sprintf("%s.Hold(%q, &%[2]s)", callName, v.Name()))
	}
	yields := f.watchYields(fn)
	if len(code) == 0 && !yields && !slices.ContainsFunc(slices.Collect(fn.Signature.Results().Variables()), mayHoldSlices) {
		return
	}
	code = append(code, fmt.Sprintf("defer func() { %s.Leave(%s) }()", callName, strings.Join(f.nameResults(header.Results), ", ")))
	enter := call("Enter", "%d, %t, %t)", f.add(n), contract, contract || yields && syntax.Is[*ast.FuncLit](n))
	f.prologue(fn.Body, fmt.Sprintf("%s := %s; if %[1]s != nil { %[3]s };", callName, enter, strings.Join(code, "; ")))
}

// named returns the receiver and the parameters that have names.
func named(signature *types.Signature) []*types.Var {
	all := slices.AppendSeq([]*types.Var{signature.Recv()}, signature.Params().Variables())
	return slices.DeleteFunc(all, func(v *types.Var) bool { return v == nil || v.Name() == "" || v.Name() == "_" })
}

func hasContract(fn syntax.Func) bool {
	var written []string
	for _, list := range []*types.Tuple{fn.Signature.Params(), fn.Signature.Results()} {
		for v := range list.Variables() {
			written = append(written, strings.NewReplacer("interface{}", "any", "uint8", "byte").Replace(v.Type().String()))
		}
	}
	return fn.Signature.Recv() != nil && len(written) > 0 && caller.Contracts[fn.Name] == strings.Join(written, " ")
}

// lend returns the code that lends a slice, or those in a struct that is passed by value.
// A function that stretches its argument to its capacity means to use all of it.
func (f finder) lend(fn syntax.Func, v *types.Var, contract bool) (code []string) {
	if !contract && syntax.Contains(fn.Body, func(n ast.Node) bool {
		cut, ok := n.(*ast.SliceExpr)
		return ok && f.Named(cut.X) == v && f.Calls(cut.High, "cap")
	}) {
		return nil
	}
	var names []string
	if syntax.SliceOf(v.Type()) != nil || contract && types.IsInterface(v.Type()) {
		names = append(names, v.Name())
	} else if fields, ok := v.Type().Underlying().(*types.Struct); ok && v.Kind() == types.ParamVar {
		for field := range fields.Fields() {
			if field.Exported() && syntax.SliceOf(field.Type()) != nil {
				names = append(names, v.Name()+"."+field.Name())
			}
		}
	}
	for _, name := range names {
		code = append(code, name+" = "+call("Lend", "%s, %q, %[2]s)", callName, name))
	}
	return code
}

// isParent reports whether the caller goes on using v as the call left it. That is so
// of the module's structs, and of a slice with methods unless it is used as "s = s.Push(x)".
func (f finder) isParent(fn syntax.Func, v *types.Var) bool {
	if syntax.SliceOf(v.Type()) != nil {
		return v.Kind() == types.RecvVar && returns(fn, v.Type()) && !f.uses.putBack[fn.Object.(*types.Func).FullName()]
	}
	defined, ok := types.Unalias(pointee(v.Type())).(*types.Named)
	return ok && f.IsInModule(defined.Obj().Pkg()) && mayHoldSlices(v)
}

// giveRoom returns the code that gives room to the fields that a function appends to, if it makes a child of v.
func (f finder) giveRoom(fn syntax.Func, v *types.Var) (code []string) {
	fields, ok := pointee(v.Type()).Underlying().(*types.Struct)
	if !ok || !f.isParent(fn, v) || !returns(fn, v.Type()) {
		return nil
	}
	all := xslices.Filter(slices.Collect(fields.Fields()), func(field *types.Var) bool { return syntax.SliceOf(field.Type()) != nil })
	grown := xslices.Filter(all, func(field *types.Var) bool {
		return syntax.Contains(fn.Body, func(n ast.Node) bool { return f.Appends(n) && f.Named(f.Origin(n.(ast.Expr))) == field.Origin() })
	})
	if len(grown) == 0 && f.CallsOwn(fn.Body) { // a helper may do it
		grown = xslices.Filter(all, func(field *types.Var) bool {
			return field.Pkg() == f.Types && strings.Contains(f.uses.buffers[f.Types.Path()], "."+field.Name()+".")
		})
	}
	for _, field := range grown {
		name := v.Name() + "." + field.Name()
		statement := name + " = " + call("Roomy", "%s, %s)", callName, name)
		if pointee(v.Type()) != v.Type() {
			statement = "if " + v.Name() + " != nil { " + statement + " }"
		}
		code = append(code, statement)
	}
	return code
}

// returns reports whether a function returns a t, a pointer to one, or an interface with some of its methods.
func returns(fn syntax.Func, t types.Type) bool {
	for result := range fn.Signature.Results().Variables() {
		methods, _ := result.Type().Underlying().(*types.Interface)
		if pointee(result.Type()).String() == pointee(t).String() || methods != nil && methods.NumMethods() > 0 && types.Implements(t, methods) {
			return true
		}
	}
	return false
}

// outerVariables returns those of the package, or of a function around it, that a function uses.
func (f finder) outerVariables(fn syntax.Func) (all []*types.Var) {
	for n := range ast.Preorder(fn.Body) {
		name, _ := n.(*ast.Ident)
		v, ok := f.Info.Uses[name].(*types.Var)
		if ok && !syntax.Within(fn.Node, v.Pos()) && mayHoldSlices(v) && f.LookUp(v.Name(), fn.Body.Lbrace+1) == v && !slices.Contains(all, v) {
			all = append(all, v)
		}
	}
	return all
}

// watchYields shows package caller the slices that a function passes to its caller's callback.
func (f finder) watchYields(fn syntax.Func) (found bool) {
	for _, v := range named(fn.Signature) {
		for _, use := range f.Mentions(v) {
			if c, ok := f.Parent(use).(*ast.CallExpr); ok && c.Fun == use && f.FuncAt(c) == fn.Node {
				for _, arg := range c.Args {
					if f.IsSlice(arg) {
						found = true
						f.change(f.edit.Wrap(arg, call("Yield", "%s, ", callName), ")"))
					}
				}
			}
		}
	}
	return found
}

// nameResults gives a name to each result that has none, and returns them all.
func (f finder) nameResults(results *ast.FieldList) (names []string) {
	next := func() string {
		names = append(names, fmt.Sprint("_slicelabResult", len(names)))
		return names[len(names)-1]
	}
	for i := 0; results != nil && i < len(results.List); i++ {
		field := results.List[i]
		if !results.Opening.IsValid() {
			f.change(f.edit.Wrap(field, "("+next()+" ", ")"))
		} else if len(field.Names) == 0 {
			f.change(f.edit.Insert(field.Pos(), next()+" "))
		}
		for _, name := range field.Names {
			if name.Name == "_" {
				f.change(f.edit.Replace(name.Pos(), name.End(), next()))
			} else {
				names = append(names, name.Name)
			}
		}
	}
	return names
}

func mayHoldSlices(v *types.Var) bool {
	switch pointee(v.Type()).Underlying().(type) {
	case *types.Basic, *types.Signature, *types.Chan:
		return false
	}
	return v.Type().String() != "error"
}

func pointee(t types.Type) types.Type {
	if pointer, ok := t.(*types.Pointer); ok {
		return pointer.Elem()
	}
	return t
}
