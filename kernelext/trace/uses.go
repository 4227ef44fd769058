package trace

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/kernelext/trace/internal/probe"
)

const ordinaryUse = probe.Reads | probe.Keeps

// use says how a mention uses its variable, if that is one that is followed.
func (vs *variables) use(id *ast.Ident) (probe.Use, bool) {
	v := vs.tracked[vs.rootVar(id)]
	if v == nil {
		return probe.Use{}, false
	}
	e, path := vs.selected(id)
	u := probe.Use{Var: v.id, Path: path, How: vs.how(e)}
	if vs.hides(e) {
		u.How |= probe.Hides
	}
	return u, true
}

// selected climbs from a name through the fields selected from it.
func (s *syntax) selected(id *ast.Ident) (e ast.Expr, path string) {
	e, path = id, id.Name
	for {
		switch parent := s.parents[e].(type) {
		case *ast.ParenExpr:
			e = parent
		case *ast.StarExpr:
			e = parent
		case *ast.SelectorExpr:
			sel := s.info.Selections[parent]
			if sel == nil || sel.Kind() != types.FieldVal {
				return e, path
			}
			owner := sel.Recv()
			for _, i := range sel.Index() { // through embedded fields too
				if pointer, ok := owner.Underlying().(*types.Pointer); ok {
					owner = pointer.Elem()
				}
				field := owner.Underlying().(*types.Struct).Field(i)
				owner, path = field.Type(), path+"."+field.Name()
			}
			e = parent
		default:
			return e, path
		}
	}
}

func (s *syntax) isTarget(e ast.Expr) bool {
	assign, ok := s.parents[e].(*ast.AssignStmt)
	return ok && slices.Contains(assign.Lhs, e) && (assign.Tok == token.ASSIGN || assign.Tok == token.DEFINE)
}

func (s *syntax) how(e ast.Expr) probe.How {
	if s.isTarget(e) {
		return probe.Assigns
	}
	switch parent := s.parents[e].(type) {
	case *ast.ValueSpec:
		if slices.ContainsFunc(parent.Names, func(name *ast.Ident) bool { return name == e }) {
			return probe.Assigns
		}
	case *ast.IndexExpr:
		if parent.X == e {
			return s.howIndexed(parent)
		}
	case *ast.SliceExpr:
		return s.howSliced(parent)
	case *ast.RangeStmt:
		if parent.X != e {
			return probe.Assigns
		}
		if parent.Value == nil {
			return probe.Keeps
		}
	case *ast.CallExpr:
		return s.howPassed(e, parent)
	}
	return ordinaryUse
}

func (s *syntax) howIndexed(element ast.Expr) probe.How {
	for is[*ast.SelectorExpr](s.parents[element]) || is[*ast.IndexExpr](s.parents[element]) && root(s.parents[element].(ast.Expr)) == root(element) {
		element = s.parents[element].(ast.Expr)
	}
	switch {
	case s.isTarget(element):
		return probe.Indexes | probe.Keeps
	case s.prints(s.parents[element]):
		return ordinaryUse
	case s.emptied(s.parents[element]) != nil:
		return probe.Reuses
	}
	return ordinaryUse | probe.Indexes
}

func (s *syntax) howSliced(cut *ast.SliceExpr) probe.How {
	if s.emptied(cut) != nil {
		return probe.Reuses
	}
	how := probe.Cuts | s.how(cut)
	if cut.Slice3 {
		how |= probe.Clips
	}
	if s.feedsItself(cut, cut.X) && s.loopAround(cut) != nil {
		how |= probe.Reuses
	}
	return how
}

func (s *syntax) howPassed(arg ast.Expr, call *ast.CallExpr) probe.How {
	first := len(call.Args) > 0 && call.Args[0] == arg
	switch name := s.callee(call); {
	case name == "len", name == "cap":
		return probe.Keeps
	case name == "clear", name == "copy" && first:
		return probe.Touches | probe.Keeps
	case name == "copy", strings.HasSuffix(name, ".Clone"), name == "append" && !first && call.Ellipsis.IsValid(),
		name == "a conversion" && !types.Identical(s.underlying(call), s.underlying(arg)) && !s.prints(s.parents[call]):
		return probe.Reads
	case name == "slices.Clip":
		return ordinaryUse | probe.Clips
	case name == "", name == "append", name == "a conversion", s.prints(call),
		s.calls(call, "slices.Contains", "slices.Index", "slices.Equal", "strings.Join", "fmt.Sprint", "fmt.Sprintf"):
		return ordinaryUse
	}
	return ordinaryUse | probe.Touches
}

func (vs *variables) copiedLast(v *variable) bool {
	if len(v.mentions) == 0 {
		return false
	}
	last, _ := vs.use(v.mentions[len(v.mentions)-1])
	return last.How&ordinaryUse == probe.Reads
}

// discards reports whether a statement drops all that its call returns.
func discards(stmt ast.Node) bool {
	if assign, ok := stmt.(*ast.AssignStmt); ok {
		return !slices.ContainsFunc(assign.Lhs, func(e ast.Expr) bool { return !is[*ast.Ident](e) || root(e).Name != "_" })
	}
	return is[*ast.ExprStmt](stmt)
}

// discardsOwnCall is false for fmt.Println(f(s)), which uses what f returns.
func (s *syntax) discardsOwnCall(stmt ast.Node) bool {
	calls := 0
	for n := range ast.Preorder(stmt) {
		if is[*ast.CallExpr](n) && !s.calls(n, "len", "cap", "a conversion") {
			calls++
		}
	}
	return discards(stmt) && calls == 1
}

// hides reports whether e goes into a channel, a reader, an iterator or the like.
func (s *syntax) hides(e ast.Expr) bool {
	taker := s.enclosing(e, func(n ast.Node) bool {
		call, ok := n.(*ast.CallExpr)
		if !ok || s.callee(call) == "" {
			return is[ast.Stmt](n)
		}
		t := s.underlying(call)
		return is[*types.Pointer](t) || is[*types.Signature](t) || is[*types.Interface](t)
	})
	return is[*ast.CallExpr](taker) || is[*ast.SendStmt](taker)
}
