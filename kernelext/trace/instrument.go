package trace

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/kernelext/trace/internal/probe"
)

// instrumenter splices hooks into the source. It adds no line, closure or
// defer outside main, and takes no address that the program does not take
// itself, so that the compiler decides as it does for the plain program.
type instrumenter struct {
	*buffers
	replay  bool
	plan    probe.Plan
	splices []splice
	closers map[ast.Node][]splice
	entries map[ast.Node]int // the site of each function
}

type splice struct {
	at   token.Pos
	text string
}

func instrument(b *buffers, replay bool) (source string, plan probe.Plan) {
	in := &instrumenter{buffers: b, replay: replay, closers: map[ast.Node][]splice{}, entries: map[ast.Node]int{}}
	in.insert(in.file.Name.End(), "; import _sl %q", probePath)
	var open []ast.Node
	ast.Inspect(in.file, func(n ast.Node) bool {
		if n != nil {
			open = append(open, n)
			in.visit(n)
			return true
		}
		closers := in.closers[open[len(open)-1]]
		slices.Reverse(closers)
		in.splices, open = append(in.splices, closers...), open[:len(open)-1]
		return true
	})
	globals := in.describeVariables()
	slices.SortStableFunc(in.splices, func(a, b splice) int { return int(a.at - b.at) })
	var out strings.Builder
	done := 0
	for _, s := range in.splices {
		out.WriteString(in.source[done:in.offset(s.at)] + s.text)
		done = in.offset(s.at)
	}
	return out.String() + in.source[done:] + "\nfunc init() { " + globals + "}\n", in.plan
}

func (in *instrumenter) describeVariables() (globals string) {
	for _, v := range in.all {
		owner := -1
		for fn, entry := range in.entries {
			if within(fn, v.Pos()) {
				owner = max(owner, entry) // the innermost was entered last
			}
		}
		in.plan.Vars = append(in.plan.Vars, probe.Var{Name: v.Name(), Owner: owner, LastUse: in.lastUse(v), ByAddress: v.byAddress, Element: v.element, Copied: in.copiedLast(v)})
		if v.Kind() == types.PackageVar {
			globals += fmt.Sprintf("_sl.Pointer(nil, %d, &%s); ", v.id, v.Name())
		}
	}
	return globals
}

func (in *instrumenter) insert(at token.Pos, format string, args ...any) {
	in.splices = append(in.splices, splice{at, fmt.Sprintf(format, args...)})
}

// follow puts text after a node, inside whatever was put there earlier.
func (in *instrumenter) follow(n ast.Node, format string, args ...any) {
	in.closers[n] = append(in.closers[n], splice{n.End(), fmt.Sprintf(format, args...)})
}

func (in *instrumenter) site(n ast.Node, at token.Pos, s probe.Site) int {
	s.Line, s.Pos, s.Func = in.line(at), int(at), in.funcName(in.funcAt(n))
	in.plan.Sites = append(in.plan.Sites, s)
	return len(in.plan.Sites) - 1
}

// step returns the statement that records a site with the variables at pos within scope.
func (in *instrumenter) step(site int, scope ast.Node, pos token.Pos) string {
	exist, visible := in.inScope(scope, pos)
	in.plan.Sites[site].Scope = exist
	text := fmt.Sprintf("if _slf.Due(%d) { ", site)
	for _, v := range visible {
		if v.byAddress {
			text += fmt.Sprintf("_sl.Pointer(_slf, %d, &%s); ", v.id, v.Name())
		} else {
			text += fmt.Sprintf("_sl.Value(_slf, %d, %s); ", v.id, v.Name())
		}
	}
	return text + fmt.Sprintf("_slf.Step(%d) }", site)
}

func (in *instrumenter) visit(n ast.Node) {
	if in.inList(n) {
		in.statement(n.(ast.Stmt))
	}
	switch n := n.(type) {
	case *ast.BlockStmt:
		in.block(n)
	case *ast.CaseClause:
		in.branch(n, n.Pos(), n.Colon+1)
	case *ast.CommClause:
		in.branch(n, n.Pos(), n.Colon+1)
	case *ast.CallExpr:
		in.call(n)
	}
}

func (in *instrumenter) branch(n ast.Node, line, start token.Pos) {
	in.insert(start, " %s; ", in.step(in.site(n, line, probe.Site{Kind: "branch"}), n, start))
}

func (in *instrumenter) block(body *ast.BlockStmt) {
	switch owner := in.parents[body]; {
	case isLoop(owner) || is[*ast.IfStmt](owner):
		in.branch(body, body.Lbrace, body.Lbrace+1)
	case isFunc(owner):
		decl, _ := owner.(*ast.FuncDecl)
		entry := probe.Site{Kind: "call", Inlined: in.plain.inlinesAt(in.line(owner.Pos()))}
		isMain := decl != nil && decl.Recv == nil && decl.Name.Name == "main"
		if isMain {
			entry = probe.Site{}
			in.insert(body.Lbrace+1, " defer _sl.Exit();")
		}
		in.entries[owner] = in.site(owner, owner.Pos(), entry)
		in.insert(body.Lbrace+1, " _slf := _sl.Enter(%d); %s; ", in.entries[owner], in.step(in.entries[owner], owner, body.Lbrace+1))
		if isMain {
			end := in.step(in.site(body, body.Rbrace, probe.Site{Kind: "end"}), owner, body.Rbrace)
			in.closers[body] = append(in.closers[body], splice{body.Rbrace, "; " + end})
		}
	}
}

