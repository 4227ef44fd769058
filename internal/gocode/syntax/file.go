// Package syntax answers questions about the syntax and types of a user's Go code,
// and about what the standard library does with a slice.
package syntax

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/slicelab/slicelab/internal/gocode/load"
)

// File is a source file with an index of its nodes and names. An expression in it may lack a type.
type File struct {
	*load.File
	// Files is this one, and any others that the index takes in.
	Files    []*load.File
	nodes    []ast.Node
	cursors  map[ast.Node]inspector.Cursor
	mentions map[types.Object][]ast.Expr
	declared map[types.Object]*ast.Ident
	own      map[*types.Package]bool
	uses     sync.Map // the answers of Uses
}

// New indexes a file, and with it any others that have the same Info.
func New(file *load.File, others ...*load.File) *File {
	f := &File{
		File:     file,
		Files:    append([]*load.File{file}, others...),
		cursors:  map[ast.Node]inspector.Cursor{},
		mentions: map[types.Object][]ast.Expr{},
		declared: map[types.Object]*ast.Ident{},
		own:      map[*types.Package]bool{},
	}
	var trees []*ast.File
	for _, each := range f.Files {
		trees, f.own[each.Types] = append(trees, each.Syntax), true
	}
	for c := range inspector.New(trees).Root().Preorder() {
		f.nodes, f.cursors[c.Node()] = append(f.nodes, c.Node()), c
		id, _ := c.Node().(*ast.Ident)
		switch used := origin(f.Info.Uses[id]); {
		case f.Info.Defs[id] != nil:
			f.declared[f.Info.Defs[id]] = id
		case used != nil && c.ParentEdgeKind() == edge.SelectorExpr_Sel:
			f.mentions[used] = append(f.mentions[used], c.Parent().Node().(ast.Expr))
		case used != nil:
			f.mentions[used] = append(f.mentions[used], id)
		}
	}
	return f
}

// At returns the one of the Files that holds a position, or else the first.
func (f *File) At(pos token.Pos) *load.File {
	for _, each := range f.Files {
		if each.Syntax.FileStart <= pos && pos <= each.Syntax.FileEnd {
			return each
		}
	}
	return f.File
}

// Text returns the source of a node.
func (f *File) Text(n ast.Node) string { return f.At(n.Pos()).Text(n) }

// Nodes returns those of all the Files, in order.
func (f *File) Nodes() iter.Seq[ast.Node] { return slices.Values(f.nodes) }

// Has reports whether a node in any of the Files is wanted.
func (f *File) Has(wanted func(ast.Node) bool) bool { return slices.ContainsFunc(f.nodes, wanted) }

// origin undoes the instantiation of a generic type or function.
func origin(object types.Object) types.Object {
	switch object := object.(type) {
	case *types.Var:
		return object.Origin()
	case *types.Func:
		return object.Origin()
	}
	return object
}

// Mentions returns the names or selectors that use an object, in the order of the source.
func (f *File) Mentions(object types.Object) []ast.Expr { return f.mentions[object] }

// Declaration returns the name that declares an object in this file, or nil.
func (f *File) Declaration(object types.Object) *ast.Ident { return f.declared[object] }

// Cursor returns the place of a node. That of f.Syntax has the whole file under it.
func (f *File) Cursor(n ast.Node) inspector.Cursor { return f.cursors[n] }

// IsOwn reports whether a package is that of one of the Files.
func (f *File) IsOwn(p *types.Package) bool { return f.own[p] }

// IsInModule reports whether a package is in the file's module.
func (f *File) IsInModule(p *types.Package) bool {
	return f.IsOwn(p) || p != nil && f.Package != nil && f.Package.Module != nil &&
		strings.HasPrefix(p.Path()+"/", f.Package.Module.Path+"/")
}

// ReportedLine returns the line that the toolchain reports, which line directives give.
func (f *File) ReportedLine(pos token.Pos) int { return f.Fset.Position(pos).Line }

