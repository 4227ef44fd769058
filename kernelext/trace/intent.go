package trace

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/kernelext/trace/internal/probe"
)

// This file tells from the source what an append is meant to do, which is what
// separates a bug from an idiom that does the same to memory.

// filtered returns the slices that an append filters in place: it adds to their
// own start, in a loop that goes through their elements.
func (vs *variables) filtered(call *ast.CallExpr) (sources []probe.Use) {
	target := vs.tracked[vs.rootVar(call.Args[0])]
	if target == nil || vs.loopAround(call) == nil {
		return nil
	}
	for n := range ast.Preorder(vs.enclosing(call, isFunc)) {
		start, ok := n.(*ast.SliceExpr)
		if !ok || start.High == nil || root(start) == nil {
			continue
		}
		into := vs.assignedTo(start)
		u, tracked := vs.use(root(start))
		if !tracked || into == nil || vs.rootVar(into) != target.Var || vs.text(into) == vs.text(start.X) {
			continue
		}
		for loop := vs.loopAround(call); loop != nil && !within(loop, n.Pos()); loop = vs.loopAround(loop) {
			if slices.ContainsFunc(vs.all[u.Var].mentions, func(id *ast.Ident) bool { return within(loop, id.Pos()) && vs.goesThrough(id) }) {
				sources = append(sources, u)
			}
		}
	}
	return sources
}

func (s *syntax) goesThrough(id *ast.Ident) bool {
	e, _ := s.selected(id)
	user := s.parents[e]
	if is[*ast.SliceExpr](user) {
		user = s.parents[user]
	}
	return is[*ast.IndexExpr](user) || is[*ast.RangeStmt](user)
}

// concatenates reports whether an append joins two slices into a third, which
// nobody expects to stay shared with the first.
func (s *syntax) concatenates(call *ast.CallExpr) bool {
	return call.Ellipsis.IsValid() && !s.feedsItself(call, call.Args[0])
}

// pads reports whether a make that is appended to at once is there for its
// zeros. One as long as what is appended was meant as room for it.
func (s *syntax) pads(made *ast.CallExpr) bool {
	call, ok := s.parents[made].(*ast.CallExpr)
	if !ok || !s.calls(call, "append") {
		return false
	}
	return call.Args[0] != made || len(call.Args) != 2 || s.text(made.Args[1]) != "len("+s.text(call.Args[1])+")"
}

// loss says whether an append is to a parameter and can reach the caller.
func (vs *variables) loss(call *ast.CallExpr) probe.Loss {
	v, fn := vs.tracked[vs.storageOf(call.Args[0])], vs.enclosing(call, isFunc)
	switch {
	case v == nil || v.Kind() != types.ParamVar && v.Kind() != types.RecvVar || !within(fn, v.Pos()):
		return probe.NotLost
	case is[*ast.ReturnStmt](vs.parents[call]):
		return probe.LostIfDiscarded
	case vs.assignedTo(call) != nil && discards(vs.parents[call]):
		return probe.Lost
	case !vs.feedsItself(call, call.Args[0]):
		return probe.NotLost
	}
	from, loss := call.End(), probe.Lost
	for loop := vs.loopAround(call); loop != nil; loop = vs.loopAround(loop) {
		from = loop.Pos()
	}
	_, appended := vs.selected(root(call.Args[0]))
	var recurses, prints bool
	for _, mention := range v.mentions {
		e, path := vs.selected(mention)
		switch {
		case vs.enclosing(mention, isFunc) != fn:
			return probe.NotLost
		case !probe.Overlap(path, appended), vs.onlyChanges(e):
		case vs.receiverOf(e) == v && discards(vs.statementOf(e)):
			recurses = true
		case vs.onlyPrints(e, 0), mention.Pos() < from:
			prints = true
		case is[*ast.ReturnStmt](vs.parents[e]):
			loss = probe.LostIfDiscarded
		default:
			return probe.NotLost
		}
	}
	if recurses && prints { // a path that is passed down to be read, as in backtracking
		return probe.NotLost
	}
	return loss
}

// onlyChanges reports whether a use does no more than change or measure a slice.
func (s *syntax) onlyChanges(e ast.Expr) bool {
	switch user := s.parents[e].(type) {
	case *ast.CallExpr:
		if name := s.callee(user); name == "append" {
			return s.feedsItself(user, e)
		} else if strings.HasPrefix(name, "sort.") || strings.HasPrefix(name, "slices.") {
			return is[*ast.ExprStmt](s.parents[user])
		}
	case *ast.IndexExpr:
		if assign, ok := s.parents[user].(*ast.AssignStmt); ok && user.X == e {
			return assign.Lhs[0] == user
		}
		return is[*ast.IncDecStmt](s.parents[user]) && user.X == e
	}
	return s.how(e)&probe.Reads == 0
}

// receiverOf returns the parameter of one of the program's functions that e is passed as, or nil.
func (vs *variables) receiverOf(e ast.Expr) *variable {
	call, ok := vs.parents[e].(*ast.CallExpr)
	if !ok || vs.callee(call) != "" {
		return nil
	}
	signature, ok := vs.underlying(call.Fun).(*types.Signature)
	if i := slices.Index(call.Args, e); ok && i >= 0 && i < signature.Params().Len() {
		return vs.tracked[signature.Params().At(i)]
	}
	return nil
}

// onlyPrints reports whether a use prints a slice as it is, to look at it.
func (vs *variables) onlyPrints(e ast.Expr, depth int) bool {
	switch user := vs.parents[e].(type) {
	case *ast.IndexExpr, *ast.SliceExpr:
		return vs.onlyPrints(user.(ast.Expr), depth)
	case *ast.RangeStmt:
		return !slices.ContainsFunc(user.Body.List, func(stmt ast.Stmt) bool {
			call, ok := stmt.(*ast.ExprStmt)
			return !ok || !vs.prints(call.X)
		})
	case *ast.CallExpr:
		if param := vs.receiverOf(e); param != nil && depth < 2 && len(param.mentions) > 0 {
			return !slices.ContainsFunc(param.mentions, func(id *ast.Ident) bool {
				return !vs.calls(vs.parents[id], "len", "cap") && !vs.onlyPrints(id, depth+1)
			})
		}
		return vs.prints(user) && !user.Ellipsis.IsValid()
	}
	return false
}

// pointsAtElement returns the pointer variable that n gives the address of a slice's element, or nil.
func (s *syntax) pointsAtElement(n ast.Node) *types.Var {
	address, ok := n.(*ast.UnaryExpr)
	if !ok || address.Op != token.AND {
		return nil
	}
	element, indexed := ast.Unparen(address.X).(*ast.IndexExpr)
	if target, named := s.assignedTo(address).(*ast.Ident); named && indexed && is[*types.Slice](s.underlying(element.X)) && is[*types.Pointer](s.underlying(target)) {
		return s.rootVar(target)
	}
	return nil
}
