package trace

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// syntax answers questions about a type-checked program.
type syntax struct {
	*program
	info    *types.Info
	parents map[ast.Node]ast.Node
}

func newSyntax(p *program, info *types.Info) *syntax {
	s := &syntax{p, info, map[ast.Node]ast.Node{}}
	ast.PreorderStack(p.file, nil, func(n ast.Node, stack []ast.Node) bool {
		if len(stack) > 0 {
			s.parents[n] = stack[len(stack)-1]
		}
		return true
	})
	return s
}

func is[T any](v any) bool {
	_, ok := v.(T)
	return ok
}

func isFunc(n ast.Node) bool { return is[*ast.FuncDecl](n) || is[*ast.FuncLit](n) }

func isLoop(n ast.Node) bool { return is[*ast.ForStmt](n) || is[*ast.RangeStmt](n) }

func within(n ast.Node, pos token.Pos) bool { return n.Pos() <= pos && pos < n.End() }

// enclosing returns the nearest ancestor that is wanted, or nil.
func (s *syntax) enclosing(n ast.Node, wanted func(ast.Node) bool) ast.Node {
	for n = s.parents[n]; n != nil && !wanted(n); {
		n = s.parents[n]
	}
	return n
}

// funcAt returns n if it is a function, or else the function around it.
func (s *syntax) funcAt(n ast.Node) ast.Node {
	if isFunc(n) {
		return n
	}
	return s.enclosing(n, isFunc)
}

// loopAround returns the innermost loop around n in its own function, or nil.
func (s *syntax) loopAround(n ast.Node) ast.Node {
	if found := s.enclosing(n, func(n ast.Node) bool { return isLoop(n) || isFunc(n) }); isLoop(found) {
		return found
	}
	return nil
}

func (s *syntax) statementOf(n ast.Node) ast.Node {
	return s.enclosing(n, func(n ast.Node) bool { return is[ast.Stmt](n) })
}

// inList reports whether other statements can be put before and after n.
func (s *syntax) inList(n ast.Node) bool {
	if !is[ast.Stmt](n) || is[*ast.CaseClause](n) || is[*ast.CommClause](n) || is[*ast.LabeledStmt](n) || is[*ast.EmptyStmt](n) {
		return false
	}
	if clause, ok := s.parents[n].(*ast.CommClause); ok {
		return clause.Comm != n
	}
	parent := s.parents[n]
	return is[*ast.BlockStmt](parent) || is[*ast.CaseClause](parent) || is[*ast.LabeledStmt](parent)
}

// callee names what a call calls: "append", "fmt.Println", "a conversion", or
// "" for the program's own functions and for function values.
func (s *syntax) callee(call *ast.CallExpr) string {
	if s.info.Types[call.Fun].IsType() {
		return "a conversion"
	}
	fun := ast.Unparen(call.Fun)
	if generic, ok := fun.(*ast.IndexExpr); ok {
		fun = generic.X
	}
	if sel, ok := fun.(*ast.SelectorExpr); ok {
		fun = sel.Sel
	}
	id, _ := fun.(*ast.Ident)
	switch object := s.info.Uses[id].(type) {
	case *types.Builtin:
		return object.Name()
	case *types.Func:
		if object.Pkg() != nil && object.Pkg().Path() != "main" {
			return object.Pkg().Name() + "." + object.Name()
		}
	}
	return ""
}

func (s *syntax) calls(n ast.Node, names ...string) bool {
	call, ok := n.(*ast.CallExpr)
	return ok && slices.Contains(names, s.callee(call))
}

func (s *syntax) prints(n ast.Node) bool {
	return s.calls(n, "print", "println", "fmt.Print", "fmt.Printf", "fmt.Println", "fmt.Fprint", "fmt.Fprintf", "fmt.Fprintln",
		"log.Print", "log.Printf", "log.Println")
}

// repeatable reports whether e can be written out and evaluated a second time.
func (s *syntax) repeatable(e ast.Expr) bool {
	for n := range ast.Preorder(e) {
		switch n := n.(type) {
		case *ast.CallExpr:
			convertsNil := s.calls(n, "a conversion") && s.info.Types[n.Args[0]].IsNil()
			if !convertsNil && !s.calls(n, "len", "cap", "min", "max") {
				return false
			}
		case *ast.UnaryExpr:
			if n.Op == token.ARROW {
				return false
			}
		case *ast.CompositeLit, *ast.FuncLit:
			return false
		}
	}
	return !strings.Contains(s.text(e), "\n")
}

