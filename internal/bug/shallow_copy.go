package bug

import (
	"fmt"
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
		"slice":  {"This copies the header of {name} and not its elements, so a later write shows in both.", cloneKept},
		"struct": {"This copies {name} with the headers in it and not their elements, so a later write shows in both.", "Clone each slice in the struct too."},
		"grid":   {"This copy of {name} has the same rows as the original, so a later write to a row shows in both.", "Clone each row too."},
	},
	Sites: map[string]string{
		"shallow-copy":   "Copying the struct copies only the header of %s, so both structs share its array.",
		"returned-slice": "This returns %s without copying it, so the caller and this code share one array.",
	},
	Watch: func(p *Pass, n ast.Node) Sensor {
		e, _ := n.(ast.Expr)
		return map[string]Sensor{"slice": Keep, "struct": Fields, "grid": Rows}[p.shallowForm(e)]
	},
	Judge: func(p *Pass) {
		for s := range p.sighted(probe.Changed, probe.Refilled) {
			e := s.Node.(ast.Expr)
			form, fn := p.shallowForm(e), p.FuncOf(e)
			if collected := form == "struct" && !p.isSecondName(e); form == "" || collected != (s.What == probe.Refilled) || collected && s.OtherNode != e {
				continue
			}
			suspect := Suspect{Form: form, Name: p.Text(p.uncut(e)), Cure: p.deepened(form, e)}
			copied := e
			if call := p.gridCopy(e); call != nil {
				copied = call
			}
			if v := p.Named(p.AssignedTo(copied)); v != nil && intent.Alias.In(v.Name()) || intent.Alias.In(fn.Name) || copied == e && intent.AdmitsSharing.In(fn.Doc) {
				suspect.Evidence = MayBeMeant
			}
			p.report(s, suspect)
		}
	},
}

// shallowForm says how the value of e is copied without its elements, or is "".
func (p *Pass) shallowForm(e ast.Expr) string {
	switch {
	case e == nil || !p.Info.Types[e].IsValue() || p.IsTarget(e):
	case p.gridCopy(e) != nil:
		return "grid"
	case !p.assignable(p.uncut(e)):
	case p.IsSlice(e) && (p.isSecondName(e) || p.isCopiedRow(e)):
		if p.rowsOf(e) != nil {
			return "grid"
		}
		return "slice"
	case SlicesIn(p.File, e) != nil && p.standsAlone(e) && (p.isCollected(e) || p.isSecondName(e)):
		return "struct"
	}
	return ""
}

// gridCopy returns the call that copies the outside of e, if the elements of e hold slices.
func (p *Pass) gridCopy(e ast.Expr) *ast.CallExpr {
	call, ok := p.Parent(e).(*ast.CallExpr)
	if !ok || len(call.Args) == 0 || call.Args[len(call.Args)-1] != e || p.rowsOf(e) == nil {
		return nil
	}
	copies := p.Calls(call, "copy", "maps.Copy") && !p.Same(p.Origin(call.Args[0]), p.Origin(e)) && p.Repeatable(call.Args[0]) && !syntax.Is[*ast.ReturnStmt](p.StatementOf(call))
	spreads := p.Calls(call, "append") && call.Ellipsis.IsValid() && (p.IsFresh(call) || p.IsClipped(call.Args[0]))
	if copies || spreads || p.Calls(call, "slices.Clone", "maps.Clone") {
		return call
	}
	return nil
}

// rowsOf returns the paths from an element of a slice or map to the slices in it. That of a plain row is "".
func (p *Pass) rowsOf(e ast.Expr) []string {
	switch t := p.Underlying(e).(type) {
	case *types.Slice:
		return slicePaths(t.Elem(), p.At(e.Pos()).Types)
	case *types.Map:
		if syntax.SliceOf(t.Elem()) != nil { // a field of a map's value cannot be assigned
			return []string{""}
		}
	}
	return nil
}