func isCompound(stmt ast.Node) bool {
	return isLoop(stmt) || is[*ast.IfStmt](stmt) || is[*ast.SwitchStmt](stmt) || is[*ast.TypeSwitchStmt](stmt) ||
		is[*ast.SelectStmt](stmt) || is[*ast.BlockStmt](stmt)
}

func (in *instrumenter) statement(stmt ast.Stmt) {
	start, parent := stmt.Pos(), in.parents[stmt]
	if is[*ast.LabeledStmt](parent) && isCompound(stmt) {
		start = parent.Pos() // break and continue need the label on the statement itself
	}
	if in.followsCompound(stmt) {
		// That may have been folded, and may have had variables of its own.
		in.insert(start, "%s; ", in.step(in.site(stmt, start, probe.Site{}), parent, start))
	}
	site := in.site(stmt, stmt.Pos(), probe.Site{Kind: "statement", Uses: in.usesIn(stmt, 0), Discards: in.discardsOwnCall(stmt)})
	in.insert(start, "_slf.At(%d); ", site)
	call, _ := stmt.(*ast.ExprStmt)
	switch {
	case is[*ast.ReturnStmt](stmt):
		in.plan.Sites[site].Kind = "return"
		in.insert(start, "%s; ", in.step(site, parent, start))
	case is[*ast.GoStmt](stmt):
		in.insert(start, "_sl.Go(); ")
	case isCompound(stmt), is[*ast.BranchStmt](stmt), call != nil && in.calls(ast.Unparen(call.X), "panic"), in.isPadding(stmt):
	default:
		in.follow(stmt, "; %s", in.step(site, parent, stmt.End()))
	}
	for _, v := range in.all {
		if m := in.moved[v]; m.at == stmt && m.capUnread {
			in.insert(start, "%s = _sl.Moved(_slf, %[1]s); ", v.Name())
		}
	}
}

// isPadding is true of "_ = x", which is there only to please the compiler.
func (in *instrumenter) isPadding(stmt ast.Stmt) bool {
	assign, ok := stmt.(*ast.AssignStmt)
	return ok && discards(stmt) && len(assign.Rhs) == 1 && is[*ast.Ident](assign.Rhs[0])
}

func (in *instrumenter) followsCompound(stmt ast.Node) bool {
	for is[*ast.LabeledStmt](in.parents[stmt]) {
		stmt = in.parents[stmt]
	}
	var list []ast.Stmt
	switch parent := in.parents[stmt].(type) {
	case *ast.BlockStmt:
		list = parent.List
	case *ast.CaseClause:
		list = parent.Body
	case *ast.CommClause:
		list = parent.Body
	}
	i := slices.Index(list, stmt.(ast.Stmt))
	return i > 0 && (isCompound(list[i-1]) || is[*ast.LabeledStmt](list[i-1]))
}

func (in *instrumenter) call(call *ast.CallExpr) {
	frame := "_slf"
	if in.enclosing(call, isFunc) == nil {
		frame = "nil"
	}
	// An operand of len or unsafe.Sizeof may be part of a constant.
	if in.enclosing(call, func(n ast.Node) bool { e, ok := n.(ast.Expr); return ok && in.info.Types[e].Value != nil }) != nil {
		return
	}
	switch name := in.callee(call); {
	case len(call.Args) == 0 || is[*types.Tuple](in.info.TypeOf(call.Args[0])):
	case name == "append":
		in.append(call, frame)
	case (name == "slices.Insert" || name == "slices.Grow") && in.assignedTo(call) != nil:
		in.wrap(call, frame, in.site(call, call.Pos(), probe.Site{Library: true}))
	case name == "make" && is[*types.Slice](in.underlying(call)) && !in.pads(call):
		in.insert(call.Pos(), "_sl.Made(%s, %d, ", frame, in.line(call.Pos()))
		in.follow(call, ")")
	}
}

func (in *instrumenter) append(call *ast.CallExpr, frame string) {
	slice, stmt := call.Args[0], in.statementOf(call)
	s := probe.Site{Regrow: in.replay || in.modelled(call), Place: string(in.place(call)), Concatenates: in.concatenates(call)}
	if !call.Ellipsis.IsValid() {
		s.Listed = len(call.Args) - 1
	}
	if frame != "nil" {
		s.Uses, s.Filters, s.Lost = in.usesIn(stmt, call.End()), in.filtered(call), in.loss(call)
		s.Stored = in.assignedTo(call) != nil && !is[*ast.Ident](in.assignedTo(call))
	}
	site := in.site(call, call.Pos(), s)
	// The compiler knows "s = append(s, …)" by its form, which must then stay as it is.
	if assign, ok := in.parents[call].(*ast.AssignStmt); ok && !s.Regrow && len(assign.Lhs) == 1 &&
		in.inList(stmt) && in.feedsItself(call, slice) && in.repeatable(slice) {
		in.insert(stmt.Pos(), "_sl.Before(_slf, %d, %s); ", site, in.text(slice))
		in.follow(stmt, "; _sl.After(_slf, %d, %s)", site, in.text(slice))
		return
	}
	in.wrap(call, frame, site)
}

func (in *instrumenter) wrap(call *ast.CallExpr, frame string, site int) {
	slice := call.Args[0]
	if in.repeatable(slice) {
		in.insert(call.Pos(), "_sl.Both(%s, %d, ", frame, site)
		in.follow(call, ", %s)", in.text(slice))
		return
	}
	in.insert(call.Pos(), "_sl.Result(%s, %d, ", frame, site)
	in.insert(slice.Pos(), "_sl.Pass(%s, %d, ", frame, site)
	in.follow(slice, ")")
	in.follow(call, ")")
}