// emptied returns x if e is x[:0], or else nil.
func (s *syntax) emptied(e ast.Node) ast.Expr {
	if cut, ok := e.(*ast.SliceExpr); ok && cut.High != nil && !cut.Slice3 {
		if high := s.info.Types[cut.High].Value; high != nil && constant.Sign(high) == 0 {
			return cut.X
		}
	}
	return nil
}

// assignedTo returns the left side that a right side goes to, or nil.
func (s *syntax) assignedTo(e ast.Expr) ast.Expr {
	switch parent := s.parents[e].(type) {
	case *ast.AssignStmt:
		if i := slices.Index(parent.Rhs, e); i >= 0 && len(parent.Lhs) == len(parent.Rhs) {
			return parent.Lhs[i]
		}
	case *ast.ValueSpec:
		if i := slices.Index(parent.Values, e); i >= 0 && len(parent.Names) == len(parent.Values) {
			return parent.Names[i]
		}
	}
	return nil
}

// feedsItself reports whether e, made from source, is assigned back to source.
func (s *syntax) feedsItself(e, source ast.Expr) bool {
	target := s.assignedTo(e)
	return target != nil && s.text(target) == s.text(source) && is[*ast.AssignStmt](s.parents[e]) &&
		(!is[*ast.Ident](target) || s.rootVar(target) == s.rootVar(source))
}

// root returns the name that a chain of selectors, indices and slicings starts from, or nil.
func root(e ast.Expr) *ast.Ident {
	for {
		switch n := ast.Unparen(e).(type) {
		case *ast.Ident:
			return n
		case *ast.SelectorExpr:
			e = n.X
		case *ast.IndexExpr:
			e = n.X
		case *ast.SliceExpr:
			e = n.X
		case *ast.StarExpr:
			e = n.X
		default:
			return nil
		}
	}
}

func (s *syntax) rootVar(e ast.Expr) *types.Var {
	v, _ := s.info.ObjectOf(root(e)).(*types.Var)
	return v
}

func (s *syntax) underlying(e ast.Expr) types.Type {
	if t := s.info.TypeOf(e); t != nil {
		return t.Underlying()
	}
	return nil
}

// storageOf returns the variable whose own memory e is a part of, or nil if e
// lies behind a pointer, a slice or a map.
func (s *syntax) storageOf(e ast.Expr) *types.Var {
	switch n := ast.Unparen(e).(type) {
	case *ast.Ident:
		return s.rootVar(n)
	case *ast.SelectorExpr:
		if sel := s.info.Selections[n]; sel != nil && !sel.Indirect() {
			return s.storageOf(n.X)
		}
	case *ast.IndexExpr:
		if is[*types.Array](s.underlying(n.X)) {
			return s.storageOf(n.X)
		}
	}
	return nil
}

// addressed returns the variable whose address n takes, or nil.
func (s *syntax) addressed(n ast.Node) *types.Var {
	switch n := n.(type) {
	case *ast.UnaryExpr:
		if n.Op == token.AND {
			return s.storageOf(n.X)
		}
	case *ast.SliceExpr:
		if is[*types.Array](s.underlying(n.X)) {
			return s.storageOf(n.X)
		}
	case *ast.SelectorExpr:
		sel := s.info.Selections[n]
		if sel != nil && sel.Kind() == types.MethodVal && !sel.Indirect() && !is[*types.Pointer](s.underlying(n.X)) {
			if receiver := sel.Obj().(*types.Func).Signature().Recv(); receiver != nil && is[*types.Pointer](receiver.Type()) {
				return s.storageOf(n.X)
			}
		}
	}
	return nil
}

func (s *syntax) funcName(fn ast.Node) string {
	switch fn := fn.(type) {
	case *ast.FuncDecl:
		return fn.Name.Name
	case *ast.FuncLit:
		if name, ok := s.assignedTo(fn).(*ast.Ident); ok {
			return name.Name
		}
		return "func literal"
	}
	return "init"
}
