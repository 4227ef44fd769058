package trace

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/slicelab/slicelab/internal/bug/probe"
	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// instrumenter puts hooks into the source. It adds no line, closure or defer
// outside main, and takes no address that the program does not take itself, so
// that the compiler decides as it does for the plain program.
type instrumenter struct {
	*buffers
	replay  bool
	plan    probe.Plan
	nodes   []ast.Node // by site
	edits   []load.Edit
	entries map[ast.Node]int // the site of each function
}

func newInstrumenter(b *buffers, replay bool) *instrumenter {
	in := &instrumenter{buffers: b, replay: replay, entries: map[ast.Node]int{}}
	in.plan.Sites, in.nodes = []probe.Site{{}}, []ast.Node{nil} // so that site 0 means none
	return in
}

// source returns the instrumented program. Of two edits around one node, the first made is the outer.
func (in *instrumenter) source(probePath string) []byte {
	in.edits = append(in.AllowGenerics(), in.Import("_sl", probePath))
	for n := range ast.Preorder(in.Syntax) {
		in.visit(n)
	}
	// The first init, so that the others are seen with the package's variables.
	first := slices.IndexFunc(in.Syntax.Decls, func(d ast.Decl) bool { decl, ok := d.(*ast.GenDecl); return !ok || decl.Tok != token.IMPORT })
	end := in.Syntax.Name.End()
	if first > 0 {
		end = in.Syntax.Decls[first-1].End()
	}
	in.insert(end, "; func init() { %s}", in.describeVariables())
	return load.Apply(in.Source, in.edits)
}

func (in *instrumenter) describeVariables() (globals string) {
	for _, v := range in.all {
		owner := -1
		for fn, entry := range in.entries {
			if syntax.Within(fn, v.Pos()) {
				owner = max(owner, entry) // the innermost was entered last
			}
		}
		in.plan.Vars = append(in.plan.Vars, probe.Var{Name: v.Name(), Owner: owner, LastUse: int(v.lastUse), ByAddress: v.byAddress, Points: v.points, Copied: in.copiedLast(v)})
		if v.Kind() == types.PackageVar {
			globals += fmt.Sprintf("_sl.Pointer(nil, %d, &%s); ", v.id, v.Name())
		}
	}
	return globals
}

func (in *instrumenter) insert(at token.Pos, format string, args ...any) {
	in.edits = append(in.edits, in.Insert(at, fmt.Sprintf(format, args...)))
}

func (in *instrumenter) before(n ast.Node, format string, args ...any) {
	in.edits = append(in.edits, in.Wrap(n, fmt.Sprintf(format, args...), ""))
}

func (in *instrumenter) after(n ast.Node, format string, args ...any) {
	in.edits = append(in.edits, in.Wrap(n, "", fmt.Sprintf(format, args...)))
}

func (in *instrumenter) site(n ast.Node, at token.Pos, s probe.Site) int {
	s.Line, s.Pos, s.End, s.Func = in.ReportedLine(at), int(at), int(at), in.FuncOf(n).Name
	in.plan.Sites, in.nodes = append(in.plan.Sites, s), append(in.nodes, n)
	return len(in.plan.Sites) - 1
}

// step returns the statement that records a site with the variables at pos within
// scope. It may leave out those that are not used from neededFrom on.
func (in *instrumenter) step(site int, scope ast.Node, pos, neededFrom token.Pos) string {
	exist, visible := in.inScope(scope, pos, neededFrom)
	in.plan.Sites[site].Scope, in.plan.Sites[site].Steps = exist, true
	text := fmt.Sprintf("if !_sl.Spent(%d) && _slf.Due(%[1]d) { ", site)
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
	if in.InList(n) {
		in.statement(n.(ast.Stmt))
	}
	// An operand of len or unsafe.Sizeof may be part of a constant.
	if in.Enclosing(n, func(n ast.Node) bool { e, ok := n.(ast.Expr); return ok && in.Info.Types[e].Value != nil }) == nil {
		in.sense(n)
	}
	switch n := n.(type) {
	case *ast.BlockStmt:
		in.block(n)
	case *ast.CaseClause:
		in.branch(n, n.Pos(), n.Colon+1)
	case *ast.CommClause:
		in.branch(n, n.Pos(), n.Colon+1)
	}
}

func (in *instrumenter) branch(n ast.Node, line, start token.Pos) {
	in.insert(start, " %s; ", in.step(in.site(n, line, probe.Site{Kind: "branch"}), n, start, in.Parent(n).Pos()))
}

