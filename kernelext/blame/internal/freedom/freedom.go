// Package freedom puts package caller into a module's tests: it finds the points
// at which to call it, writes the code for each, and reads what was seen there.
package freedom

import (
	"embed"
	"fmt"
	"go/ast"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/slicelab/slicelab/internal/bug/cure"
	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

//go:embed caller/*.go
var source embed.FS

// What the user's files call package caller, and its folder in their module.
const packageName, packageDir = "_slicelabCaller", "slicelabcaller"

// Point is a place where package caller is called.
type Point struct {
	File *syntax.File
	Node ast.Node
}

// Docs returns the comment of the function at the point. Those of the functions in its file
// that it refers to come next, as for "RawToken is like Token".
func (p Point) Docs() []string {
	docs := []string{p.File.DocAround(p.Node)}
	words := strings.FieldsFunc(docs[0], func(r rune) bool { return !unicode.IsLetter(r) })
	for _, decl := range p.File.Syntax.Decls {
		if fn := p.File.FuncOf(decl); ast.IsExported(fn.Name) && slices.Contains(words, fn.Name) {
			docs = append(docs, fn.Doc)
		}
	}
	return docs
}

// UsesIndex reports whether the point is in the head of a range loop that names its index.
func (p Point) UsesIndex() bool {
	loop, ok := p.File.Parent(p.Node).(*ast.RangeStmt)
	return ok && !syntax.IsBlank(loop.Key)
}

// Points are those of a module, with the edits that make them.
type Points struct {
	All []Point
	// MustCopy is set if there is a method that may not keep its argument, such as Write.
	MustCopy bool
	edits    []edit.Edit
	naming   []edit.Edit // only for a picture: see caller.Name

	// buffers are the fields that each package makes or grows itself, as ".a..b.".
	// Any other may hold its caller's data.
	buffers map[string]string
	// putBack are the methods that somebody calls as "s = s.Push(x)".
	putBack map[string]bool
}

// Imports are what package caller is built on. It cannot be put into those.
var Imports = []string{"reflect", "slices", "time", "syscall"}

// Find returns the points in some files.
func Find(files []*load.File) *Points {
	p := &Points{buffers: map[string]string{}, putBack: map[string]bool{}}
	var finders []finder
	for _, file := range files {
		f := finder{syntax.New(file), edit.In(file), p}
		f.readUses()
		finders = append(finders, f)
	}
	for _, f := range finders {
		f.find()
	}
	return p
}

// Edits returns those that make the points. With sites to track, they also let
// package caller see every slice that gets a name.
func (p *Points) Edits(m *load.Module, tracked []*cure.Site) []edit.Edit {
	edits := slices.Clone(p.edits)
	if len(tracked) > 0 {
		edits = append(edits, p.naming...)
	}
	for _, site := range tracked {
		edits = append(edits, site.Through(call("Name", "%q, %q, ", Tracking(site), label(site.Slice(), site.Func))))
	}
	return cure.WithImport(m, edits, packageName, packageDir)
}

// Tracking returns the word that, among the freedoms, has the picture of a tracked site taken.
func Tracking(site *cure.Site) string { return fmt.Sprint("site", site.ID) }

// AddSource adds package caller to the files of an overlay.
func AddSource(m *load.Module, files map[string][]byte) {
	_, dir := m.NewPackage(packageDir)
	names, _ := fs.Glob(source, "caller/*.go") // they are embedded, so neither call can fail
	for _, name := range names {
		files[filepath.Join(dir, filepath.Base(name))], _ = source.ReadFile(name)
	}
}

// call writes a call into package caller, up to some last argument.
func call(function, format string, args ...any) string {
	return packageName + "." + function + "(" + fmt.Sprintf(format, args...)
}
