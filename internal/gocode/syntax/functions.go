package syntax

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"
)

// Func is one of the program's own functions.
type Func struct {
	ast.Node
	Name      string
	Doc       string
	Body      *ast.BlockStmt
	Signature *types.Signature
	Object    types.Object // by which it is called, if any
}

// FuncOf describes the function around n. Outside any, it has only the name "init".
func (f *File) FuncOf(n ast.Node) Func {
	switch fn := f.FuncAt(n).(type) {
	case *ast.FuncDecl:
		described := Func{Node: fn, Name: fn.Name.Name, Doc: fn.Doc.Text(), Body: fn.Body, Object: f.Info.Defs[fn.Name]}
		if described.Object != nil {
			described.Signature, _ = described.Object.Type().(*types.Signature)
		}
		return described
	case *ast.FuncLit:
		described := Func{Node: fn, Name: "func literal", Body: fn.Body}
		described.Signature, _ = f.Underlying(fn).(*types.Signature)
		if name, ok := f.AssignedTo(fn).(*ast.Ident); ok {
			described.Name, described.Object = name.Name, f.Info.ObjectOf(name)
		}
		return described
	}
	return Func{Name: "init"}
}

// IsMain reports whether this is the program's main function.
func (fn Func) IsMain() bool {
	decl, ok := fn.Node.(*ast.FuncDecl)
	return ok && decl.Recv == nil && fn.Name == "main"
}

// Called returns the program's own function that a call goes to, if the source tells.
func (f *File) Called(call *ast.CallExpr) (fn Func, known bool) {
	object := origin(typeutil.Callee(f.Info, call))
	if decl, ok := f.Parent(f.declared[object]).(*ast.FuncDecl); ok {
		fn = f.FuncOf(decl)
	} else if v, ok := object.(*types.Var); ok && len(f.Values(v)) == 1 && Is[*ast.FuncLit](f.Values(v)[0]) {
		fn = f.FuncOf(f.Values(v)[0])
	} else if Is[*ast.FuncLit](call.Fun) {
		fn = f.FuncOf(call.Fun)
	}
	return fn, fn.Body != nil && fn.Signature != nil
}

// CallsTo returns the calls that name a function.
func (f *File) CallsTo(fn Func) (calls []*ast.CallExpr) {
	for _, name := range f.mentions[fn.Object] {
		if index, ok := f.Parent(name).(*ast.IndexExpr); ok {
			name = index
		}
		if call, ok := f.Parent(name).(*ast.CallExpr); ok && call.Fun == name {
			calls = append(calls, call)
		}
	}
	return calls
}

// Receives returns the parameter or receiver, of one of the program's own
// functions, that e is passed as, or nil.
func (f *File) Receives(e ast.Expr) *types.Var {
	user := f.Parent(e)
	if Is[*ast.SelectorExpr](user) { // e is the receiver of a method
		user = f.Parent(user)
	}
	call, ok := user.(*ast.CallExpr)
	if !ok {
		return nil
	}
	fn, known := f.Called(call)
	switch i := slices.Index(call.Args, e); {
	case !known:
	case call.Fun == f.Parent(e):
		return fn.Signature.Recv()
	case i >= 0 && i < fn.Signature.Params().Len():
		return fn.Signature.Params().At(i)
	}
	return nil
}

// Passed returns the argument or receiver that a call gives for a parameter, or nil.
func Passed(call *ast.CallExpr, fn Func, param *types.Var) ast.Expr {
	if method, ok := call.Fun.(*ast.SelectorExpr); ok && fn.Signature.Recv() == param {
		return method.X
	}
	if i := slices.Index(slices.Collect(fn.Signature.Params().Variables()), param); i >= 0 && i < len(call.Args) {
		return call.Args[i]
	}
	return nil
}

// Returned returns the expressions that a function returns.
func (f *File) Returned(fn Func) (results []ast.Expr) {
	for n := range ast.Preorder(fn.Body) {
		if ret, ok := n.(*ast.ReturnStmt); ok && f.FuncAt(ret) == fn.Node {
			results = append(results, ret.Results...)
		}
	}
	return results
}

// DocAround returns the comment of the declared function around n.
func (f *File) DocAround(n ast.Node) string { return f.FuncOf(f.declAround(n)).Doc }

// declAround returns the declared function that n is or is in, or nil.
func (f *File) declAround(n ast.Node) ast.Node {
	for n != nil && !Is[*ast.FuncDecl](n) {
		n = f.Parent(n)
	}
	return n
}

// FullName returns the declared function around n, as "Name" or "Type.Name", or "" outside any.
func (f *File) FullName(n ast.Node) string {
	decl, ok := f.declAround(n).(*ast.FuncDecl)
	if !ok {
		return ""
	}
	if decl.Recv.NumFields() > 0 {
		for part := range ast.Preorder(decl.Recv.List[0].Type) {
			if name, ok := part.(*ast.Ident); ok {
				return name.Name + "." + decl.Name.Name
			}
		}
	}
	return decl.Name.Name
}
