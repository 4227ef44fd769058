// Package cure finds the places where two slices may come to share an array, and
// the change that would end it at each. It can write that change as a reviewer
// would, or put every one behind a switch, so that one build can try them all.
package cure

import (
	"go/ast"
	"slices"

	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

// Kind says what the code does at a site.
type Kind string

// The kinds of site.
const (
	Append   Kind = "shared-append"   // appends to a slice that may have room: clip it
	Borrowed Kind = "reused-buffer"   // takes a slice from another package's method: clone it
	InPlace  Kind = "in-place"        // hands a slice to slices.Delete, sort or their kin: clone it first
	Written  Kind = "written-through" // writes to a parameter, or to another name for a slice: clone it first
	Stored   Kind = "stored-slice"    // keeps a slice in a field, an element, a global or a channel: clone it
	Returned Kind = "returned-slice"  // returns a slice that it also keeps or was given: clone it
	Ranged   Kind = "changed-in-loop" // ranges over a slice that the loop may change: clone it
	Copied   Kind = "shallow-copy"    // copies a struct, and so shares the slice in a field: clone that
	Piece    Kind = "unclipped-piece" // cuts s[i:j], whose capacity covers what follows: give it a third index
	Passed   Kind = "passed-slice"    // passes a slice to a function that may keep or change it: clone it
)

// AcceptMark in a comment says that what its line shares is meant.
const AcceptMark = "slicelab:accept"

// Site is a place where a fix applies, or an append that can be given spare capacity.
type Site struct {
	ID   int // its index in what Find returned
	Kind Kind
	File *load.File
	Line int
	Func string   // the enclosing function, as "Name" or "Type.Name"; "" outside any
	Doc  string   // its comment
	Expr ast.Expr // the slice that the fix clips or clones
	// Call is the append, if it is the built-in one.
	Call *ast.CallExpr
	// Curable is false for an append to a slice that only this function can have
	// made. It is a site only for the sake of spare capacity.
	Curable bool
	// Received marks a slice in a test file that came from the code under test.
	Received bool
	// Accepted is set if the line has the comment [AcceptMark].
	Accepted bool
	// Rank is its class in the order of [Compare]; the lowest comes first.
	Rank int

	// With one of these, the fix is the statement "Expr = clone(Expr)" beside it.
	before, after ast.Stmt
	field         string // for Copied, where Expr is the struct: ".name"
	byCode        int    // its rank, without what its function's comment says
	indexed       *syntax.File
}

func (s *Site) syntax() *syntax.File {
	if s.indexed == nil {
		s.indexed = syntax.New(s.File)
	}
	return s.indexed
}

// Slice returns the source of the slice that the fix clips or clones.
func (s *Site) Slice() string { return s.File.Text(s.Expr) + s.field }

// IsPurpose reports whether a function is there for the write that the fix would
// keep from its caller: it returns no value, and does nothing with the slice afterwards.
func (s *Site) IsPurpose() bool {
	f := s.syntax()
	var at ast.Node = s.Expr
	if s.before != nil {
		at = s.before
	}
	fn := f.FuncOf(at)
	if s.Kind == Stored || s.Kind == Copied || fn.Signature == nil {
		return false
	}
	for result := range fn.Signature.Results().Variables() {
		if result.Type().String() != "error" {
			return false
		}
	}
	if s.before == nil {
		at = f.StatementOf(at)
	}
	v := f.RootVar(s.Expr)
	return syntax.IsParam(v) && !slices.ContainsFunc(f.Mentions(v), func(e ast.Expr) bool {
		return e.Pos() >= at.End()
	}) && (s.before != nil || syntax.Discards(at))
}

// ReturnsPartOfArgument reports whether the site is the only slice that its function
// returns, and is cut from a parameter, as the result of bytes.TrimSpace is.
func (s *Site) ReturnsPartOfArgument() bool {
	f := s.syntax()
	statement, returned := f.Parent(s.Expr).(*ast.ReturnStmt)
	return returned && syntax.IsParam(f.Named(f.Origin(s.Expr))) &&
		len(xslices.Filter(statement.Results, f.IsSlice)) == 1
}

// Find returns the sites in some files, in the order of the source.
func Find(files ...*load.File) (sites []*Site) {
	writers := map[parameter]bool{}
	finders := xslices.Map(files, func(file *load.File) *finder { return newFinder(file, writers) })
	for _, f := range slices.Repeat(finders, callDepth) {
		f.noteWriters()
	}
	for _, f := range finders {
		sites = append(sites, f.find()...)
	}
	for i, site := range sites {
		site.ID = i
	}
	return sites
}
