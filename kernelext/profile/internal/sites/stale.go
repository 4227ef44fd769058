package sites

import (
	"maps"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/profile/internal/heap"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sliceindex"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// stale has, by file, the functions that are not on the lines where a saved profile has them.
type stale map[string][]string

func (c *charger) staleFunctions() stale {
	all := stale{}
	for frame, line := range c.lines {
		if !fits(frame, line) {
			all.add(frame, line)
		}
	}
	for _, s := range c.spots {
		if s.hasMoved() {
			all.add(s.frame, s.Line)
		}
	}
	return all
}

func (s stale) add(frame *heap.Frame, line *sliceindex.Line) {
	s[line.Rel] = xslices.Union(s[line.Rel], []string{frame.Name})
}

func (s stale) notices() (notices []report.Notice) {
	for _, file := range slices.Sorted(maps.Keys(s)) {
		slices.Sort(s[file])
		notices = append(notices, report.Notice{Kind: report.OtherSource, File: file, Functions: s[file]})
	}
	return notices
}

// fits reports whether a line is in the function that its frame names.
func fits(frame *heap.Frame, line *sliceindex.Line) bool {
	name, fn := frame.Name, line.Function
	parts := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(".-(*)", r) })
	switch {
	case len(parts) == 0 || frame.Line == 0 || slices.Contains(parts, "init") || parts[0] == "glob":
		return true // the compiler gathers these from many files under one name
	case fn == nil || !slices.Contains(parts, fn.Name.Name) || line.Blank():
		return false
	}
	tellsStart := frame.Start != 0 && !isClosure(name) && parts[len(parts)-1] == fn.Name.Name
	return !tellsStart || frame.Start == line.Line(fn.Pos())
}

// hasMoved reports whether blocks of many sizes are charged to a line that
// cannot allocate them: lines were added or removed above it.
func (s *spot) hasMoved() bool {
	variesInSize := s.UsesMapOrChannel() || slices.ContainsFunc(s.Ops(), func(op *sliceindex.Op) bool {
		return op.Via == report.Append || op.Count < 0 && op.Via != report.Call
	})
	return s.called == nil && len(s.Blocks) >= enough && s.Function != nil && !variesInSize
}
