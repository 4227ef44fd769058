package freedom

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/bug/cure"
	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// watchSlices returns the edits that show package caller each slice that a file
// assigns, appends or hands on, so that a picture can name who holds an array.
func watchSlices(f *syntax.File, sites, tracked []*cure.Site) (edits []edit.Edit) {
	label := func(text string, at ast.Node) string {
		if text = fmt.Sprintf("%.40s", strings.Join(strings.Fields(text), " ")); f.FullName(at) == "" {
			return text
		}
		return text + " (" + f.FullName(at) + ")"
	}
	for n := range ast.Preorder(f.Syntax) {
		value, ok := n.(ast.Expr)
		if !ok || !f.IsSlice(value) {
			continue
		}
		if target := f.AssignedTo(value); target != nil && !syntax.IsBlank(target) {
			edits = append(edits, edit.In(f.File).Wrap(value, call("See", "%q, ", label(f.Text(target), n)), ")"))
		} else if f.Appends(value) {
			edits = append(edits, edit.In(f.File).Wrap(value, call("See", "%q, ", label("append("+f.Text(value.(*ast.CallExpr).Args[0])+", …)", n)), ")"))
		}
	}
	for _, site := range sites {
		switch {
		case site.File != f.File:
		case slices.Contains(tracked, site):
			edits = append(edits, site.Through(call("Track", "%d, %q, ", site.ID, label(site.Slice(), site.Expr))))
		case site.Call == nil && f.AssignedTo(site.Expr) == nil:
			edits = append(edits, site.Through(call("See", "%q, ", label(site.Slice(), site.Expr))))
		}
	}
	return edits
}
