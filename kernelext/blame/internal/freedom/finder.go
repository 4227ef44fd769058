package freedom

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// finder adds the points of one file.
type finder struct {
	*syntax.File
	edit edit.File
	*Points
}

func (f finder) find() {
	isWatched := !f.IsTest() && !ast.IsGenerated(f.Syntax)
	for n := range f.Nodes() {
		if test, ok := n.(*ast.FuncDecl); ok && load.IsTestFunc(f.File.File, test) {
			f.prologue(test.Body, "defer "+call("Test", "%q)();", test.Name.Name))
		}
		if isWatched {
			f.entry(n)
			f.givesBack(n)
		}
		if e, _ := n.(ast.Expr); f.IsSlice(e) {
			if f.nameSlice(e); isWatched {
				f.watchSlice(e)
			}
		}
	}
}

// isEntry reports whether n is an exported function, or a function literal that one returns.
func (f finder) isEntry(n ast.Node) bool {
	if syntax.Is[*ast.FuncLit](n) && syntax.Is[*ast.ReturnStmt](f.Parent(n)) {
		n = f.FuncAt(f.Parent(n))
	}
	decl, ok := n.(*ast.FuncDecl)
	if !ok || !decl.Name.IsExported() || decl.Body == nil {
		return false
	}
	return decl.Doc == nil || !strings.Contains(f.Text(decl.Doc), "//go:nosplit")
}

// add makes a point, and returns its number.
func (f finder) add(at ast.Node) int {
	f.All = append(f.All, Point{f.File, at})
	return len(f.All) - 1
}

func (f finder) change(e edit.Edit) { f.edits = append(f.edits, e) }

// wrap passes an expression through a function of package caller, after a new point and some other arguments.
func (f finder) wrap(e ast.Expr, function, format string, args ...any) {
	f.change(f.edit.Wrap(e, call(function, "%d, "+format, slices.Insert(args, 0, any(f.add(e)))...), ")"))
}

// prologue puts code before all else in a body, any switch included.
func (f finder) prologue(body *ast.BlockStmt, code string) {
	f.change(f.edit.Insert(body.Lbrace+1, code))
}

// givesBack makes a point of a call after which a buffer is no longer the module's.
func (f finder) givesBack(n ast.Node) {
	fn := f.FuncCalled(n)
	if fn == nil {
		return
	}
	method, ok := n.(*ast.CallExpr).Fun.(*ast.SelectorExpr)
	switch name := fn.FullName(); {
	case !ok:
	case name == "(*sync.Pool).Put":
		f.wrap(method, "Put", "%q, ", f.buffers[f.Types.Path()])
	case !strings.HasPrefix(name, "("+types.TypeString(f.Info.TypeOf(method.X), nil)+")"):
		// It is embedded, or no pointer.
	case name == "(*bufio.Scanner).Scan":
		f.wrap(method.X, "Scanning", "")
	case name == "(*bufio.Reader).ReadSlice" || name == "(*bufio.Reader).ReadLine":
		f.wrap(method.X, "Reading", "")
	}
}

// isBuffer takes a field as ".name".
func (f finder) isBuffer(field string) bool {
	return strings.Contains(f.buffers[f.Types.Path()], field+".")
}

// readUses notes what the file does with fields and methods.
func (f finder) readUses() {
	for n := range f.Nodes() {
		value, _ := n.(ast.Expr)
		target := f.AssignedTo(value)
		if pair, ok := f.Parent(n).(*ast.KeyValueExpr); ok {
			target = pair.Key
		}
		if f.Appends(n) {
			f.addBuffer(f.Origin(value))
		}
		if f.makesOrGrows(n) {
			f.addBuffer(target)
		}
		if assign, ok := f.Parent(n).(*ast.AssignStmt); ok && f.FuncCalled(n) != nil {
			if syntax.Contains(n.(*ast.CallExpr).Fun,
				func(part ast.Node) bool { return f.Text(part) == f.Text(assign.Lhs[0]) }) {
				f.putBack[f.FuncCalled(n).Origin().FullName()] = true
			}
		}
	}
}

func (f finder) addBuffer(e ast.Expr) {
	if field := f.Named(e); field != nil && field.IsField() && !f.isBuffer("."+field.Name()) {
		f.buffers[f.Types.Path()] += "." + field.Name() + "."
	}
}

func (f finder) makesOrGrows(value ast.Node) bool {
	return f.Calls(value, "make", "new") || syntax.Is[*ast.CompositeLit](f.Addressed(value)) || f.Emptied(value) ||
		f.Appends(value) ||
		f.Calls(value, "bytes.NewBuffer") && f.IsFresh(value.(*ast.CallExpr).Args[0])
}
