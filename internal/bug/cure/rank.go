package cure

import (
	"cmp"
	"go/ast"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/bug/intent"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// rank says where a reviewer would fix a bug that several sites can fix.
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

// Compare orders sites by how likely a reviewer is to fix each, if the fix of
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

func (f *finder) rankByCode(at ast.Node, s *Site) rank {
	switch {
	case s.Kind == Append:
		return f.rankAppend(at.(ast.Expr), s.Expr)
	case s.Kind == Borrowed || s.Kind == Ranged:
		return takes
	case s.Kind == Passed:
		return passes
	case f.Emptied(s.Expr) && (s.Kind != Piece || !f.isGiven(s.Expr)):
		return reuses
	case s.Kind == Piece:
		return cuts
	case syntax.Is[*ast.CallExpr](s.Expr):
		return relays
	case s.Kind == Stored:
		return f.rankStored(at, s.Expr)
	case s.Kind == Copied && !isDereference(at) && !f.hasUse(f.local(s.Expr), f.keeps):
		return relays
	case s.Kind == Returned || s.Kind == Copied:
		return exposes
	case s.Kind == InPlace && !f.isGiven(s.Expr) && f.isPutBack(s.Expr), f.writesForCaller(at, s.Expr):
		return reuses
	case s.Kind == InPlace && !f.isGiven(s.Expr):
		return relays
	}
	return changes
}

// rankAppend is given the built-in append to s, or s itself if a library appends.
func (f *finder) rankAppend(at, s ast.Expr) rank {
	v := f.source(s)
	// As in "v := buf[:0]", or "v := m[k]; m[k] = append(v, x)".
	isReused := func(value ast.Expr) bool { return f.Emptied(value) || f.FeedsItself(at, value) }
	switch {
	case f.Emptied(s) && !f.isGiven(s), slices.ContainsFunc(f.Values(v), isReused):
		return reuses
	case !f.isPutBack(s), f.isFieldOfCopy(f.Origin(s)):
		return takes
	case v == nil || !f.isForeign(v) || f.isCaptured(v):
		return reuses
	case f.scopeOf(v) == nil && f.LoopAround(at) != nil:
		return relays
	}
	return takes
}

func (f *finder) rankStored(at ast.Node, e ast.Expr) rank {
	v := f.source(e)
	switch {
	case syntax.Is[*ast.AssignStmt](at), f.local(f.AssignedTo(e)) != nil && !f.hasUse(v, f.writes):
		return relays
	case f.Calls(f.Parent(e), "append") && (f.isCaptured(v) || f.isGiven(e) && f.recurses(e)):
		return collects
	}
	return exposes
}

// isPutBack reports whether s is the argument of a call that is assigned back to it.
func (f *finder) isPutBack(s ast.Expr) bool {
	call, _ := f.Parent(s).(ast.Expr)
	return f.FeedsItself(call, f.Origin(s))
}

// isGiven reports whether e is, or is cut from, a parameter.
func (f *finder) isGiven(e ast.Expr) bool {
	return f.scopeOf(f.source(e)) != nil && f.IsSlice(f.Origin(e))
}

// isFieldOfCopy reports whether e is a field of a local struct that was copied from another.
func (f *finder) isFieldOfCopy(e ast.Expr) bool {
	v := f.local(f.Declaration(f.StorageOf(e)))
	return v != nil && syntax.Is[*ast.SelectorExpr](e) && f.isForeign(v)
}

// writesForCaller reports whether a function without results writes to its
// parameter, which is then likely to be its purpose.
func (f *finder) writesForCaller(at ast.Node, e ast.Expr) bool {
	decl, ok := f.FuncAt(at).(*ast.FuncDecl)
	return ok && decl.Type.Results == nil && f.isGiven(e) && !f.hasUse(f.source(e), f.keeps)
}

// recurses reports whether the function around n may call itself.
func (f *finder) recurses(n ast.Node) bool {
	fn := f.FuncOf(n)
	return !syntax.Is[*ast.FuncDecl](fn.Node) || slices.ContainsFunc(f.Mentions(fn.Object), func(e ast.Expr) bool {
		return syntax.Within(fn.Body, e.Pos())
	})
}

// isDereference reports whether n is the likes of "x := *p".
func isDereference(n ast.Node) bool {
	assign, ok := n.(*ast.AssignStmt)
	return ok && syntax.Is[*ast.StarExpr](assign.Rhs[0])
}
