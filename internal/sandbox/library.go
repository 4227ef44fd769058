package sandbox

import (
	"embed"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path"
	"reflect"
	"strings"
	"sync"

	"golang.org/x/tools/go/ssa"

	"github.com/slicelab/slicelab/sim"
)

// sources has the part of the standard library that the sandbox takes, as Go that it runs.
// A function with no body is in [intrinsics]. A comment such as "// 1.22" gives a function's first release.
//
//go:embed library
var sources embed.FS

// paths are those of the packages that need no import. Most that have no source are here to be refused by name.
const paths = `bufio bytes cmp container/heap container/list context encoding/binary encoding/json errors fmt io
	iter log maps math math/bits math/rand os reflect regexp runtime slices sort strconv strings sync
	sync/atomic testing time unicode unicode/utf8 unsafe`

func standardPath(name string) string {
	for p := range strings.FieldsSeq(paths) {
		if path.Base(p) == name {
			return p
		}
	}
	return ""
}

func packageName(importPath string) string { return path.Base(strings.TrimSuffix(importPath, "/v2")) }

// library is the packages that have been imported for a target. Building them takes longer than a program's run.
type library struct {
	*ssa.Program
	target   sim.Target
	sizes    types.Sizes
	packages map[string]*types.Package
	since    map[types.Object]sim.Release
	programs int
}

var (
	libraryInUse sync.Mutex
	lastLibrary  *library
)

// programsPerLibrary bounds memory, since a library keeps every program that was built with it.
const programsPerLibrary = 100

func libraryFor(t sim.Target) *library {
	if lastLibrary == nil || lastLibrary.target != t || lastLibrary.programs == programsPerLibrary {
		lastLibrary = &library{
			Program: ssa.NewProgram(token.NewFileSet(), ssa.NaiveForm|ssa.InstantiateGenerics), target: t,
			sizes: types.SizesFor("gc", t.Arch), packages: map[string]*types.Package{},
			since: map[types.Object]sim.Release{},
		}
	}
	lastLibrary.programs++
	return lastLibrary
}

// Import gives an empty package for a path that has no source.
func (l *library) Import(importPath string) (*types.Package, error) {
	if pkg := l.packages[importPath]; pkg != nil {
		return pkg, nil
	}
	name := packageName(importPath)
	source, _ := sources.ReadFile("library/" + name + ".go.txt")
	if standardPath(name) != importPath || source == nil {
		source = []byte("package p")
	}
	source = fmt.Appendf(source, "\nconst release = %d\n", l.target.Go)
	for qualified, f := range linked {
		if function, ok := strings.CutPrefix(qualified, importPath+"."); ok {
			source = fmt.Appendln(source, "func", function+strings.TrimPrefix(reflect.TypeOf(f).String(), "func"))
		}
	}
	file, err := parser.ParseFile(l.Fset, name, source, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	info := newInfo()
	pkg, err := (&types.Config{Importer: l, Sizes: l.sizes}).Check(importPath, l.Fset, []*ast.File{file}, info)
	if err != nil {
		return nil, err
	}
	pkg.SetName(name)
	for _, d := range file.Decls {
		if fn, ok := d.(*ast.FuncDecl); ok && strings.HasPrefix(fn.Doc.Text(), "1.") {
			l.since[info.Defs[fn.Name]], _ = sim.ParseRelease(fn.Doc.Text()[:len("1.21")])
		}
	}
	l.CreatePackage(pkg, []*ast.File{file}, info, false).Build()
	l.packages[importPath] = pkg
	return pkg, nil
}

func newInfo() *types.Info {
	return &types.Info{
		Types:        map[ast.Expr]types.TypeAndValue{},
		Defs:         map[*ast.Ident]types.Object{},
		Uses:         map[*ast.Ident]types.Object{},
		Implicits:    map[ast.Node]types.Object{},
		Selections:   map[*ast.SelectorExpr]*types.Selection{},
		Instances:    map[*ast.Ident]types.Instance{},
		FileVersions: map[*ast.File]string{},
	}
}
