package sandbox

import (
	"go/ast"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// The compiler inlines a function whose cost is within a budget. The cost is about one
// for each node of its syntax, plus the costs of what it calls.
const (
	inlineBudget  = 80
	closureBudget = 160
	onceBudget    = 800 // for a closure that is called once
	costOfCall    = 57  // that is not inlined
	costOfPrint   = 72  // fmt.Println and its like, which are
)

// cost is an estimate, and how far it may be off.
type cost struct{ estimate, margin int }

// inlines reports whether calls of a function are inlined. Near the budget, that is a doubt.
func (m *machine) inlines(fn *ssa.Function) bool {
	if fn.Syntax() == nil { // a wrapper
		return true
	}
	if !m.isUsers(fn.Pos()) { // the library's iterators are; for the rest, it seldom matters
		return fn.Parent() != nil || strings.Contains(fn.Signature.String(), "iter.Seq")
	}
	c, least, most := m.costOf(fn.Syntax(), map[ast.Node]bool{}), inlineBudget, inlineBudget
	if fn.Parent() != nil {
		least, most = closureBudget, onceBudget
	}
	if m.target.Go < 22 { // less could be inlined then
		least = -1
	}
	if c.estimate+c.margin <= least || c.estimate-c.margin > most {
		return c.estimate <= least
	}
	return (c.estimate <= most) != m.otherwise(inliningOf(fn))
}

func (m *machine) costOf(function ast.Node, callers map[ast.Node]bool) (total cost) {
	if callers[function] || forbidsInlining(function) {
		return cost{2 * onceBudget, 0}
	}
	callers[function] = true
	defer delete(callers, function)
	nodes := 0
	ast.Inspect(bodyOf(function), func(n ast.Node) bool {
		m.spend(1)
		e, _ := n.(ast.Expr)
		if known := m.info.Types[e]; known.IsType() || known.IsBuiltin() {
			return false
		} else if known.Value != nil {
			nodes++
			return false
		}
		switch n := n.(type) {
		case nil, *ast.BlockStmt, *ast.ExprStmt, *ast.ParenExpr, *ast.DeclStmt, *ast.GenDecl, *ast.SelectorExpr:
			nodes--
		case *ast.DeferStmt:
			total.estimate += 2 * onceBudget
		case *ast.FuncLit:
			nodes += 15
		case *ast.IncDecStmt:
			nodes++
		case *ast.Ident:
			if _, isPackage := m.info.Uses[n].(*types.PkgName); isPackage {
				nodes--
			} else if m.info.Defs[n] != nil {
				nodes += 2 // its declaration
			}
		case *ast.CallExpr:
			if types.ExprString(n.Fun) == stepName {
				return false
			}
			called := m.costOfCall(n, callers)
			total = cost{total.estimate + called.estimate, total.margin + called.margin}
		}
		nodes++
		return true
	})
	return cost{total.estimate + nodes, total.margin + 1 + nodes/6}
}

// costOfCall leaves out the nodes of the call itself.
func (m *machine) costOfCall(call *ast.CallExpr, callers map[ast.Node]bool) cost {
	if known := m.info.Types[call.Fun]; known.IsType() || known.IsBuiltin() {
		return cost{}
	}
	name, _ := call.Fun.(*ast.Ident)
	if selector, ok := call.Fun.(*ast.SelectorExpr); ok {
		name = selector.Sel
	}
	unknown := cost{costOfCall, costOfCall}
	callee, ok := m.info.Uses[name].(*types.Func)
	if !ok {
		return unknown
	}
	switch arguments := 1 + len(call.Args); callee.FullName() { // a slice, and a conversion for each
	case "fmt.Print", "fmt.Println", "fmt.Printf":
		return cost{costOfPrint + arguments, 1}
	case "fmt.Sprint", "fmt.Sprintln", "fmt.Sprintf":
		return cost{costOfCall + arguments, 1}
	}
	fn := m.FuncValue(callee.Origin())
	if fn == nil || !m.isUsers(fn.Pos()) {
		return unknown
	}
	c := m.costOf(fn.Syntax(), callers)
	switch {
	case c.estimate-c.margin > inlineBudget:
		return cost{costOfCall, 0}
	case c.estimate+c.margin > inlineBudget:
		return cost{(costOfCall + inlineBudget) / 2, inlineBudget / 4}
	}
	return c
}

func forbidsInlining(function ast.Node) bool {
	d, ok := function.(*ast.FuncDecl)
	return ok && d.Doc != nil && d.Doc.List[len(d.Doc.List)-1].Text == "//go:noinline"
}

func inliningOf(fn *ssa.Function) Doubt {
	return Doubt{Kind: Inlining, Name: functionName(fn), which: int(fn.Pos())}
}
