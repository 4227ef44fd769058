package patch

import (
	"go/ast"
	"go/token"
	"strconv"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/kernelext/profile/internal/source"
)

const slicesPath = `"slices"`

// importSlices puts the import where goimports would, and moves nothing else:
// printing the syntax tree would reformat a file that its owner has not.
func importSlices(f *source.File) []load.Edit {
	decl := firstImports(f)
	switch {
	case decl == nil:
		return []load.Edit{f.Insert(endOfLine(f, f.Syntax.Name.End()), "\n\nimport "+slicesPath)}
	case decl.Lparen.IsValid():
		return []load.Edit{intoList(f, decl)}
	}
	only := decl.Specs[0].(*ast.ImportSpec)
	before, after := "(\n\t", "\n)"
	switch {
	case !standard(f, only):
		before += slicesPath + "\n\n\t"
	case only.Path.Value > slicesPath:
		before += slicesPath + "\n\t"
	default:
		after = "\n\t" + slicesPath + after
	}
	return []load.Edit{f.Insert(only.Pos(), before), f.Insert(endOfLine(f, only.End()), after)}
}

func firstImports(f *source.File) *ast.GenDecl {
	for _, d := range f.Syntax.Decls {
		if decl, ok := d.(*ast.GenDecl); ok && decl.Tok == token.IMPORT && len(decl.Specs) > 0 {
			return decl
		}
	}
	return nil
}

func intoList(f *source.File, decl *ast.GenDecl) load.Edit {
	var last *ast.ImportSpec
	for _, s := range decl.Specs {
		spec := s.(*ast.ImportSpec)
		if last != nil && (!standard(f, spec) || f.Line(start(spec)) > f.Line(last.End())+1) {
			break
		}
		switch {
		case !standard(f, spec):
			return f.Insert(start(spec), slicesPath+"\n\n\t")
		case spec.Path.Value > slicesPath || f.Line(spec.End()) == f.Line(decl.Rparen):
			return f.Insert(start(spec), slicesPath+"\n\t")
		}
		last = spec
	}
	return f.Insert(endOfLine(f, last.End()), "\n\t"+slicesPath)
}

func start(spec *ast.ImportSpec) token.Pos {
	if spec.Doc != nil {
		return spec.Doc.Pos()
	}
	return spec.Pos()
}

func standard(f *source.File, spec *ast.ImportSpec) bool {
	path, _ := strconv.Unquote(spec.Path.Value)
	imported := f.Package.Imports[path]
	return imported != nil && imported.Module == nil
}

func endOfLine(f *source.File, pos token.Pos) token.Pos {
	rest, _, _ := strings.Cut(string(f.Source[f.Offset(pos):]), "\n")
	return pos + token.Pos(len(strings.TrimSuffix(rest, "\r")))
}
