// Package freedom puts package caller into a module's tests: it finds the doors,
// writes the code at each, and reads what was seen there.
package freedom

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/slicelab/slicelab/internal/bug/cure"
	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

//go:embed caller/*.go
var source embed.FS

// What the user's files call package caller, and its folder in their module.
const packageName, packageDir = "_slicelabCaller", "slicelabcaller"

// Door is a place where a caller's freedom comes into play.
type Door struct {
	ID   int
	Func string // the declared function that it is in, as "Name" or "Type.Name"
	Doc  string // that function's comment
}

// Doors are those of a module, with the edits that make them.
type Doors struct {
	All   []*Door
	files []*syntax.File
	edits []edit.Edit
}

// Usable returns the files that can have doors.
func Usable(ctx context.Context, m *load.Module) ([]*load.File, error) {
	return cure.Above(ctx, m, "reflect", "time", "syscall")
}

// Find returns the doors in some files, given the sites of the module.
func Find(files []*load.File, sites []*cure.Site) *Doors {
	d := &Doors{}
	for _, f := range files {
		d.files = append(d.files, syntax.New(f))
	}
	uses := readUses(d.files)
	for _, f := range d.files {
		finder := finder{File: f, edit: edit.In(f.File), doors: d, uses: uses}
		finder.find()
		for _, site := range sites {
			if site.File == f.File && !f.IsTest() {
				finder.meeting(site)
			}
		}
	}
	return d
}

// Edits returns those that make the doors. With sites to track, they also let
// package caller see every slice that gets a name.
func (d *Doors) Edits(m *load.Module, sites, tracked []*cure.Site) []edit.Edit {
	edits := slices.Clone(d.edits)
	if len(tracked) > 0 {
		for _, f := range d.files {
			edits = append(edits, watchSlices(f, sites, tracked)...)
		}
	}
	path, _ := m.NewPackage(packageDir)
	return append(edits, edit.ImportsFor(edits, packageName, path)...)
}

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
