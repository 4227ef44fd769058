package cure

import (
	"cmp"
	"go/ast"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/slicelab/slicelab/internal/bug/intent"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// rank says where a reviewer would mend a bug that several sites can cure.
type rank int

const (
	accepted rank = iota // has a comment that answers for it
	promised             // is in a function whose comment promises a copy
	collects             // adds a working slice to a list of results
	takes                // appends to, or keeps, what is plainly somebody else's
	changes              // writes to what it was given
	cuts                 // hands out a piece with room behind it
	exposes              // keeps or returns a slice across the edge of a type
	relays               // keeps or changes what another site gave it
	reuses               // grows or reuses its own buffer, as it means to
	passes               // only passes it on
	inTest               // is added to the rank of a site in a test
)

// Compare orders sites by how likely a reviewer is to fix each, if the cure of
// either would do.
func Compare(a, b *Site) int { return cmp.Or(a.Rank()-b.Rank(), int(a.byCode-b.byCode), a.ID-b.ID) }

// Rank is the class of a site in the order of [Compare]; the lowest comes first.
func (s *Site) Rank() int {
	if s.File.IsTest() {
		return int(s.rank + inTest)
	}
	return int(s.rank)
}

// rank takes hints: a function that promises a copy is at fault if it makes none. If it
// warns that it shares, its caller is.
func (f *finder) rank(s *Site) rank {
	switch {
	case s.Accepted:
		return accepted
	case s.byCode >= reuses || s.Kind == Borrowed:
	case intent.PromisesCopy.In(s.Func[strings.LastIndexByte(s.Func, '.')+1:], s.Doc):
		return promised
	case intent.AdmitsSharing.In(s.Doc):
		return reuses
	}
	return s.byCode
}

func (f *finder) rankByCode(c inspector.Cursor, s *Site) rank {
	_, isCall := s.Expr.(*ast.CallExpr)
	switch {
	case s.Kind == Append:
		return f.rankAppend(c, s.Expr)
	case s.Kind == Borrowed || s.Kind == Ranged:
		return takes
	case s.Kind == Passed:
		return passes
	case f.Emptied(s.Expr) && (s.Kind != Piece || !f.isGiven(s.Expr)):
		return reuses
	case s.Kind == Piece:
		return cuts
	case isCall:
		return relays
	case s.Kind == Stored:
		return f.rankStored(c, s.Expr)
	case s.Kind == Copied && !isDereference(c) && (f.local(s.Expr) == nil || !f.local(s.Expr).kept):
		return relays
	case s.Kind == Returned || s.Kind == Copied:
		return exposes
	case s.Kind == InPlace && !f.isGiven(s.Expr) && f.isPutBack(c, s.Expr), f.writesForCaller(c, s):
		return reuses
	case s.Kind == InPlace && !f.isGiven(s.Expr):
		return relays
	}
	return changes
}

func (f *finder) rankAppend(c inspector.Cursor, s ast.Expr) rank {
	v := f.local(f.origin(s))
	switch {
	case f.Emptied(s) && !f.isGiven(s), v != nil && v.emptied, f.goesBack(c, v):
		return reuses
	case !f.isPutBack(c, s), f.isFieldOfCopy(f.origin(s)):
		return takes
	case v == nil || !v.foreign || v.captured:
		return reuses
	case v.body == nil && f.LoopAround(c.Node()) != nil:
		return relays
	}
	return takes
}

func (f *finder) rankStored(c inspector.Cursor, e ast.Expr) rank {
	v := f.local(f.origin(e))
	if target := f.assignedTo(c); syntax.Is[*ast.AssignStmt](c.Node()) || target != nil && f.local(target) != nil && (v == nil || v.firstWrite == nil) {
		return relays
	}
	if c.ParentEdgeKind() == edge.CallExpr_Args && v != nil && (v.captured || v.body != nil && v.handedOn && f.recurses(c)) {
		return collects
	}
	return exposes
}

// isPutBack reports whether the call at or around c is assigned to the slice that it works on.
func (f *finder) isPutBack(c inspector.Cursor, s ast.Expr) bool {
	if c.Node() == s {
		c = c.Parent()
	}
	target := f.assignedTo(c)
	return target != nil && f.Text(target) == f.Text(f.origin(s))
}

// goesBack reports whether the value at c is stored where v came from, as in
// "v := m[k]; m[k] = append(v, x)".
func (f *finder) goesBack(c inspector.Cursor, v *local) bool {
	target := f.assignedTo(c)
	return v != nil && v.source != nil && target != nil && f.Text(target) == f.Text(v.source)
}

// isGiven reports whether e is, or is cut from, a parameter.
func (f *finder) isGiven(e ast.Expr) bool {
	v := f.local(f.origin(e))
	return v != nil && v.body != nil && syntax.SliceOf(f.Info.TypeOf(v.name)) != nil
}

// isFieldOfCopy reports whether e is a field of a local struct that was copied from another.
func (f *finder) isFieldOfCopy(e ast.Expr) bool {
	field, ok := e.(*ast.SelectorExpr)
	if !ok {
		return false
	}
	v, selection := f.local(field.X), f.Info.Selections[field]
	return v != nil && v.foreign && selection != nil && !selection.Indirect()
}

// writesForCaller reports whether a function without results writes to its
// parameter, which is then likely to be its purpose.
func (f *finder) writesForCaller(c inspector.Cursor, s *Site) bool {
	decl, ok := f.Enclosing(c.Node(), syntax.IsFunc).(*ast.FuncDecl)
	return ok && decl.Type.Results == nil && f.isGiven(s.Expr) && !f.local(f.origin(s.Expr)).kept
}

// recurses reports whether the function around c may call itself.
func (f *finder) recurses(c inspector.Cursor) bool {
	decl, ok := f.Enclosing(c.Node(), syntax.IsFunc).(*ast.FuncDecl)
	if !ok {
		return true
	}
	for n := range ast.Preorder(decl.Body) {
		if name, ok := n.(*ast.Ident); ok {
			if fn, ok := f.Info.Uses[name].(*types.Func); ok && fn.Origin() == f.Info.Defs[decl.Name] {
				return true
			}
		}
	}
	return false
}

// isDereference reports whether c is the likes of "x := *p".
func isDereference(c inspector.Cursor) bool {
	assign, ok := c.Node().(*ast.AssignStmt)
	if ok {
		_, ok = assign.Rhs[0].(*ast.StarExpr)
	}
	return ok
}
