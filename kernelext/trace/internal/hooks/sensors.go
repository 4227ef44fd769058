package hooks

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"

	"github.com/slicelab/slicelab/internal/bug"
	"github.com/slicelab/slicelab/internal/bug/probe"
	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// This file places the sensors that the checks ask for, and those on appends and
// makes. A variable that the compiler moves to the heap gets none of the first:
// nothing else holds its array, and one more use could change its capacity.

func (in *instrumenter) sensor(n ast.Node) int { return in.site(n, n.Pos(), probe.Site{}) }

// wrap passes the value of e through a hook.
func (in *instrumenter) wrap(e ast.Node, format string, args ...any) {
	in.before(e, format, args...)
	in.after(e, ")")
}

func (in *instrumenter) frameAt(n ast.Node) string {
	if in.Enclosing(n, syntax.IsFunc) == nil {
		return "nil"
	}
	return "_slf"
}

func (in *instrumenter) sense(n ast.Node) {
	e, ok := n.(ast.Expr)
	if !ok {
		return
	}
	for _, sensor := range bug.Sensors(in.File, e) {
		in.senseValue(e, sensor)
	}
	switch call, _ := e.(*ast.CallExpr); {
	case in.Appends(e), in.Calls(e, "slices.Insert", "slices.Grow") && in.AssignedTo(e) != nil && in.IsSlice(call.Args[0]):
		in.senseAppend(call)
	case in.Calls(e, "make") && in.IsSlice(e):
		in.wrap(e, "_sl.Made(%s, %d, ", in.frameAt(e), in.sensor(e))
	}
}

func (in *instrumenter) senseValue(e ast.Expr, sensor bug.Sensor) {
	switch stmt := in.Parent(e); {
	case sensor == bug.Copy:
		args := e.(*ast.CallExpr).Args
		in.wrap(args[1], "_sl.Copying(%d, %s, ", in.sensor(e), in.Text(args[0]))
	case sensor == bug.Decode:
		for _, slice := range bug.DecodedSlices(in.File, e) {
			in.wrap(e, "_sl.Decoding(%d, %s, ", in.sensor(e), slice.Text)
		}
	case sensor == bug.Fields:
		for _, path := range bug.SlicesIn(in.File, e) {
			in.before(in.StatementOf(e), "_sl.Kept(%d, (%s)%s); ", in.sensor(e), in.Text(e), path)
		}
	case in.isMoved(e), syntax.Is[*ast.Field](stmt):
	case sensor == bug.Cut:
		end := e.(*ast.SliceExpr).High
		if in.wrap(end, "_sl.Cutting(%d, %s, ", in.sensor(e), in.Text(bug.CutFrom(in.File, e))); in.Info.Types[end].Value != nil {
			in.wrap(end, "_sl.Index(") // 1e3 would be a float
		}
	case sensor == bug.Assign:
		site := in.site(e, e.Pos(), probe.Site{Shifts: in.Appends(in.ValueOf(e)) || in.Resizes(in.ValueOf(e))})
		in.before(stmt, "{ _slo%d := _sl.Before(%[1]d, %s); ", site, in.Text(e))
		in.after(stmt, "; _sl.Assigned(%d, _slo%[1]d, %s) }", site, in.Text(e))
	case in.IsTarget(e):
		in.after(bug.StatementAfter(in.File, e), "; _sl.Kept(%d, %s)", in.sensor(e), in.Text(e))
	case sensor == bug.Keep && in.staysInItsStruct(e):
		in.before(stmt, "_sl.Kept(%d, %s); ", in.sensor(e), in.Text(e))
	case sensor == bug.Keep:
		in.wrap(e, "_sl.Kept(%d, ", in.sensor(e))
	case sensor == bug.Rows:
		in.wrap(e, "_sl.KeptRows(%d, ", in.sensor(e))
	case sensor == bug.Piece && in.staysInItsStruct(e):
		in.before(stmt, "_sl.Holds(%d, _sl.Piece, %s); ", in.sensor(e), in.Text(e))
	case sensor == bug.Piece:
		in.wrap(e, "_sl.Holds(%d, _sl.Piece, ", in.sensor(e))
	case sensor == bug.Reserve:
		in.wrap(e, "_sl.Holds(%d, _sl.Reserved, ", in.sensor(e))
	}
}

// staysInItsStruct reports whether e is assigned as in "t.a = t.b", a form that the compiler knows to let nothing escape.
func (in *instrumenter) staysInItsStruct(e ast.Expr) bool {
	target := in.AssignedTo(e)
	return syntax.Is[*ast.SelectorExpr](e) && syntax.Is[*ast.SelectorExpr](target) && in.RootVar(target) == in.RootVar(e) && in.InList(in.Parent(e)) && in.Repeatable(e)
}

