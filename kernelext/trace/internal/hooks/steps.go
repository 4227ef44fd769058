package hooks

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/slicelab/slicelab/internal/bug"
	"github.com/slicelab/slicelab/internal/bug/probe"
	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/kernelext/trace/internal/program"
)

// instrumenter puts hooks into the source. It adds no line, closure or defer
// outside main, and takes no address that the program does not take itself, so
// that the compiler decides as it does for the plain program.
type instrumenter struct {
	*buffers
	Traced
	kinds   *bug.Pass
	replay  bool
	edits   []edit.Edit
	entries map[ast.Node]int // the site of each function
}

func newInstrumenter(b *buffers, replay bool) *instrumenter {
	in := &instrumenter{buffers: b, kinds: bug.NewPass(b.File), replay: replay, entries: map[ast.Node]int{}}
	in.Plan, in.Nodes, in.Places = probe.Plan{Sites: []probe.Site{{}},
		Test: b.program.IsTest()}, []ast.Node{nil}, []program.Place{{}} // so that site 0 means none
	return in
}

// sources returns the instrumented files. Of two edits around one node, the first made is the outer.
func (in *instrumenter) sources(probePath string, cure []edit.Edit) map[string][]byte {
	for _, f := range in.Files {
		in.edits = append(append(in.edits, edit.In(f).AllowGenerics()...), edit.In(f).Import("_sl", probePath))
	}
	for n := range in.File.Nodes() {
		in.visit(n)
	}
	globals := in.describeVariables()
	for _, f := range in.Files {
		// The first init, so that the others are seen with the package's variables.
		end := f.Syntax.Name.End()
		for _, d := range f.Syntax.Decls {
			if decl, ok := d.(*ast.GenDecl); ok && decl.Tok == token.IMPORT {
				end = d.End()
			}
		}
		in.insert(end, "; func init() { _sl.Spent(0); %s}", globals)
	}
	return edit.InPlace(slices.Concat(in.twins(), in.edits, cure)...)
}

func (in *instrumenter) describeVariables() (globals string) {
	for _, v := range in.all {
		in.Plan.Vars = append(in.Plan.Vars, probe.Var{Name: v.Name(), Owner: in.entries[v.owner],
			LastUse: int(v.lastUse), ByAddress: v.byAddress, Points: v.points})
		if v.Kind() == types.PackageVar && in.showsAllGlobals() {
			globals += fmt.Sprintf("_sl.Pointer(nil, %d, &%s); ", v.id, v.Name())
		}
	}
	return globals
}

func (in *instrumenter) insert(at token.Pos, format string, args ...any) {
	in.edits = append(in.edits, edit.In(in.At(at)).Insert(at, fmt.Sprintf(format, args...)))
}

func (in *instrumenter) before(n ast.Node, format string, args ...any) {
	in.edits = append(in.edits, edit.In(in.At(n.Pos())).Wrap(n, fmt.Sprintf(format, args...), ""))
}

func (in *instrumenter) after(n ast.Node, format string, args ...any) {
	in.edits = append(in.edits, edit.In(in.At(n.Pos())).Wrap(n, "", fmt.Sprintf(format, args...)))
}

func (in *instrumenter) site(n ast.Node, at token.Pos, s probe.Site) int {
	s.Pos, s.End, s.Func = int(at), int(at), in.FuncOf(n).Name
	in.Plan.Sites, in.Nodes, in.Places = append(in.Plan.Sites,
		s), append(in.Nodes, n), append(in.Places, in.PlaceOf(at))
	return len(in.Plan.Sites) - 1
}

