package bug

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/slicelab/slicelab/internal/bug/intent"
	"github.com/slicelab/slicelab/internal/bug/probe"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// shallowCopy is headers that were copied as though that copied their elements: one
// header, those in a struct, or the rows of a grid. The program goes on to use both
// as values of their own, one of them is written, and a real copy changes the output.
var shallowCopy = &Kind{
	Name:    "shallow-copy",
	Summary: "a copy of a header, a struct or a grid that is taken for a copy of the elements",
	Lesson:  sharingLesson,
	Forms: map[string]Wording{
		"slice": {"This copies the header of {name} and not its elements, so a later write shows in both.", cloneKept},
		"struct": {"This copies {name} with the headers in it and not their elements, so a later write shows in both.",
			"Clone each slice in the struct too."},
		"shared": {
			"{name} is not a copy: it shares its array with another slice, " +
				"and what is written through one is read through the other.",
			cloneFirst,
		},
		"grid": {"This copy of {name} has the same rows as the original, so a later write to a row shows in both.",
			"Clone each row too."},
	},
	Sites: map[string]string{
		"shallow-copy":   "Copying the struct copies only the header of %s, so both structs share its array.",
		"returned-slice": "This returns %s without copying it, so the caller and this code share one array.",
	},
	Watch: (*Pass).watchSharing,
	Judge: func(p *Pass) {
		for _, s := range p.shares() {
			suspect, table := Suspect{Form: "slice", Evidence: unless(s.saysItShares())}, p.tableOf(s.e)
			switch original := p.clonedTable(s.e); {
			case table == s.e && original == nil: // the rows of a new table are watched where they come from
				continue
			case original != nil:
				suspect.Form, suspect.Name = "grid", p.Text(original)
			case table != nil:
				suspect.Form = "grid"
			case !s.isTakenForACopy():
				s.accuse(Suspect{Form: "shared", Evidence: Shares})
				continue
			case !p.IsSlice(s.e):
				suspect.Form = "struct"
			}
			s.accuse(suspect)
		}
	},
}

// saysItShares reports whether a name or a comment says that the sharing is meant.
func (s *share) saysItShares() bool {
	fn := s.FuncOf(s.e)
	return s.holder != nil && intent.Alias.In(s.holder.Name()) || intent.Alias.In(fn.Name) ||
		s.tableOf(s.e) == nil && intent.AdmitsSharing.In(fn.Doc)
}

// isTakenForACopy reports whether the whole of a value gets a second name, and both are then used as values of their
// own.
func (s *share) isTakenForACopy() bool {
	original, container := s.bare(s.e), s.containerOf(s.e)
	source := s.Named(original)
	isField := source != nil && source.IsField()
	switch {
	case s.isGivenHeader(s.e), syntax.Is[*ast.SliceExpr](original):
		return false
	case container != nil: // a history beside the state, a struct that is filled again, or each row of a grid
		return isField && s.RootVar(container) == s.RootVar(original) || s.saw(s.e, probe.Refilled) ||
			s.isCopiedRow(container)
	case !isPlain(original) || s.RootVar(original) == nil:
		return false
	case isField && s.goesIntoTwin():
		return true
	case s.isReturned(s.e): // a getter, unless its result is only there to be filled
		return isField && (!s.isWritten || s.has(s.isShown) || !s.has(s.fillsInALoop))
	case s.holder == nil || s.isCursor() || !s.has(s.reads):
		return false
	case s.holder.Kind() != types.LocalVar: // one field of a value keeps what another held
		return s.RootVar(s.AssignedTo(s.e)) == s.RootVar(original)
	}
	// A name may be a shorthand, to write through or for a field. It is none if the original is still in use beside it.
	isShown := s.has(s.readsWhole) && (!syntax.IsParam(source) || !s.IsSlice(s.e))
	if s.isWritten {
		return isShown || s.usesOriginalToo()
	}
	return isShown || !isField || slices.ContainsFunc(s.Mentions(source), s.isLater)
}

func (s *share) isShown(use ast.Expr) bool { return use != s.used(s.e) && s.readsWhole(use) }

func (p *Pass) fillsInALoop(use ast.Expr) bool { return p.LoopAround(use) != nil && p.changes(use) }

// isCursor reports whether the second name is cut down, as in rest = rest[n:], or swapped, as in from, to = to, from.
func (s *share) isCursor() bool {
	return slices.ContainsFunc(s.Mentions(s.holder), func(use ast.Expr) bool {
		part, _ := s.Selected(use)
		assign, ok := s.Parent(part).(*ast.AssignStmt)
		return ok && s.IsTarget(part) && s.IsSlice(part) &&
			slices.ContainsFunc(assign.Rhs, func(value ast.Expr) bool { return s.Same(s.Origin(value), part) })
	})
}

// usesOriginalToo reports whether the function goes on to read by the first name.
func (s *share) usesOriginalToo() bool {
	original := s.bare(s.e)
	return slices.ContainsFunc(s.Mentions(s.RootVar(original)), func(use ast.Expr) bool {
		part, _ := s.Selected(use)
		return s.isLater(use) && probe.Overlap(s.Text(part), s.Text(original)) && s.reaches(part, s.reads)
	})
}

func (s *share) isLater(use ast.Expr) bool {
	return use.Pos() >= s.e.End() && s.FuncAt(use) == s.FuncAt(s.e)
}

// goesIntoTwin reports whether a field is copied to the same field of another value, which the function returns.
func (s *share) goesIntoTwin() bool {
	field, fn := s.holder, s.FuncOf(s.e)
	switch user := s.user(s.e).(type) {
	case *ast.KeyValueExpr:
		field = s.fieldOf(user)
	case *ast.CompositeLit:
		field = s.fieldOf(s.used(s.e))
	}
	return field == s.Named(s.e) && s.answers(fn) &&
		types.Identical(fn.Signature.Results().At(0).Type(), s.RootVar(s.bare(s.e)).Type())
}

// isCopiedRow reports whether a loop puts every row of one grid into another, and not only those that it picks.
func (s *share) isCopiedRow(grid ast.Expr) bool {
	from := s.collectionOf(s.Named(s.e))
	if row, ok := s.bare(s.e).(*ast.IndexExpr); ok {
		from = row.X
	}
	isEveryRound := syntax.IsLoop(s.Parent(s.Parent(s.StatementOf(s.e))))
	return from != nil && isEveryRound && s.IsSlice(s.e) && s.IsSlice(from) == s.IsSlice(grid) && !s.Same(from, grid)
}

// isPlain reports whether e has no call and no index in it.
func isPlain(e ast.Expr) bool {
	return !syntax.Contains(e, func(n ast.Node) bool {
		return syntax.Is[*ast.CallExpr](n) || syntax.Is[*ast.IndexExpr](n)
	})
}