func (in *instrumenter) block(body *ast.BlockStmt) {
	switch owner := in.Parent(body); {
	case syntax.IsLoop(owner) || syntax.Is[*ast.IfStmt](owner):
		in.branch(body, body.Lbrace, body.Lbrace+1)
		in.senseRound(owner, body)
	case syntax.IsFunc(owner):
		in.function(in.FuncOf(owner))
	}
}

func (in *instrumenter) function(fn syntax.Func) {
	start := fn.Body.Lbrace + 1
	entry := probe.Site{Kind: "call", Inlined: in.plain.inlinesAt(in.ReportedLine(fn.Pos()))}
	if fn.IsMain() {
		entry = probe.Site{}
		in.insert(start, " defer _sl.Exit();")
	}
	site := in.site(fn.Node, fn.Pos(), entry)
	in.entries[fn.Node] = site
	if syntax.Contains(fn.Body, func(n ast.Node) bool { return in.Calls(n, "append") && in.regrows(n.(*ast.CallExpr)) }) {
		in.insert(start, " _slf := _sl.Enter(%d);", site) // the model keeps its buffers in the frame
	} else {
		in.insert(start, " var _slf *_sl.Frame; if !_sl.Idle(%d) { _slf = _sl.Enter(%[1]d) };", site)
	}
	in.insert(start, " %s; ", in.step(site, fn.Node, start, fn.Pos()))
	in.senseParameters(fn)
	if end := fn.Body.Rbrace; fn.IsMain() {
		in.insert(end, "; %s", in.step(in.site(fn.Body, end, probe.Site{Kind: "end"}), fn.Node, end, in.startOfLast(fn.Body)))
	}
}

func (in *instrumenter) startOfLast(body *ast.BlockStmt) token.Pos {
	if len(body.List) == 0 {
		return body.Rbrace
	}
	return in.neededAfter(body.List[len(body.List)-1])
}

// neededAfter returns from where a variable must be used to be shown after a statement.
// Naming it there keeps it alive through the statement, which may collect garbage.
func (in *instrumenter) neededAfter(stmt ast.Node) token.Pos {
	if in.weighs && (in.CallsOwn(stmt) || syntax.Contains(stmt, in.CollectsGarbage)) {
		return stmt.End()
	}
	return stmt.Pos()
}

func isCompound(stmt ast.Node) bool {
	switch stmt.(type) {
	case *ast.ForStmt, *ast.RangeStmt, *ast.IfStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt, *ast.BlockStmt:
		return true
	}
	return false
}

func (in *instrumenter) statement(stmt ast.Stmt) {
	start, parent := stmt.Pos(), in.Parent(stmt)
	if syntax.Is[*ast.LabeledStmt](parent) && isCompound(stmt) {
		start = parent.Pos() // break and continue need the label on the statement itself
	}
	if previous := in.Previous(stmt); isCompound(previous) || syntax.Is[*ast.LabeledStmt](previous) {
		// That may have been folded, and may have had variables of its own.
		in.insert(start, "%s; ", in.step(in.site(previous, start, probe.Site{}), parent, start, in.neededAfter(previous)))
	}
	site := in.site(stmt, stmt.Pos(), probe.Site{Steps: true, Uses: in.usesIn(stmt, 0)})
	in.insert(start, "if _sl.Spent(%d) { _slf.Skip(%[1]d) } else { _slf.At(%[1]d) }; ", site)
	call, _ := stmt.(*ast.ExprStmt)
	switch {
	case syntax.Is[*ast.ReturnStmt](stmt):
		in.plan.Sites[site].Kind = "return"
		in.insert(start, "%s; ", in.step(site, parent, start, start))
	case syntax.Is[*ast.GoStmt](stmt):
		in.insert(start, "_sl.Go(); ")
	case call != nil && in.Calls(ast.Unparen(call.X), "os.Exit", "log.Fatal", "log.Fatalf", "log.Fatalln"):
		in.insert(start, "_sl.Settle(); ")
	case isCompound(stmt), syntax.Is[*ast.BranchStmt](stmt), call != nil && in.Calls(ast.Unparen(call.X), "panic"), syntax.IsPadding(stmt):
	default:
		in.plan.Sites[site].Kind, in.plan.Sites[site].End = "statement", int(stmt.End())
		in.after(stmt, "; %s", in.step(site, parent, stmt.End(), in.neededAfter(stmt)))
	}
	for _, v := range in.all {
		if m := in.moved[v]; m.at == stmt && m.capUnread {
			in.insert(start, "%s = _sl.Moved(_slf, %[1]s); ", v.Name())
		}
	}
	in.senseStatement(stmt, start)
}
