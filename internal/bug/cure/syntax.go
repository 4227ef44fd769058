package cure

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/slicelab/slicelab/internal/gocode/load"
)

func (f *finder) isSlice(e ast.Expr) bool {
	found := f.Info.Types[e]
	return found.IsValue() && !found.IsNil() && sliceOf(found.Type) != nil
}

// sliceOf returns the slice type behind a type or a type parameter, or nil.
func sliceOf(t types.Type) *types.Slice {
	if t == nil {
		return nil
	}
	if parameter, ok := types.Unalias(t).(*types.TypeParam); ok {
		return sliceInConstraint(parameter.Constraint())
	}
	slice, _ := t.Underlying().(*types.Slice)
	return slice
}

func sliceInConstraint(t types.Type) *types.Slice {
	switch t := t.Underlying().(type) {
	case *types.Slice:
		return t
	case *types.Union:
		if t.Len() == 1 {
			return sliceInConstraint(t.Term(0).Type())
		}
	case *types.Interface:
		for embedded := range t.EmbeddedTypes() {
			if slice := sliceInConstraint(embedded); slice != nil {
				return slice
			}
		}
	}
	return nil
}

// isPure reports whether e can be written twice: it is short and has no effect.
func isPure(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.Ident:
		return true
	case *ast.BasicLit:
		return e.Kind == token.INT || e.Kind == token.CHAR || e.Value[0] == '"'
	case *ast.ParenExpr:
		return isPure(e.X)
	case *ast.StarExpr:
		return isPure(e.X)
	case *ast.SelectorExpr:
		return isPure(e.X)
	case *ast.IndexExpr:
		return isPure(e.X) && isPure(e.Index)
	case *ast.BinaryExpr:
		return isPure(e.X) && isPure(e.Y)
	case *ast.CallExpr:
		name, ok := e.Fun.(*ast.Ident)
		return ok && name.Name == "len" && len(e.Args) == 1 && isPure(e.Args[0])
	}
	return false
}

// isClipped reports whether e is s[i:j:j] or slices.Clip(s).
func isClipped(file *load.File, e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.SliceExpr:
		return e.Slice3 && file.Text(e.High) == file.Text(e.Max)
	case *ast.CallExpr:
		return file.Text(e.Fun) == "slices.Clip"
	}
	return false
}

// outermost steps out of parentheses, of conversions that keep the array, and of sort.Reverse.
func (f *finder) outermost(c inspector.Cursor) inspector.Cursor {
	for {
		call, isCall := c.Parent().Node().(*ast.CallExpr)
		keeps := isCall && f.isConversion(call) && (f.isSlice(call) || isInterface(f.Info.TypeOf(call)))
		if c.ParentEdgeKind() != edge.ParenExpr_X && !keeps && (!isCall || f.callee(call) != "sort.Reverse") {
			return c
		}
		c = c.Parent()
	}
}

func isInterface(t types.Type) bool { return t != nil && types.IsInterface(t) }

// assignedTo returns the variable, field or element that gets the value at c, or nil.
func assignedTo(c inspector.Cursor) ast.Expr {
	switch role, index := c.ParentEdge(); role {
	case edge.AssignStmt_Rhs:
		if assign := c.Parent().Node().(*ast.AssignStmt); len(assign.Lhs) == len(assign.Rhs) {
			return assign.Lhs[index]
		}
	case edge.ValueSpec_Values:
		if spec := c.Parent().Node().(*ast.ValueSpec); len(spec.Names) == len(spec.Values) {
			return spec.Names[index]
		}
	}
	return nil
}

// inList reports whether another statement can be put beside the one at c.
func inList(c inspector.Cursor) bool {
	role := c.ParentEdgeKind()
	return role == edge.BlockStmt_List || role == edge.CaseClause_Body || role == edge.CommClause_Body
}

func enclosingFunc(c inspector.Cursor) ast.Node {
	for fn := range c.Enclosing((*ast.FuncDecl)(nil), (*ast.FuncLit)(nil)) {
		return fn.Node()
	}
	return nil
}

func bodyOf(fn ast.Node) *ast.BlockStmt {
	if literal, ok := fn.(*ast.FuncLit); ok {
		return literal.Body
	}
	return fn.(*ast.FuncDecl).Body
}

func funcName(c inspector.Cursor) string {
	for fn := range c.Enclosing((*ast.FuncDecl)(nil)) {
		decl := fn.Node().(*ast.FuncDecl)
		if decl.Recv != nil && len(decl.Recv.List) > 0 {
			for n := range ast.Preorder(decl.Recv.List[0].Type) {
				if name, ok := n.(*ast.Ident); ok {
					return name.Name + "." + decl.Name.Name
				}
			}
		}
		return decl.Name.Name
	}
	return ""
}

// lookup returns what a name means at a position.
func lookup(file *load.File, name string, pos token.Pos) types.Object {
	_, found := file.Info.Scopes[file.Syntax].Innermost(pos).LookupParent(name, pos)
	return found
}
