package code

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

// Conversion is what [File.Callee] calls one.
const Conversion = "a conversion"

// Callee names what n calls: "append", "fmt.Println", "bufio.Bytes" for a method,
// or [Conversion]. It is "" for the program's own functions and function values.
func (f *File) Callee(n ast.Node) string {
	call, ok := n.(*ast.CallExpr)
	if !ok {
		return ""
	}
	if f.Info.Types[call.Fun].IsType() {
		return Conversion
	}
	switch object := typeutil.Callee(f.Info, call).(type) {
	case *types.Builtin:
		return object.Name()
	case *types.Func:
		if object.Pkg() != nil && object.Pkg() != f.Types {
			return object.Pkg().Name() + "." + object.Name()
		}
	}
	return ""
}

// Calls reports whether n is a call to one of these.
func (f *File) Calls(n ast.Node, names ...string) bool {
	return Is[*ast.CallExpr](n) && slices.Contains(names, f.Callee(n))
}

// CallsOwn reports whether n may call the program's own code.
func (f *File) CallsOwn(n ast.Node) bool {
	return Contains(n, func(n ast.Node) bool { return f.Calls(n, "") })
}

// CallsLibraryMethod reports whether n calls a method of another package.
func (f *File) CallsLibraryMethod(n ast.Node) bool {
	if !strings.Contains(f.Callee(n), ".") {
		return false
	}
	return typeutil.Callee(f.Info, n.(*ast.CallExpr)).(*types.Func).Signature().Recv() != nil
}

var (
	printing  = regexp.MustCompile(`^(print|println|fmt\.F?[Pp]rint(f|ln)?|log\.Print(f|ln)?|slog\.(Debug|Info|Warn|Error))$`)
	appending = regexp.MustCompile(`\.(Append\w*|Sum|Seal|Expand\w*)$`)
	filling   = regexp.MustCompile(`^[a-z0-9]+\.(Read(At|Full|AtLeast|From\w*)?|Put\w+|Encode(Rune)?|Decode|XORKeyStream|CryptBlocks|FillBytes)$`)
	resizing  = regexp.MustCompile(`^slices\.((Delete|Compact)(Func)?|Insert|Replace)$`)
)

// Prints reports whether n is a call that prints its arguments.
func (f *File) Prints(n ast.Node) bool { return printing.MatchString(f.Callee(n)) }

// Appends reports whether n is an append, or a library's function that appends to its first argument.
func (f *File) Appends(n ast.Node) bool {
	call, ok := n.(*ast.CallExpr)
	if !ok || len(call.Args) == 0 || !f.IsSlice(call.Args[0]) || !f.IsSlice(call) {
		return false
	}
	return f.Calls(n, "append") || appending.MatchString(f.Callee(n)) && types.Identical(f.Info.TypeOf(call), f.Info.TypeOf(call.Args[0]))
}

// Fills reports whether n is a library's function that writes into a slice that it is given.
func (f *File) Fills(n ast.Node) bool { return filling.MatchString(f.Callee(n)) }

// Resizes reports whether n is slices.Delete or one of its kin.
func (f *File) Resizes(n ast.Node) bool {
	return resizing.MatchString(f.Callee(n)) && f.IsSlice(n.(*ast.CallExpr).Args[0])
}

// Collects reports whether n is a call that collects garbage.
func (f *File) Collects(n ast.Node) bool { return f.Calls(n, "runtime.GC", "debug.FreeOSMemory") }

// Uses reports whether the program names one of these, given as "fmt.Scan" or "cap".
func (f *File) Uses(names *regexp.Regexp) bool {
	for object := range f.mentions {
		name := object.Name()
		if object.Pkg() != nil {
			name = object.Pkg().Name() + "." + name
		}
		if object.Pkg() != f.Types && names.MatchString(name) {
			return true
		}
	}
	return false
}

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
	if method, ok := user.(*ast.SelectorExpr); ok {
		user = f.Parent(method)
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

// Derives reports whether an append makes a slice of its own: it is not assigned
// back, or is assigned to a copy that is then handed on.
func (f *File) Derives(call *ast.CallExpr) bool {
	if !f.FeedsItself(call, call.Args[0]) {
		return true
	}
	v, fn := f.StorageOf(call.Args[0]), f.FuncOf(call)
	return IsParam(v) && slices.ContainsFunc(f.Returned(fn), func(e ast.Expr) bool { return f.RootVar(f.Origin(e)) == v })
}
