package freedom

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/bug/cure"
	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// finder adds the doors of one file.
type finder struct {
	*syntax.File
	edit  edit.File
	doors *Doors
	uses  uses
}

func (f finder) find() {
	if ast.IsGenerated(f.Syntax) && !f.IsTest() {
		return
	}
	for n := range ast.Preorder(f.Syntax) {
		switch n := n.(type) {
		case *ast.FuncDecl:
			if load.IsTestFunc(f.File.File, n) {
				f.prologue(n.Body, "defer "+call("Test", "%q)();", n.Name.Name))
			} else if f.isExported(n) {
				f.entrance(n, n.Type)
			}
		case *ast.FuncLit:
			if syntax.Is[*ast.ReturnStmt](f.Parent(n)) && f.isExported(f.FuncAt(f.Parent(n))) {
				f.entrance(n, n.Type)
			}
		case *ast.CallExpr:
			if !f.IsTest() {
				f.givesBack(n)
			}
		}
	}
}

func (f finder) isExported(n ast.Node) bool {
	decl, ok := n.(*ast.FuncDecl)
	if !ok || f.IsTest() || !decl.Name.IsExported() || decl.Body == nil {
		return false
	}
	return decl.Doc == nil || !slices.ContainsFunc(decl.Doc.List, func(c *ast.Comment) bool { return c.Text == "//go:nosplit" })
}

func (f finder) add(at ast.Node) int {
	door := &Door{ID: len(f.doors.All), Func: f.FullName(at), Doc: f.DocAround(at)}
	f.doors.All = append(f.doors.All, door)
	return door.ID
}

func (f finder) change(edits ...edit.Edit) { f.doors.edits = append(f.doors.edits, edits...) }

// prologue puts code before all else in a body, any switch included.
func (f finder) prologue(body *ast.BlockStmt, code string) {
	f.change(f.edit.Replace(body.Lbrace, body.Lbrace+1, "{ "+code))
}

// givesBack makes a door of a call after which a buffer is no longer the module's.
func (f finder) givesBack(c *ast.CallExpr) {
	method, ok := c.Fun.(*ast.SelectorExpr)
	if !ok || f.FuncCalled(c) == nil {
		return
	}
	switch name := f.FuncCalled(c).FullName(); {
	case name == "(*sync.Pool).Put":
		f.change(f.edit.Wrap(method, call("Put", "%d, %q, ", f.add(c), f.uses.buffers[f.Types.Path()]), ")"))
	case !strings.HasPrefix(name, "("+types.TypeString(f.Info.TypeOf(method.X), nil)+")"): // it is embedded, or no pointer
	case name == "(*bufio.Scanner).Scan":
		f.change(f.edit.Wrap(method.X, call("Scanning", "%d, ", f.add(c)), ")"))
	case name == "(*bufio.Reader).ReadSlice" || name == "(*bufio.Reader).ReadLine":
		f.change(f.edit.Wrap(method.X, call("Reading", "%d, ", f.add(c)), ")"))
	}
}

// meeting makes a door of an append whose result is not kept in the slice that it extends.
func (f finder) meeting(site *cure.Site) {
	if site.Call != nil && site.Curable && !site.Reassigns && f.Repeatable(site.Expr) {
		f.change(f.edit.Wrap(site.Call, call("Meet", "%d, ", f.add(site.Call)), ", "+f.Text(site.Expr)+")"))
	}
}

// uses is what the whole module does with its fields and methods.
type uses struct {
	// buffers are the fields that a package makes or grows itself, as ".a.b.". Any other may hold its caller's data.
	buffers map[string]string
	// putBack are the methods that somebody calls as "s = s.Push(x)".
	putBack map[string]bool
}

func makesOrGrows(f *syntax.File, value ast.Node) bool {
	return f.Calls(value, "make", "new") || syntax.Is[*ast.CompositeLit](f.Addressed(value)) || f.Emptied(value) || f.Appends(value) ||
		f.Calls(value, "bytes.NewBuffer") && f.IsFresh(value.(*ast.CallExpr).Args[0])
}

func readUses(files []*syntax.File) uses {
	u := uses{map[string]string{}, map[string]bool{}}
	for _, f := range files {
		for n := range ast.Preorder(f.Syntax) {
			value, _ := n.(ast.Expr)
			target := f.AssignedTo(value)
			if pair, ok := f.Parent(n).(*ast.KeyValueExpr); ok && pair.Value == value {
				target = pair.Key
			}
			if target == nil {
				continue
			}
			if field := f.Named(target); field != nil && field.IsField() && makesOrGrows(f, n) {
				if name := "." + field.Name() + "."; !strings.Contains(u.buffers[f.Types.Path()], name) {
					u.buffers[f.Types.Path()] += name
				}
			}
			if fn := f.FuncCalled(n); fn != nil && f.RootVar(target) != nil && f.UsesObject(n.(*ast.CallExpr).Fun, func(o types.Object) bool { return o == f.RootVar(target) }) {
				u.putBack[fn.Origin().FullName()] = true
			}
		}
	}
	return u
}
