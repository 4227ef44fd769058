package cure

import (
	"cmp"
	"go/ast"
	"go/types"

	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// This file finds the structs that are copied with the headers of their slices.

// structCopy adds the sites after "c := *p", "*q = *p" or "u, ok := users[id]".
func (f *finder) structCopy(assign *ast.AssignStmt) {
	target, value := assign.Lhs[0], assign.Rhs[0]
	if len(assign.Rhs) > 1 || !f.InList(assign) || !f.Repeatable(value) {
		return
	}
	copied := f.Info.TypeOf(target)
	if pointer, ok := target.(*ast.StarExpr); ok {
		target = pointer.X
	}
	if _, isName := target.(*ast.Ident); isName && !syntax.IsBlank(target) {
		for _, field := range f.SliceFields(copied) {
			site := f.add(assign, Copied, target)
			site.after, site.field = assign, field
		}
	}
}

// structParameter adds the sites before the first use of a struct that a function
// was given, if it goes on to keep or return it.
func (f *finder) structParameter(v *types.Var) {
	statement := f.statementAround(v, cmp.Or(f.Mentions(v)...))
	for _, field := range f.SliceFields(v.Type()) {
		if statement != nil && (f.hasUse(v, f.handsOn) || f.hasUse(v, f.writes)) {
			site := f.add(statement, Copied, f.Declaration(v))
			site.before, site.field = statement, field
		}
	}
}
