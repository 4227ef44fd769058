package decls

import (
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/gotool"
)

// Excerpt is code with the declarations that it needs, and perhaps a few more. It
// has no package clause, and leaves out each import whose path is its name.
type Excerpt struct {
	Code string
	Dir  string // the package's folder, if an import may need its module
}

// Around puts around some code what its undeclared names mean in a file's package.
func Around(file, code string, undeclared []string) (Excerpt, error) {
	p, err := readPackage(file)
	if err != nil {
		return Excerpt{}, err
	}
	x, before, after := p.needs(undeclared)
	x.Code = strings.Join(slices.Concat(before, []string{code}, after), "\n\n")
	return x, nil
}

// source is a file with the others of its package.
type source struct {
	*Index
	dir   string
	own   *ast.File
	fset  *token.FileSet
	texts map[string][]byte
}

// readPackage passes over other files that cannot be read or are not built on this machine.
func readPackage(file string) (_ *source, err error) {
	p := &source{dir: filepath.Dir(file), fset: token.NewFileSet(), texts: map[string][]byte{}}
	if p.own, err = p.parse(file); err != nil {
		return nil, err
	}
	files := []*ast.File{p.own}
	entries, _ := os.ReadDir(p.dir)
	for _, entry := range entries {
		if match, _ := build.Default.MatchFile(p.dir, entry.Name()); match && entry.Name() != filepath.Base(file) {
			if other, err := p.parse(filepath.Join(p.dir, entry.Name())); err == nil &&
				other.Name.Name == p.own.Name.Name {
				files = slices.Insert(files, 0, other) // so that the file's own imports win
			}
		}
	}
	p.Index = New(files...)
	return p, nil
}

func (p *source) parse(file string) (_ *ast.File, err error) {
	if p.texts[file], err = os.ReadFile(file); err != nil {
		return nil, err
	}
	return parser.ParseFile(p.fset, file, p.texts[file], 0)
}

func (p *source) text(n ast.Node) string {
	file := p.fset.File(n.Pos())
	return string(p.texts[file.Name()][file.Offset(n.Pos()):file.Offset(n.End())])
}

// needs returns the imports and declarations that some names lead to: those for before the code,
// and those for after it.
func (p *source) needs(names []string) (x Excerpt, before, after []string) {
	needed, met := p.Needed(names, p.Mentions)
	var imports []string
	for _, name := range slices.Sorted(maps.Keys(met)) {
		if spec := p.Imports[name]; spec != nil && name != ImportPath(spec) {
			if imports = append(imports, "import "+p.text(spec)); mayBeInModule(ImportPath(spec)) {
				x.Dir = p.dir
			}
		}
	}
	for _, d := range needed {
		text := p.text(d)
		if group, ok := d.(*ast.GenDecl); ok && group.Tok != token.CONST {
			text = group.Tok.String() + " " + text
		}
		// A method that nothing names may not run, so it goes last, out of the reader's way.
		if fn, ok := d.(*ast.FuncDecl); ok && fn.Recv != nil && !met[fn.Name.Name] {
			after = append(after, text)
		} else {
			before = append(before, text)
		}
	}
	if imports != nil {
		before = slices.Insert(before, 0, strings.Join(imports, "\n"))
	}
	return x, before, after
}

// mayBeInModule is false for a path that is surely the standard library's.
func mayBeInModule(imported string) bool {
	standard, _ := gotool.StandardPath(path.Base(imported)) // if it fails, so does the build
	return standard != imported
}
