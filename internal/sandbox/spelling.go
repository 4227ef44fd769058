package sandbox

import (
	"go/ast"
	"go/token"
	"go/types"
)

// spelling is what the compiler goes by, and go/ssa does not keep.
type spelling struct {
	loops        []ast.Stmt
	assignedCall map[token.Pos]bool // the variables that are assigned a call or a conversion
	updates      map[token.Pos]bool // the calls in statements such as s = append(s, x)
	onTemporary  []token.Pos        // the appends such as append(s[:0], x)
}

func spellingOf(file *ast.File) spelling {
	s := spelling{assignedCall: map[token.Pos]bool{}, updates: map[token.Pos]bool{}}
	for n := range ast.Preorder(file) {
		switch n := n.(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			s.loops = append(s.loops, n.(ast.Stmt))
		case *ast.CallExpr:
			listsElements := len(n.Args) > 1 && !n.Ellipsis.IsValid()
			if types.ExprString(n.Fun) == "append" && listsElements && needsTemporary(n.Args[0]) {
				s.onTemporary = append(s.onTemporary, n.Lparen)
			}
		case *ast.ValueSpec:
			if n.Values != nil {
				_, s.assignedCall[n.Pos()] = n.Values[0].(*ast.CallExpr)
			}
		case *ast.AssignStmt:
			call, isCall := n.Rhs[0].(*ast.CallExpr)
			s.assignedCall[n.Pos()] = isCall
			if isPlain := len(n.Lhs) == 1 && n.Tok == token.ASSIGN; isPlain && isCall && len(call.Args) > 0 {
				s.updates[call.Lparen] = types.ExprString(n.Lhs[0]) == types.ExprString(call.Args[0])
			}
		}
	}
	return s
}

// bodyOf takes a function or a loop.
func bodyOf(n ast.Node) *ast.BlockStmt {
	switch n := n.(type) {
	case *ast.FuncDecl:
		return n.Body
	case *ast.FuncLit:
		return n.Body
	case *ast.ForStmt:
		return n.Body
	}
	return n.(*ast.RangeStmt).Body
}

// needsTemporary holds for s[i:j] and for a call. The compiler puts those in a variable, which it may use again.
func needsTemporary(e ast.Expr) bool {
	if call, ok := e.(*ast.CallExpr); ok {
		_, isConversion := call.Fun.(*ast.ArrayType)
		return !isConversion
	}
	_, isSliced := e.(*ast.SliceExpr)
	return isSliced
}
