package sites

import (
	"bytes"
	"go/ast"
	"path"
	"path/filepath"

	"github.com/slicelab/slicelab/kernelext/profile/internal/heap"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sliceindex"
)

// undoLineDirectives gives the frames of code under a //line the place where it really is.
func undoLineDirectives(p *heap.Profile, x sliceindex.Index) {
	type said struct {
		pkg, file string
		line      int
	}
	actual := map[said]*sliceindex.Line{}
	for _, f := range x {
		if !bytes.Contains(f.Source, []byte("//line ")) && !bytes.Contains(f.Source, []byte("/*line ")) {
			continue
		}
		for n := range ast.Preorder(f.Syntax) {
			if at := f.Fset.Position(n.Pos()); at != f.Fset.PositionFor(n.Pos(), false) {
				key := said{profiledName(f), path.Base(filepath.ToSlash(at.Filename)), at.Line}
				// Lines may be given the same number: one that allocates is the likelier.
				if line := f.LineOf(n.Pos()); actual[key] == nil || len(line.Writes) > 0 {
					actual[key] = line
				}
			}
		}
	}
	for _, frame := range p.Frames {
		if at, ok := actual[said{frame.Package, path.Base(frame.File), frame.Line}]; ok {
			frame.File, frame.Line, frame.Start = at.Path, at.Place.Line, 0
		}
	}
}

// profiledName is what a profile calls the file's package.
func profiledName(f *sliceindex.File) string {
	if f.Package.Name == "main" {
		return "main"
	}
	return f.Package.PkgPath
}
