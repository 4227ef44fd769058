package cure

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// finder collects the sites of one file.
type finder struct {
	*syntax.File
	given    []*types.Var       // its parameters, and the variables of its range loops
	writers  map[parameter]bool // shared by all files
	accepted map[int]bool       // by line
	sites    []*Site
}

func newFinder(file *load.File, writers map[parameter]bool) *finder {
	f := &finder{File: syntax.New(file), writers: writers, accepted: map[int]bool{}}
	for n := range f.Nodes() {
		if name, ok := n.(*ast.Ident); ok && f.Info.Defs[name] != nil && f.scopeOf(f.local(name)) != nil {
			f.given = append(f.given, f.local(name))
		}
	}
	return f
}

func (f *finder) find() []*Site {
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
		case *ast.AssignStmt:
			f.structCopy(n)
			f.amongResults(n)
		}
		if e, ok := n.(ast.Expr); ok && f.IsSlice(e) {
			f.valueSites(e)
		}
	}
	for _, v := range f.given {
		f.writtenParameter(v)
		f.structParameter(v)
	}
	slices.SortStableFunc(f.sites, func(a, b *Site) int { return cmp.Or(a.Line-b.Line, int(a.column()-b.column())) })
	return f.sites
}

// add makes a site of the slice e, on the line of a node.
func (f *finder) add(at ast.Node, kind Kind, e ast.Expr) *Site {
	site := &Site{Kind: kind, File: f.File.File, Line: f.Line(at.Pos()), Func: f.FullName(at), Doc: f.DocAround(at),
		Expr: e, Curable: true, indexed: f.File}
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
	growsOwn := f.FeedsItself(call, s) && f.isOwn(s)
	site.Curable = !f.isNew(call) && !growsOwn
}

// canSpread rules out what no hook can take: append(b, x...) where x is a string
// or a slice of bytes, as a type parameter decides.
func (f *finder) canSpread(call *ast.CallExpr) bool {
	return !call.Ellipsis.IsValid() || f.IsSlice(call.Args[1]) ||
		syntax.Is[*types.Basic](f.Underlying(call.Args[1])) && !f.Info.Types[call.Args[1]].IsNil()
}

// valueSites looks at what becomes of one slice.
func (f *finder) valueSites(e ast.Expr) {
	if syntax.Is[*ast.ParenExpr](e) || f.isNew(e) {
		return
	}
	kind := f.kindAt(e)
	if cut, ok := e.(*ast.SliceExpr); ok && cut.High != nil && !cut.Slice3 && f.outlivesCut(cut, kind) {
		f.add(e, Piece, e)
	}
	call, isCall := e.(*ast.CallExpr)
	switch {
	case isCall && f.lends(call) && (kind != "" || f.AssignedTo(e) != nil):
		f.add(e, Borrowed, e)
	case kind == InPlace && syntax.Is[*ast.ExprStmt](f.Parent(f.Parent(f.outermost(e)))):
		f.reorderSite(e)
	case kind == "" || isCall && !f.mayShare(call, kind) || e != f.Origin(e) && f.FeedsItself(e, f.Origin(e)):
	case kind == Returned && f.isOwn(e) && !f.hasUse(f.source(e), f.keeps):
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
