package cure

import (
	"go/ast"
	"go/token"
	"strconv"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/load"
)

func (w *writer) imports() (edits []load.Edit) {
	for path, needed := range w.missing {
		if needed {
			edits = append(edits, w.addImport(strconv.Quote(path))...)
		}
	}
	return edits
}

// addImport puts a path in order among the first imports, and moves nothing else.
func (w *writer) addImport(path string) []load.Edit {
	nl := w.newline()
	decl, ok := w.Syntax.Decls[0].(*ast.GenDecl)
	if !ok || decl.Tok != token.IMPORT || len(decl.Specs) == 0 {
		return []load.Edit{w.Insert(w.pastComment(w.Syntax.Name.End()), nl+nl+"import "+path)}
	}
	var edits []load.Edit
	separator := nl + "\t"
	if !decl.Lparen.IsValid() {
		edits = append(edits, w.Insert(decl.Specs[0].Pos(), "("+separator))
	}
	var last *ast.ImportSpec
	for _, spec := range decl.Specs {
		if spec := spec.(*ast.ImportSpec); spec.Path.Value < path && !strings.Contains(spec.Path.Value, ".") {
			last = spec
		}
	}
	if last == nil {
		edits = append(edits, w.Insert(decl.Specs[0].Pos(), path+separator))
	} else {
		edits = append(edits, w.Insert(w.pastComment(last.End()), separator+path))
	}
	if !decl.Lparen.IsValid() {
		edits = append(edits, w.Insert(w.pastComment(decl.End()), nl+")"))
	}
	return edits
}
