package sites

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/kernelext/profile/internal/heap"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sliceindex"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// Function is a function of the module, by its package's folder and its name.
type Function struct{ Folder, Name string }

// Whole is all that a function allocates: by itself, or in libraries.
type Whole struct {
	report.Place
	report.Cost
	InUse report.Cost
}

// Wholes returns that for each function. It goes by names, so the profile may be of other source.
func Wholes(p *heap.Profile, x *sliceindex.Index) map[Function]Whole {
	m, wholes := match(p, x), map[Function]Whole{}
	functions := map[*heap.Frame]Function{}
	for _, s := range p.Samples {
		stack := pastIterator(s.Stack)
		i := slices.IndexFunc(stack, m.own)
		if i < 0 {
			continue
		}
		f := m.files[stack[i].File]
		fn, known := functions[stack[i]]
		if !known {
			name, _ := declaration(stack[i], f)
			fn = Function{path.Dir(f.Rel), name}
			functions[stack[i]] = fn
		}
		w := wholes[fn]
		if at := m.place(stack[i]); w.File == "" || comparePlaces(at, w.Place) < 0 {
			w.Place = at
		}
		wholes[fn] = Whole{w.Place, w.Plus(s.Cost), w.InUse.Plus(s.InUse)}
	}
	return wholes
}

var closureSuffix = regexp.MustCompile(`(\.(func|gowrap|deferwrap)?\d+|-range\d+|-fm)+$`)

// declaration returns the name of the function that holds a frame's code, and the
// line where the file has that now, or 0.
func declaration(frame *heap.Frame, f *sliceindex.File) (name string, line int) {
	written := closureSuffix.ReplaceAllString(strings.NewReplacer("(*", "", ")", "").Replace(frame.Name()), "")
	for _, d := range f.Syntax.Decls {
		// A closure of an inlined function has its caller's name before its own.
		if declared := f.FullName(d); strings.HasSuffix("."+written, "."+declared) && len(declared) > len(name) {
			name, line = declared, f.Line(d.Pos())
		}
	}
	return cmp.Or(name, written), line
}

// Realign moves the frames of a profile of earlier source by as many lines as their functions have moved.
func Realign(p *heap.Profile, x *sliceindex.Index) {
	undoLineDirectives(p, x)
	type key struct {
		file *sliceindex.File
		name string
	}
	m, moved, keys := match(p, x), map[key]int{}, map[*heap.Frame]key{}
	for _, frame := range p.Frames {
		if f := m.files[frame.File]; f != nil {
			name, line := declaration(frame, f)
			if keys[frame] = (key{f, name}); line > 0 && frame.Start > 0 && !isClosure(frame.Name()) {
				moved[keys[frame]] = line - frame.Start
			}
		}
	}
	for frame, k := range keys {
		if frame.Line += moved[k]; k.file.FunctionName(frame.Line) != k.name {
			frame.Line = 0 // it is in no function, and so at no site
		}
	}
}
