package cure

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// finder collects the sites of one file.
type finder struct {
	*syntax.File
	locals   map[*types.Var]*local
	writers  map[parameter]bool // shared by all files
	accepted map[int]bool       // by line
	sites    []*Site
}

func (f *finder) find() []*Site {
	f.accepted = map[int]bool{}
	for _, group := range f.Syntax.Comments {
		for _, comment := range group.List {
			if strings.Contains(comment.Text, AcceptMark) {
				f.accepted[f.Line(comment.Pos())] = true
			}
		}
	}
	for n := range ast.Preorder(f.Syntax) {
		switch n := n.(type) {
		case *ast.CallExpr:
			f.appendSite(n)
			f.borrowedAmongResults(n)
		case *ast.AssignStmt:
			f.structCopy(n)
			f.lookedUp(n)
		}
		if e, ok := n.(ast.Expr); ok && f.IsSlice(e) {
			f.valueSites(e)
		}
	}
	for _, v := range f.locals {
		f.writtenParameter(v)
		f.structParameter(v)
	}
	slices.SortStableFunc(f.sites, func(a, b *Site) int { return cmp.Or(a.Line-b.Line, int(a.column()-b.column())) })
	return f.sites
}

// add makes a site of the slice e, on the line of a node.
func (f *finder) add(at ast.Node, kind Kind, e ast.Expr) *Site {
	site := &Site{Kind: kind, File: f.File.File, Line: f.Line(at.Pos()), Func: f.FullName(at), Doc: f.DocAround(at), Expr: e, Curable: true, indexed: f.File}
	site.Accepted = f.accepted[site.Line]
	site.Received = f.IsTest() && f.isReceived(e)
	site.byCode = f.rankByCode(at, site)
	site.rank = f.rank(site)
	f.sites = append(f.sites, site)
	return site
}

func (f *finder) appendSite(call *ast.CallExpr) {
	if !f.Calls(call, "append") || len(call.Args) < 2 || !f.IsSlice(call.Args[0]) || !f.canSpread(call) {
		return
	}
	s := call.Args[0]
	site := f.add(call, Append, s)
	site.Call = call
	site.Reassigns = f.goesTo(call, s)
	site.Curable = !f.isNew(s) && !f.IsClipped(s) && (!site.Reassigns || !f.isOwn(s))
}

// canSpread rules out what no hook can take: append(b, x...) where x is a string
// or a slice of bytes, as a type parameter decides.
func (f *finder) canSpread(call *ast.CallExpr) bool {
	return !call.Ellipsis.IsValid() || f.IsSlice(call.Args[1]) || syntax.Is[*types.Basic](f.Underlying(call.Args[1])) && !f.Info.Types[call.Args[1]].IsNil()
}

// valueSites looks at what becomes of one slice.
func (f *finder) valueSites(e ast.Expr) {
	if syntax.Is[*ast.ParenExpr](e) || f.isNew(e) {
		return
	}
	kind := f.fate(e)
	if cut, ok := e.(*ast.SliceExpr); ok && cut.High != nil && !cut.Slice3 && f.outlivesCut(cut, kind) {
		f.add(e, Piece, e)
	}
	call, isCall := e.(*ast.CallExpr)
	switch {
	case isCall && f.lends(call) && (kind != "" || f.AssignedTo(e) != nil):
		f.add(e, Borrowed, e)
	case kind == InPlace && syntax.Is[*ast.ExprStmt](f.Parent(f.Parent(f.outermost(e)))):
		f.reorderSite(e)
	case kind == "" || isCall && !f.mayShare(call, kind) || f.putsBack(e):
	case kind == Returned && f.isOwn(e) && !f.local(f.origin(e)).kept:
	case kind == Append && f.IsClipped(e):
	default:
		f.add(e, kind, e)
	}
}

// column orders the sites of a line. One that only stands before it comes last.
func (s *Site) column() token.Pos {
	if s.Kind != InPlace && s.before != nil {
		return s.before.End() + s.Expr.Pos()
	}
	return s.Expr.Pos()
}