func (in *instrumenter) senseParameters(fn syntax.Func) {
	for _, v := range in.near(fn.Node) {
		name := in.Declaration(v.Var)
		if syntax.IsParam(v.Var) && v.Parent() == in.scopeAt(fn.Node) && !in.isMoved(name) && slices.Contains(bug.Sensors(in.File, name), bug.Keep) {
			in.insert(fn.Body.Lbrace+1, "_sl.Kept(%d, %s); ", in.sensor(name), v.Name())
		}
	}
}

func (in *instrumenter) senseStatement(stmt ast.Stmt, start token.Pos) {
	for _, sensor := range bug.Sensors(in.File, stmt) {
		switch call, _ := stmt.(*ast.ExprStmt); sensor {
		case bug.Reach:
			if syntax.Is[*ast.ReturnStmt](stmt) {
				in.insert(start, "_sl.Reach(%d); ", in.sensor(stmt))
			} else {
				in.after(stmt, "; _sl.Reach(%d)", in.sensor(stmt))
			}
		case bug.Meet:
			in.senseMeeting(stmt.(*ast.AssignStmt), start)
		case bug.Reset:
			in.insert(start, "_sl.Holds(%d, _sl.Emptied, (%s).Bytes()); ", in.sensor(stmt), in.Text(bug.ResetBuffer(in.File, stmt)))
		case bug.Census:
			in.insert(start, "_slf.Census(%d, %v); ", in.sensor(stmt), call != nil && in.CollectsGarbage(call.X))
		}
	}
}

// senseRound watches a loop. A counting loop looks at its slice afresh in each round.
func (in *instrumenter) senseRound(n ast.Node, body *ast.BlockStmt) {
	if !slices.Contains(bug.Sensors(in.File, n), bug.Loop) || in.isMoved(bug.LoopedOver(in.File, n)) {
		return
	}
	site, slice := in.sensor(n), bug.LoopedOver(in.File, n)
	if loop, counts := n.(*ast.ForStmt); counts {
		i := in.Text(loop.Post.(*ast.IncDecStmt).X)
		in.insert(body.Lbrace+1, "_sl.Ranging(%d, %s); ", site, in.Text(slice))
		in.edits = append(in.edits, edit.In(in.At(loop.Pos())).Replace(loop.Post.Pos(), loop.Post.End(), fmt.Sprintf("%s = _sl.NextRound(%d, %[1]s+1)", i, site)))
		return
	}
	in.wrap(slice, "_sl.Ranging(%d, ", site)
	in.insert(body.Lbrace+1, "_sl.NextRound(%d, 0); ", site)
}

func (in *instrumenter) regrows(call *ast.CallExpr) bool { return in.replay || in.modelled(call) }

func (in *instrumenter) senseAppend(call *ast.CallExpr) {
	slice, stmt, frame := call.Args[0], in.StatementOf(call), in.frameAt(call)
	s := in.appendSite(call)
	site := in.site(call, call.Pos(), s)
	switch assign, _ := in.Parent(call).(*ast.AssignStmt); {
	case !in.Repeatable(slice) || !in.Calls(call, "append"):
		in.wrap(call, "_sl.Close(%s, %d, ", frame, site)
		in.wrap(slice, "_sl.Open(%d, ", site)
	case assign != nil && !s.Regrow && len(assign.Lhs) == 1 && in.InList(stmt) && in.FeedsItself(call, slice):
		// The compiler knows "s = append(s, …)" by its form, which must then stay as it is.
		in.before(stmt, "{ _slo := _sl.Before(%d, %s); ", site, in.Text(slice))
		in.after(stmt, "; _sl.After(_slf, %d, _slo, %s) }", site, in.Text(slice))
	case in.CallsOwn(call) && !syntax.Is[*ast.Ident](slice): // that may be what makes the slice valid
		in.before(call, "_sl.Around(%s, %d, _sl.Unseen(%[2]d), ", frame, site)
		in.after(call, ", %s)", in.Text(slice))
	default:
		in.before(call, "_sl.Around(%s, %d, _sl.Before(%[2]d, %s), ", frame, site, in.Text(slice))
		in.after(call, ", %s)", in.Text(slice))
	}
}

func (in *instrumenter) appendSite(call *ast.CallExpr) probe.Site {
	stmt, target := in.StatementOf(call), in.AssignedTo(call)
	s := probe.Site{Derives: in.Derives(call), Stored: target != nil && !syntax.Is[*ast.Ident](target)}
	if s.Shifts = !in.Appends(call); in.Calls(call, "append") {
		s.Regrow, s.Place = in.regrows(call), string(in.place(call))
	} else {
		s.Library = !s.Shifts
	}
	if in.Calls(call, "append") && !call.Ellipsis.IsValid() {
		s.Listed = len(call.Args) - 1
	}
	if in.frameAt(call) != "nil" {
		s.Uses = in.usesIn(stmt, call.End())
		s.Within = target == nil || !in.InList(stmt) || in.ReportedLine(stmt.Pos()) != in.ReportedLine(call.Pos())
	}
	return s
}