// step returns the statement that records a site with the variables at pos within
// scope. It may leave out those that are not used from neededFrom on.
func (in *instrumenter) step(site int, scope ast.Node, pos, neededFrom token.Pos) string {
	exist, visible := in.inScope(scope, pos, neededFrom)
	in.Plan.Sites[site].Scope, in.Plan.Sites[site].Steps = exist, true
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
	if in.Enclosing(n, func(n ast.Node) bool {
		e, ok := n.(ast.Expr)
		return ok && in.Info.Types[e].Value != nil
	}) == nil {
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
	in.insert(start, " %s; ", in.step(in.site(n, line, probe.Site{Kind: "branch", Round: syntax.IsLoop(in.Parent(n))}),
		n, start, in.Parent(n).Pos()))
}

func (in *instrumenter) block(body *ast.BlockStmt) {
	switch owner := in.Parent(body); {
	case syntax.IsLoop(owner) || syntax.Is[*ast.IfStmt](owner):
		in.branch(body, body.Lbrace, body.Lbrace+1)
	case syntax.IsFunc(owner):
		in.function(in.FuncOf(owner))
	}
}

func (in *instrumenter) function(fn syntax.Func) {
	start := fn.Body.Lbrace + 1
	entry := probe.Site{Kind: "call", Inlined: in.plain.inlinedFuncs[in.PlaceOf(fn.Pos())]}
	enter := "_slf = _sl.Enter(%[1]d)"
	if in.isMain(fn) {
		entry = probe.Site{Leads: true}
		in.insert(start, " defer _sl.Exit();")
	} else if in.mayBeRoot(fn) {
		entry.Inlined, entry.Leads = false, fn.Signature.Results() == nil
		enter = "_slf = _sl.Root(%[1]d); defer _sl.Leave(_slf)"
	}
	site := in.site(fn.Node, fn.Pos(), entry)
	in.entries[fn.Node] = site
	if syntax.Contains(fn.Body, func(n ast.Node) bool {
		return in.Calls(n, "append") && in.regrows(n.(*ast.CallExpr))
	}) {
		in.insert(start, " var _slf *_sl.Frame; "+enter+";", site) // the model keeps its buffers in the frame
	} else {
		in.insert(start, " var _slf *_sl.Frame; if !_sl.Idle(%d) { "+enter+" };", site)
	}
	in.insert(start, " %s; ", in.step(site, fn.Node, start, fn.Pos()))
	if end := fn.Body.Rbrace; in.isMain(fn) {
		in.insert(end, "; %s", in.step(in.site(fn.Body, end, probe.Site{Kind: "end"}),
			fn.Node, end, in.startOfLast(fn.Body)))
	}
}

func (in *instrumenter) isMain(fn syntax.Func) bool {
	return fn.IsMain() && in.At(fn.Pos()) == in.File.File && !in.program.IsTest()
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
	case *ast.ForStmt, *ast.RangeStmt, *ast.IfStmt, *ast.SwitchStmt,
		*ast.TypeSwitchStmt, *ast.SelectStmt, *ast.BlockStmt:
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
		in.insert(start, "%s; ", in.step(in.site(previous, start, probe.Site{}),
			parent, start, in.neededAfter(previous)))
	}
	site := in.site(stmt, stmt.Pos(), probe.Site{Steps: true, Uses: in.usesIn(stmt, 0), Blocks: in.concurrent &&
		in.mayBlock(stmt), Sends: syntax.Is[*ast.SendStmt](stmt)})
	in.insert(start, "if _sl.Spent(%d) { _slf.Skip(%[1]d) } else { _slf.At(%[1]d) }; ", site)
	call, _ := stmt.(*ast.ExprStmt)
	switch {
	case syntax.Is[*ast.ReturnStmt](stmt):
		in.Plan.Sites[site].Kind = "return"
		in.insert(start, "%s; ", in.step(site, parent, start, start))
	case call != nil && in.Calls(ast.Unparen(call.X), "os.Exit", "log.Fatal", "log.Fatalf", "log.Fatalln"):
		in.insert(start, "_sl.Settle(); ")
	case isCompound(stmt), syntax.Is[*ast.BranchStmt](stmt), call != nil &&
		in.Calls(ast.Unparen(call.X), "panic"), syntax.IsPadding(stmt):
	default:
		in.Plan.Sites[site].Kind, in.Plan.Sites[site].End = "statement", int(stmt.End())
		in.after(stmt, "; %s", in.step(site, parent, stmt.End(), in.neededAfter(stmt)))
	}
	for _, v := range in.near(stmt) {
		if m := in.moved[v]; m.at == stmt && m.capUnread {
			in.insert(start, "%s = _sl.Moved(_slf, %[1]s); ", v.Name())
		}
	}
	in.senseStatement(stmt, start)
}
