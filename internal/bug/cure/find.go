package cure

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"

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
	for c := range f.Cursor(f.Syntax).Preorder() {
		if call, ok := c.Node().(*ast.CallExpr); ok {
			f.appendSite(c, call)
			f.borrowedAmongResults(c, call)
		}
		if assign, ok := c.Node().(*ast.AssignStmt); ok {
			f.structCopy(c, assign)
			f.lookedUp(c, assign)
		}
		if e, ok := c.Node().(ast.Expr); ok && f.IsSlice(e) {
			f.valueSites(c, e)
		}
	}
	for _, v := range f.locals {
		f.writtenParameter(v)
		f.structParameter(v)
	}
	slices.SortStableFunc(f.sites, func(a, b *Site) int { return cmp.Or(a.Line-b.Line, int(a.column()-b.column())) })
	return f.sites
}

func (f *finder) add(c inspector.Cursor, kind Kind, e ast.Expr) *Site {
	site := &Site{Kind: kind, File: f.File.File, Line: f.Line(c.Node().Pos()), Func: f.FullName(c.Node()), Expr: e, Curable: true, indexed: f.File}
	for fn := range c.Enclosing((*ast.FuncDecl)(nil)) {
		site.Doc = fn.Node().(*ast.FuncDecl).Doc.Text()
	}
	site.Accepted = f.accepted[site.Line]
	site.Received = f.IsTest() && f.isReceived(e)
	site.byCode = f.rankByCode(c, site)
	site.rank = f.rank(site)
	f.sites = append(f.sites, site)
	return site
}

func (f *finder) appendSite(c inspector.Cursor, call *ast.CallExpr) {
	if !f.Calls(call, "append") || len(call.Args) < 2 || !f.IsSlice(call.Args[0]) || !f.canSpread(call) {
		return
	}
	s := call.Args[0]
	site := f.add(c, Append, s)
	site.Call = call
	if target := f.assignedTo(c); target != nil {
		site.Reassigns = f.Text(target) == f.Text(s)
	}
	site.Curable = !f.isNew(s) && !f.IsClipped(s) && (!site.Reassigns || !f.isOwn(s))
}

// canSpread rules out what no hook can take: append(b, x...) where x is a string
// or a slice of bytes, as a type parameter decides.
func (f *finder) canSpread(call *ast.CallExpr) bool {
	return !call.Ellipsis.IsValid() || f.IsSlice(call.Args[1]) || syntax.Is[*types.Basic](f.Underlying(call.Args[1])) && !f.Info.Types[call.Args[1]].IsNil()
}

// valueSites looks at what becomes of one slice.
func (f *finder) valueSites(c inspector.Cursor, e ast.Expr) {
	if _, inParentheses := e.(*ast.ParenExpr); inParentheses || f.isNew(e) {
		return
	}
	kind := f.fate(c)
	if cut, ok := e.(*ast.SliceExpr); ok && cut.High != nil && !cut.Slice3 && f.outlivesCut(c, cut, kind) {
		f.add(c, Piece, e)
	}
	call, isCall := e.(*ast.CallExpr)
	switch {
	case isCall && f.lends(call) && (kind != "" || f.assignedTo(c) != nil):
		f.add(c, Borrowed, e)
	case kind == InPlace && f.reordersInPlace(c):
		f.reorderSite(c, e)
	case kind == "" || isCall && !f.mayShare(call, kind) || f.putsBack(c, e):
	case kind == Returned && f.isOwn(e) && !f.local(f.origin(e)).kept:
	case kind == Append && f.IsClipped(e):
	default:
		f.add(c, kind, e)
	}
}

// column orders the sites of a line. One that only stands before it comes last.
func (s *Site) column() token.Pos {
	if s.Kind != InPlace && s.before != nil {
		return s.before.End() + s.Expr.Pos()
	}
	return s.Expr.Pos()
}