// isCopiedRow reports whether a loop puts each row e of one grid at the same place in a new one.
func (p *Pass) isCopiedRow(e ast.Expr) bool {
	grid := p.Named(p.containerOf(e))
	loop, _ := p.Parent(p.Parent(p.StatementOf(e))).(*ast.RangeStmt)
	if grid == nil || loop == nil || loop.Key == nil || !slices.ContainsFunc(p.Values(grid), p.IsFresh) && grid.Kind() != types.LocalVar {
		return false
	}
	if target, indexed := p.AssignedTo(e).(*ast.IndexExpr); indexed && !p.Same(target.Index, loop.Key) {
		return false
	}
	row, indexed := p.uncut(e).(*ast.IndexExpr)
	return indexed && p.Same(row.Index, loop.Key) || loop.Value != nil && p.Same(p.uncut(e), loop.Value)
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
func SlicesIn(f *syntax.File, e ast.Expr) []string {
	if !syntax.Is[*types.Struct](f.Underlying(e)) {
		return nil
	}
	return slicePaths(f.Underlying(e), f.At(e.Pos()).Types)
}

// slicePaths returns the ways from a value to the slices in it that a package can name.
func slicePaths(t types.Type, from *types.Package) (paths []string) {
	switch t := t.Underlying().(type) {
	case *types.Slice:
		return []string{""}
	case *types.Struct:
		for field := range t.Fields() {
			for _, path := range slicePaths(field.Type(), from) {
				if field.Name() != "_" && (field.Exported() || field.Pkg() == from) {
					paths = append(paths, "."+field.Name()+path)
				}
			}
		}
	}
	return paths
}

// deepened makes the copy of e a real one.
func (p *Pass) deepened(form string, e ast.Expr) *Cure {
	switch form {
	case "grid":
		return p.clonedRows(e).importing("slices")
	case "struct":
		return p.clonedFields(e).importing("slices")
	}
	return p.cloned(e)
}

func (p *Pass) clonedRows(e ast.Expr) *Cure {
	switch call := p.gridCopy(e); {
	case call == nil:
		c := p.withOwnRows(e)
		c.Edits = append(c.Edits, p.wrap(e, "slices.Clone(", ")"))
		return c
	case p.Calls(call, "copy", "maps.Copy"):
		return p.edited(e, p.lineAfter(p.Enclosing(e, p.InList), "%s", p.cloningRows(e, p.operand(call.Args[0]))))
	default:
		return p.withOwnRows(call)
	}
}

// withOwnRows clones each row of a new table.
func (p *Pass) withOwnRows(table ast.Expr) *Cure {
	if target, stmt := p.AssignedTo(table), p.StatementOf(table); target != nil && p.InList(stmt) && p.Repeatable(target) {
		return p.edited(table, p.lineAfter(stmt, "%s", p.cloningRows(table, p.operand(target))))
	}
	return p.edited(table, p.wrap(table, fmt.Sprintf("func(rows %s) %[1]s { %s; return rows }(", p.typeText(p.Info.TypeOf(table), table), p.cloningRows(table, "rows")), ")"))
}

// cloningRows writes the loop for a table like e that has a name.
func (p *Pass) cloningRows(e ast.Expr, name string) string {
	i, body := p.freeIndex(e.Pos()), ""
	for _, path := range p.rowsOf(e) {
		body += "; " + fmt.Sprintf(cloning, name+"["+i+"]"+path)
	}
	return fmt.Sprintf("for %s := range %s { %s }", i, name, body[2:])
}

// clonedFields gives the copy arrays of its own or, if that has no name, the original.
func (p *Pass) clonedFields(e ast.Expr) *Cure {
	stmt, owner := p.StatementOf(e), e
	if target := p.AssignedTo(e); p.Named(target) != nil {
		owner = target
	}
	c := p.edited(stmt)
	for _, path := range SlicesIn(p.File, e) {
		c.Edits = append(c.Edits, p.lineAfter(stmt, cloning, p.operand(owner)+path))
	}
	return c
}
