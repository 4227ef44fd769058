package sites

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/kernelext/profile/internal/heap"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sliceindex"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// matcher finds the files of a profile's frames. Their paths may be those of
// another machine, or trimmed.
type matcher struct {
	files map[string]*sliceindex.File // by the path in the profile
	stale map[*sliceindex.File]map[string]bool
}

func match(p *heap.Profile, x *sliceindex.Index) *matcher {
	m := &matcher{files: map[string]*sliceindex.File{}, stale: map[*sliceindex.File]map[string]bool{}}
	byBase := map[string][]*sliceindex.File{}
	for _, f := range x.Files {
		byBase[path.Base(f.Rel)] = append(byBase[path.Base(f.Rel)], f)
	}
	roots := map[string]bool{}
	for _, frame := range p.Frames {
		for _, f := range byBase[path.Base(frame.File)] {
			known := m.files[frame.File]
			if root, ok := rootOf(frame, f); ok && (known == nil || len(f.Rel) > len(known.Rel)) {
				m.files[frame.File], roots[root] = f, true
			}
		}
	}
	for root := range roots { // for files of which only inlined closures were seen
		for _, f := range x.Files {
			if m.files[root+f.Rel] == nil {
				m.files[root+f.Rel] = f
			}
		}
	}
	for _, frame := range p.Frames {
		if f := m.files[frame.File]; f != nil && !fits(frame, f) {
			m.reject(frame)
		}
	}
	return m
}

// rootOf returns what comes before the file's own path in the frame's, if the
// frame is of a function of that file's package.
func rootOf(frame *heap.Frame, f *sliceindex.File) (string, bool) {
	root, ok := strings.CutSuffix(frame.File, f.Rel)
	samePackage := frame.Package() == f.Package.PkgPath || frame.Package() == "main" && f.Package.Name == "main"
	endsAlike := ok && (root == "" || strings.HasSuffix(root, "/"))
	return root, frame.File == f.Path || endsAlike && samePackage && !isClosure(frame.Name())
}

func isClosure(name string) bool {
	return strings.Contains(name, ".func") || strings.Contains(name, "-") || strings.Contains(name, "wrap")
}

// fits reports whether the file has the frame's function where the frame does.
func fits(frame *heap.Frame, f *sliceindex.File) bool {
	name := frame.Name()
	parts := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(".-(*)", r) })
	if len(parts) == 0 || frame.Line == 0 || slices.Contains(parts, "init") || parts[0] == "glob" {
		return true // the compiler gathers these from many files under one name
	}
	fn := f.Function(frame.Line)
	switch {
	case fn == nil || !slices.Contains(parts, fn.Name.Name):
		return false
	case frame.Start != 0 && !isClosure(name) && parts[len(parts)-1] == fn.Name.Name && frame.Start != f.Line(fn.Pos()):
		return false
	}
	return !f.Blank(frame.Line)
}

func (m *matcher) reject(frame *heap.Frame) {
	f := m.files[frame.File]
	if m.stale[f] == nil {
		m.stale[f] = map[string]bool{}
	}
	m.stale[f][frame.Name()] = true
}

func (m *matcher) isStale(f *heap.Frame) bool { return m.stale[m.files[f.File]][f.Name()] }

func (m *matcher) notices() (notices []report.Notice) {
	for f, functions := range m.stale {
		notices = append(notices,
			report.Notice{Kind: report.OtherSource, File: f.Rel, Functions: slices.Sorted(maps.Keys(functions))})
	}
	slices.SortFunc(notices, func(a, b report.Notice) int { return strings.Compare(a.File, b.File) })
	return notices
}

func (m *matcher) own(f *heap.Frame) bool { return m.files[f.File] != nil }

// place returns the line of one of the module's own frames.
func (m *matcher) place(f *heap.Frame) report.Place {
	return report.Place{File: m.files[f.File].Rel, Line: f.Line}
}
