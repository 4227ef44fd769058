package sites

import (
	"cmp"
	"path"
	"strings"

	"github.com/slicelab/slicelab/kernelext/profile/internal/heap"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sliceindex"
)

// matched has the line of each frame of a profile that is in the module.
type matched map[*heap.Frame]*sliceindex.Line

func (m matched) has(f *heap.Frame) bool { return m[f] != nil }

// match finds the lines of a profile's frames. Their paths may be those of another machine, or trimmed.
func match(p *heap.Profile, x sliceindex.Index) matched {
	byBase := map[string][]*sliceindex.File{}
	for _, f := range x {
		byBase[path.Base(f.Rel)] = append(byBase[path.Base(f.Rel)], f)
	}
	files, roots := map[string]*sliceindex.File{}, map[string]bool{}
	for _, frame := range p.Frames {
		for _, f := range byBase[path.Base(frame.File)] {
			known := files[frame.File]
			if root, ok := rootOf(frame, f); ok && (known == nil || len(f.Rel) > len(known.Rel)) {
				files[frame.File], roots[root] = f, true
			}
		}
	}
	for root := range roots { // for files of which only inlined closures were seen
		for _, f := range x {
			files[root+f.Rel] = cmp.Or(files[root+f.Rel], f)
		}
	}
	m := matched{}
	for _, frame := range p.Frames {
		if f := files[frame.File]; f != nil {
			m[frame] = f.LineAt(frame.Line)
		}
	}
	return m
}

// rootOf returns what comes before the file's own path in the frame's, if the
// frame is of a function of that file's package.
func rootOf(frame *heap.Frame, f *sliceindex.File) (string, bool) {
	root, ok := strings.CutSuffix(frame.File, f.Rel)
	samePackage := frame.Package == f.Package.PkgPath || frame.Package == "main" && f.Package.Name == "main"
	endsAlike := ok && (root == "" || strings.HasSuffix(root, "/"))
	return root, frame.File == f.Path || endsAlike && samePackage && !isClosure(frame.Name)
}

func isClosure(name string) bool {
	return strings.Contains(name, ".func") || strings.Contains(name, "-") || strings.Contains(name, "wrap")
}
