package sites

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/kernelext/profile/internal/heap"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sliceindex"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// Wholes returns all that the module's functions allocate, by themselves or in libraries, as sites with no variable.
// It goes by names, so the profile may be of other source.
func Wholes(p *heap.Profile, x sliceindex.Index) (wholes []report.Site) {
	lines, byFrame := match(p, x), usageBy[*heap.Frame]{}
	for _, s := range p.Samples {
		stack := pastIterator(s.Stack)
		if i := slices.IndexFunc(stack, lines.has); i >= 0 {
			byFrame.count(stack[i], s)
		}
	}
	for _, frame := range p.Frames {
		if u, ok := byFrame[frame]; ok {
			name, _ := declaration(frame, lines[frame].File)
			wholes = append(wholes,
				report.Site{Place: lines[frame].Place, Function: name, Cost: u.Total(), InUse: u.inUse})
		}
	}
	return wholes
}

var closureSuffix = regexp.MustCompile(`(\.(func|gowrap|deferwrap)?\d+|-range\d+|-fm)+$`)

// declaration returns the name of the function that holds a frame's code, and the
// line where the file has that now, or nil.
func declaration(frame *heap.Frame, f *sliceindex.File) (name string, start *sliceindex.Line) {
	written := closureSuffix.ReplaceAllString(plainName(frame), "")
	for _, d := range f.Syntax.Decls {
		// A closure of an inlined function has its caller's name before its own.
		if declared := f.FullName(d); strings.HasSuffix("."+written, "."+declared) && len(declared) > len(name) {
			name, start = declared, f.LineOf(d.Pos())
		}
	}
	return cmp.Or(name, written), start
}

// plainName writes a method as "Stack.Push", whatever its receiver is.
func plainName(f *heap.Frame) string { return strings.NewReplacer("(*", "", ")", "").Replace(f.Name) }

// Realign moves the frames of a profile of earlier source by as many lines as their functions have moved.
func Realign(p *heap.Profile, x sliceindex.Index) {
	undoLineDirectives(p, x)
	lines, moved := match(p, x), map[*sliceindex.Line]int{}
	for frame, line := range lines {
		if _, start := declaration(frame, line.File); start != nil && frame.Start > 0 && !isClosure(frame.Name) {
			moved[start] = start.Place.Line - frame.Start
		}
	}
	for frame, line := range lines {
		name, start := declaration(frame, line.File)
		if frame.Line += moved[start]; frame.Line < 0 || line.LineAt(frame.Line).FunctionName != name {
			frame.Line = 0 // it is in no function, and so at no site
		}
	}
}
