package bug

import (
	"go/ast"
	"go/types"
	"regexp"

	"github.com/slicelab/slicelab/internal/bug/probe"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// shallowCopy is a header, or a struct with one, that was copied as though that
// copied its elements. Only a name such as Clone or backup, or a struct that is
// collected again and again while it changes, says that no sharing was meant.
var shallowCopy = &Kind{
	Name:    "shallow-copy",
	Summary: "a copy of a header taken for a copy of the elements",
	Lesson:  sharingLesson,
	Forms: map[string]Wording{
		"slice":  {"This copies the header of {name} and not its elements, so a later write shows in both.", cloneKept},
		"struct": {"This copies {name} with the headers in it and not their elements, so a later write shows in both.", "Clone each slice in the struct too."},
	},
	Sites: map[string]string{
		"shallow-copy":   "Copying the struct copies only the header of %s, so both structs share its array.",
		"returned-slice": "This returns %s without copying it, so the caller and this code share one array.",
	},
	Watch: func(p *Pass, n ast.Node) Sensor {
		switch e, _ := n.(ast.Expr); {
		case e == nil || !p.Info.Types[e].IsValue() || !p.assignable(e):
			return 0
		case p.IsSlice(e):
			return sensorIf(p.isCalledACopy(e), Keep)
		default:
			return sensorIf(SlicesIn(p.File, e) != nil && p.standsAlone(e) && (p.isCalledACopy(e) || p.isCollected(e)), Fields)
		}
	},
	Judge: func(p *Pass) {
		for s := range p.sighted(probe.Changed, probe.Refilled) {
			switch e := s.Node.(ast.Expr); {
			case !p.assignable(e) || p.IsTarget(e):
			case s.What == probe.Changed && p.isCalledACopy(e) && p.IsSlice(e):
				p.report(s, Suspect{Form: "slice", Name: p.Text(e), Cure: p.cloned(e)})
			case s.What == probe.Changed && p.isCalledACopy(e), s.OtherNode == e && !p.IsSlice(e) && p.isCollected(e):
				p.report(s, Suspect{Form: "struct", Name: p.Text(e), Cure: p.clonedFields(e)})
			}
		}
	},
}

var copyName = regexp.MustCompile(`^(?i:deep)?(?i:clone|copy|copied|dup|snap|backup|saved|checkpoint)|[a-z](Clone|Copy|Snapshot|Backup)$`)

func (p *Pass) isCalledACopy(e ast.Expr) bool {
	target := p.AssignedTo(e)
	if v := p.Named(target); v != nil && copyName.MatchString(v.Name()) {
		return true
	}
	leaves := p.isStored(e) || syntax.Is[*ast.ReturnStmt](p.Parent(e)) && p.IsSlice(e) || target != nil && !p.IsSlice(e)
	return leaves && copyName.MatchString(p.FuncOf(e).Name) && syntax.IsParam(p.RootVar(e))
}

// standsAlone reports whether e can be evaluated ahead of its statement.
func (p *Pass) standsAlone(e ast.Expr) bool {
	stmt := p.StatementOf(e)
	return p.InList(stmt) && (syntax.Is[*ast.AssignStmt](stmt) || syntax.Is[*ast.SendStmt](stmt)) && !p.CallsOwn(stmt)
}

// isCollected reports whether e outlives the rounds of a loop, and is appended or sent.
func (p *Pass) isCollected(e ast.Expr) bool {
	if v := p.RootVar(e); v == nil || syntax.Within(p.LoopAround(e), v.Pos()) {
		return false
	}
	send, sent := p.Parent(e).(*ast.SendStmt)
	return sent && send.Value == e || p.Calls(p.Parent(e), "append") && p.containerOf(e) != nil
}

// SlicesIn returns the slice fields of a struct value, as ".rows" or ".state.cells".
func SlicesIn(f *syntax.File, e ast.Expr) []string { return slicesIn(f.Underlying(e), f.Types) }

func slicesIn(t types.Type, own *types.Package) (paths []string) {
	fields, ok := t.(*types.Struct)
	for i := 0; ok && i < fields.NumFields(); i++ {
		field := fields.Field(i)
		inner := slicesIn(field.Type().Underlying(), own)
		if syntax.Is[*types.Slice](field.Type().Underlying()) {
			inner = []string{""}
		}
		for _, path := range inner {
			if field.Name() != "_" && (field.Exported() || field.Pkg() == own) {
				paths = append(paths, "."+field.Name()+path)
			}
		}
	}
	return paths
}

// clonedFields gives the copy arrays of its own or, if that has no name, the original.
func (p *Pass) clonedFields(e ast.Expr) *Cure {
	stmt, owner := p.StatementOf(e), e
	if target := p.AssignedTo(e); syntax.Is[*ast.Ident](target) || syntax.Is[*ast.SelectorExpr](target) {
		owner = target
	}
	c := p.edited(stmt).importing("slices")
	for _, path := range SlicesIn(p.File, e) {
		c.Edits = append(c.Edits, p.lineAfter(stmt, cloning, p.operand(owner)+path))
	}
	return c
}