// Parent returns the node that holds n, or nil.
func (f *File) Parent(n ast.Node) ast.Node {
	if c, known := f.cursors[n]; known {
		return c.Parent().Node()
	}
	return nil
}

// Is reports whether v is a T.
func Is[T any](v any) bool {
	_, ok := v.(T)
	return ok
}

// IsFunc reports whether n declares a function or is a function literal.
func IsFunc(n ast.Node) bool { return Is[*ast.FuncDecl](n) || Is[*ast.FuncLit](n) }

// IsLoop reports whether n is a for statement of either kind.
func IsLoop(n ast.Node) bool { return Is[*ast.ForStmt](n) || Is[*ast.RangeStmt](n) }

// Within reports whether a position is inside a node, which may be nil.
func Within(n ast.Node, pos token.Pos) bool { return n != nil && n.Pos() <= pos && pos < n.End() }

// Contains reports whether n, which may be nil, or a node inside it is wanted.
func Contains(n ast.Node, wanted func(ast.Node) bool) bool {
	if n == nil {
		return false
	}
	for inner := range ast.Preorder(n) {
		if wanted(inner) {
			return true
		}
	}
	return false
}

// Enclosing returns the nearest ancestor that is wanted, or nil.
func (f *File) Enclosing(n ast.Node, wanted func(ast.Node) bool) ast.Node {
	for n = f.Parent(n); n != nil && !wanted(n); {
		n = f.Parent(n)
	}
	return n
}

// FuncAt returns n if it is a function, or else the function around it.
func (f *File) FuncAt(n ast.Node) ast.Node {
	if IsFunc(n) {
		return n
	}
	return f.Enclosing(n, IsFunc)
}

// LoopAround returns the innermost loop around n in its own function, or nil.
func (f *File) LoopAround(n ast.Node) ast.Node {
	if found := f.Enclosing(n, func(n ast.Node) bool { return IsLoop(n) || IsFunc(n) }); IsLoop(found) {
		return found
	}
	return nil
}

// StatementOf returns the innermost statement around n, or nil.
func (f *File) StatementOf(n ast.Node) ast.Node {
	return f.Enclosing(n, func(n ast.Node) bool { return Is[ast.Stmt](n) })
}

// InList reports whether other statements can be put before and after n.
func (f *File) InList(n ast.Node) bool {
	switch n.(type) {
	case *ast.CaseClause, *ast.CommClause, *ast.LabeledStmt, *ast.EmptyStmt:
		return false
	}
	return Is[ast.Stmt](n) &&
		slices.Contains([]edge.Kind{edge.BlockStmt_List, edge.CaseClause_Body, edge.CommClause_Body,
			edge.LabeledStmt_Stmt}, f.cursors[n].ParentEdgeKind())
}

// Previous returns the statement before one in its list, or nil.
func (f *File) Previous(stmt ast.Node) ast.Node {
	for Is[*ast.LabeledStmt](f.Parent(stmt)) {
		stmt = f.Parent(stmt)
	}
	if c, ok := f.cursors[stmt].PrevSibling(); ok && c.ParentEdgeKind() == f.cursors[stmt].ParentEdgeKind() {
		return c.Node()
	}
	return nil
}

// Discards reports whether a statement drops all that its call returns.
func Discards(stmt ast.Node) bool {
	if assign, ok := stmt.(*ast.AssignStmt); ok {
		return !slices.ContainsFunc(assign.Lhs, func(e ast.Expr) bool { return !IsBlank(e) })
	}
	return Is[*ast.ExprStmt](stmt)
}

// IsPadding is true of "_ = x", which is there only to please the compiler.
func IsPadding(stmt ast.Node) bool {
	assign, ok := stmt.(*ast.AssignStmt)
	return ok && Discards(stmt) && len(assign.Rhs) == 1 && Is[*ast.Ident](assign.Rhs[0])
}

// IsBlank reports whether n is the name _.
func IsBlank(n ast.Node) bool {
	name, ok := n.(*ast.Ident)
	return ok && name.Name == "_"
}
