package hooks

import (
	"fmt"
	"go/ast"
	"go/token"
	"math"
	"slices"

	"github.com/slicelab/slicelab/internal/bug"
	"github.com/slicelab/slicelab/internal/bug/probe"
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
	for _, sensor := range in.kinds.Sensors(e) {
		in.senseValue(e, sensor)
	}
	switch call, _ := e.(*ast.CallExpr); {
	case in.Appends(e), in.Calls(e, "slices.Insert", "slices.Grow") && in.AssignedTo(e) != nil &&
		in.IsSlice(call.Args[0]):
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
	case sensor == bug.Meet:
		in.senseMeeting(e.(*ast.CallExpr))
	case sensor == bug.Decode:
		for _, slice := range bug.DecodedSlices(in.File, e) {
			in.wrap(e, "_sl.Decoding(%d, %s, ", in.sensor(e), slice.Text)
		}
	case in.isMoved(e):
	case sensor == bug.Cut:
		end := e.(*ast.SliceExpr).High
		if in.wrap(end, "_sl.Cutting(%d, %s, ", in.sensor(e),
			in.Text(bug.CutFrom(in.File, e))); in.Info.Types[end].Value != nil {
			in.wrap(end, "_sl.Index(") // 1e3 would be a float
		}
	case sensor == bug.Assign:
		site := in.site(e, e.Pos(), probe.Site{Shifts: in.Appends(in.kinds.ValueOf(e)) ||
			in.Resizes(in.kinds.ValueOf(e))})
		in.before(stmt, "{ _slo%d := _sl.Before(%[1]d, %s); ", site, in.Text(e))
		in.after(stmt, "; _sl.Assigned(%d, _slo%[1]d, %s) }", site, in.Text(e))
	case sensor == bug.Keep:
		in.look(e, "_sl.Kept("+in.frameAt(e)+", %d, ", in.keeper(e))
	case sensor == bug.Rows:
		in.look(e, "_sl.KeptRows("+in.frameAt(e)+", %d, ", in.keeper(e))
	case sensor == bug.Piece:
		in.look(e, "_sl.Holds(%d, _sl.Piece, ", in.sensor(e))
	case sensor == bug.Reserve:
		in.wrap(e, "_sl.Holds(%d, _sl.Reserved, ", in.sensor(e))
	}
}

// look shows a hook the value of e, in a way that does not change when e is evaluated or where it escapes.
func (in *instrumenter) look(e ast.Expr, hook string, site int) {
	call, stmt := fmt.Sprintf(hook, site)+in.Text(e)+")", in.StatementOf(e)
	switch beside, before := in.kinds.Beside(e); {
	case before:
		in.before(beside, "%s; ", call)
	case beside != nil:
		in.after(beside, "; %s", call)
	case !in.staysInItsStruct(e) && !in.isReadLate(e):
		in.wrap(e, hook, site)
	case in.staysInItsStruct(e), syntax.Is[*ast.Ident](e) && in.InList(stmt) && !isCompound(stmt):
		in.before(stmt, "%s; ", call)
	}
}

// isReadLate reports whether the compiler may read e after a call to its right, as in "return s[i], pop(s)".
// Within a call to a hook, it would be read first.
func (in *instrumenter) isReadLate(e ast.Expr) bool {
	stmt := in.StatementOf(e)
	return in.Repeatable(e) && syntax.Contains(stmt, func(n ast.Node) bool {
		mayChange := in.Calls(n, "") || in.Appends(n) || in.Resizes(n)
		return mayChange && n.Pos() >= e.End() && in.StatementOf(n) == stmt
	})
}

// keeper is the sensor for a copy of a header. If a local variable is all that holds it, the watch ends with that.
func (in *instrumenter) keeper(e ast.Expr) int {
	var s probe.Site
	if v := in.tracked[in.kinds.HolderOf(e)]; v != nil && !v.byAddress && v.owner == in.FuncAt(e) && !in.isReturned(v) {
		s.Until = int(v.lastUse % math.MaxInt32) // none for a variable that is never done with
	}
	return in.site(e, e.Pos(), s)
}

func (in *instrumenter) isReturned(v *variable) bool {
	return slices.ContainsFunc(in.Returned(in.FuncOf(v.owner)), func(e ast.Expr) bool {
		return in.Named(in.Origin(e)) == v.Var
	})
}

// staysInItsStruct reports whether e is assigned as in "t.a = t.b", a form that the compiler knows to let nothing
// escape.
func (in *instrumenter) staysInItsStruct(e ast.Expr) bool {
	target := in.AssignedTo(e)
	return syntax.Is[*ast.SelectorExpr](e) && syntax.Is[*ast.SelectorExpr](target) &&
		in.RootVar(target) == in.RootVar(e) && in.InList(in.Parent(e)) && in.Repeatable(e)
}

func (in *instrumenter) senseStatement(stmt ast.Stmt, start token.Pos) {
	for _, sensor := range in.kinds.Sensors(stmt) {
		switch call, _ := stmt.(*ast.ExprStmt); sensor {
		case bug.Reach:
			if syntax.Is[*ast.ReturnStmt](stmt) {
				in.insert(start, "_sl.Reach(%d); ", in.sensor(stmt))
			} else {
				in.after(stmt, "; _sl.Reach(%d)", in.sensor(stmt))
			}
		case bug.Loop:
			in.senseLoop(stmt, start)
		case bug.Reset:
			in.insert(start, "_sl.Holds(%d, _sl.Emptied, (%s).Bytes()); ",
				in.sensor(stmt), in.Text(bug.ResetBuffer(in.File, stmt)))
		case bug.Census:
			in.insert(start, "_slf.Census(%d, %v); ", in.sensor(stmt), call != nil && in.CollectsGarbage(call.X))
		}
	}
}

// senseLoop watches the slice that a loop goes through.
func (in *instrumenter) senseLoop(n ast.Stmt, start token.Pos) {
	slice, index := in.kinds.LoopedOver(n)
	site := in.sensor(n)
	switch loop := n.(type) {
	case *ast.ForStmt:
		in.wrap(loop.Cond, "_sl.Counting(%d, %s, _sl.Index(%s), ", site, in.Text(slice), in.Text(index))
	case *ast.RangeStmt:
		if in.Repeatable(slice) {
			in.insert(start, "_sl.Ranging(%d, %s); ", site, in.Text(slice))
		} else {
			in.wrap(slice, "_sl.Ranging(%d, ", site)
		}
		in.insert(loop.Body.Lbrace+1, "_sl.Ranged(%d, false); ", site)
		in.after(loop, "; _sl.Ranged(%d, true)", site)
	}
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
	s := probe.Site{Derives: !in.kinds.FeedsItself(call, call.Args[0]) ||
		syntax.IsParam(in.StorageOf(call.Args[0])), Stored: target != nil && !syntax.Is[*ast.Ident](target)}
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
