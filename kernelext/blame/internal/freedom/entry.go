package freedom

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/blame/internal/freedom/caller"
)

const callName = "_slicelabCall"

// entry makes a point of the start of an exported function. It takes no address, so that a call
// which is not watched costs little:
//
//	c := Enter(7, …); if c != nil { p = Pass(c, "p", …, p); c.Hold("r", r); defer func() { c.Leave(result) }() }
func (f finder) entry(n ast.Node) {
	if !f.isEntry(n) || f.FuncOf(n).Signature == nil {
		return
	}
	var code []string
	fn, yields := f.FuncOf(n), false
	for _, v := range slices.AppendSeq([]*types.Var{fn.Signature.Recv()}, fn.Signature.Params().Variables()) {
		if len(f.Mentions(v)) == 0 {
			continue
		}
		if code = append(code, f.pass(fn, v)...); f.isParent(fn, v) {
			code = append(append(code, f.giveRoom(fn, v)...), fmt.Sprintf("%s.Hold(%q, %[2]s)", callName, v.Name()))
		}
		yields = f.watchYields(fn, v) || yields
	}
	for _, v := range f.outerVariables(fn) {
		code = append(code, fmt.Sprintf("%s.Hold(%q, &%[2]s)", callName, v.Name()))
	}
	results := slices.Collect(fn.Signature.Results().Variables())
	if len(code) == 0 && !yields && !slices.ContainsFunc(results, mayHoldSlices) {
		return
	}
	code = append(code, fmt.Sprintf("defer func() { %s.Leave(%s) }()", callName, strings.Join(f.nameResults(fn), ", ")))
	enter := call("Enter", "%d, %t)", f.add(n), mustCopy(fn) || yields && syntax.Is[*ast.FuncLit](n))
	f.prologue(fn.Body, fmt.Sprintf("%s := %s; if %[1]s != nil { %[3]s };", callName, enter, strings.Join(code, "; ")))
}

// The methods that may not keep their argument, with the types of their parameters and results.
// The interfaces of io, encoding and database/sql all say so.
var contracts = map[string]string{
	"Write":           "[]byte int error",
	"WriteAt":         "[]byte int64 int error",
	"UnmarshalJSON":   "[]byte error",
	"UnmarshalText":   "[]byte error",
	"UnmarshalBinary": "[]byte error",
	"GobDecode":       "[]byte error",
	"Scan":            "any error",
}

func mustCopy(fn syntax.Func) bool {
	var written []string
	for _, list := range []*types.Tuple{fn.Signature.Params(), fn.Signature.Results()} {
		for v := range list.Variables() {
			written = append(written,
				strings.NewReplacer("interface{}", "any", "uint8", "byte").Replace(v.Type().String()))
		}
	}
	return fn.Signature.Recv() != nil && len(written) > 0 && contracts[fn.Name] == strings.Join(written, " ")
}

// pass returns the code that hands package caller a slice, or those in a struct that is passed by value.
func (f finder) pass(fn syntax.Func, v *types.Var) (code []string) {
	stretches := func(use ast.Expr) bool {
		cut, ok := f.Parent(use).(*ast.SliceExpr)
		return ok && f.Calls(cut.High, "cap")
	}
	mode, isParameter := caller.Plain, v.Kind() == types.ParamVar
	if mustCopy(fn) && isParameter {
		mode, f.MustCopy = caller.MustCopy, true
	} else if slices.ContainsFunc(f.Mentions(v), stretches) {
		mode = caller.Stretched
	}
	pass := func(name string) {
		code = append(code, name+" = "+call("Pass", "%s, %q, %d, %[2]s)", callName, name, mode))
	}
	if syntax.SliceOf(v.Type()) != nil || mode == caller.MustCopy {
		pass(v.Name())
	}
	for _, field := range f.SliceFields(v.Type()) {
		if isParameter && token.IsExported(field[1:]) && token.IsIdentifier(field[1:]) { // not one of an inner struct
			pass(v.Name() + field)
		}
	}
	return code
}

// isParent reports whether the caller goes on using v as the call left it. That is so
// of the module's structs, and of a slice with methods unless it is used as "s = s.Push(x)".
func (f finder) isParent(fn syntax.Func, v *types.Var) bool {
	if syntax.SliceOf(v.Type()) != nil {
		return v.Kind() == types.RecvVar && returns(fn, v.Type()) && !f.putBack[fn.Object.(*types.Func).FullName()]
	}
	defined, ok := types.Unalias(syntax.Pointee(v.Type())).(*types.Named)
	return ok && f.IsInModule(defined.Obj().Pkg()) && mayHoldSlices(v)
}

// giveRoom returns the code that gives room to the fields that a function may append to, if it makes a child of v.
func (f finder) giveRoom(fn syntax.Func, v *types.Var) (code []string) {
	if !returns(fn, v.Type()) || !f.CallsOwn(fn.Body) && !syntax.Contains(fn.Body, f.Appends) {
		return nil
	}
	for _, field := range xslices.Filter(f.SliceFields(syntax.Pointee(v.Type())), f.isBuffer) {
		name := v.Name() + field
		statement := name + " = " + call("Roomy", "%s, %s)", callName, name)
		if syntax.Pointee(v.Type()) != v.Type() {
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
		if syntax.Pointee(result.Type()).String() == syntax.Pointee(t).String() ||
			methods != nil && methods.NumMethods() > 0 && types.Implements(t, methods) {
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
		if ok && !syntax.Within(fn.Node, v.Pos()) && mayHoldSlices(v) && f.LookUp(v.Name(), fn.Body.Lbrace+1) == v &&
			!slices.Contains(all, v) {
			all = append(all, v)
		}
	}
	return all
}

// watchYields shows package caller the slices that a function passes to a parameter, if that is a callback.
func (f finder) watchYields(fn syntax.Func, v *types.Var) (found bool) {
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
	return found
}

// nameResults gives a name to each result that has none, and returns them all.
func (f finder) nameResults(fn syntax.Func) (names []string) {
	const stem = "_slicelabResult"
	header, _ := f.Cursor(fn.Body).PrevSibling()
	list := header.Node().(*ast.FuncType).Results
	if list != nil && !list.Opening.IsValid() {
		f.change(f.edit.Wrap(list, "("+stem+" ", ")"))
		return []string{stem}
	}
	for result := range fn.Signature.Results().Variables() {
		name := fmt.Sprint(stem, len(names))
		switch result.Name() {
		case "":
			f.change(f.edit.Insert(list.List[len(names)].Pos(), name+" "))
		case "_":
			f.change(f.edit.Replace(result.Pos(), result.Pos()+1, name))
		default:
			name = result.Name()
		}
		names = append(names, name)
	}
	return names
}

func mayHoldSlices(v *types.Var) bool {
	switch syntax.Pointee(v.Type()).Underlying().(type) {
	case *types.Basic, *types.Signature, *types.Chan:
		return false
	}
	return v.Type().String() != "error"
}
