package probe

import (
	"bytes"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/live"
)

const headersShown = 40

var (
	named int // arrays
	// The program may replace os.Stdout; these stay the files that the tracer reads.
	stdout, stderr = os.Stdout, os.Stderr
)

func (a *array) name() string {
	if a == nil {
		return ""
	}
	if a.number == 0 {
		named++
		a.number = named
	}
	return live.ArrayName(a.number - 1)
}

// shown leaves out the strings that are elements, which show as values, unless
// they hold on to something large.
func (h holder) shown(a *array) bool {
	return h.Type.Kind() != reflect.String || !strings.Contains(h.Name, "[") || a != nil && a.size() >= largeBytes
}

// read fills in the state of the program, and returns the arrays that it shows.
func (s *Step) read(variables []*variable) (drawn []*array) {
	s.Func, s.Goroutine = plan.Sites[running.top.entry].Func, running.number
	s.Stdout, _ = stdout.Seek(0, io.SeekCurrent) // zero if the program closed it
	s.Stderr, _ = stderr.Seek(0, io.SeekCurrent)
	s.Memory = live.Memory{Headers: []live.Header{}, Arrays: []live.Array{}}
	views := map[*array][]live.View{}
	for _, h := range shownHolders(variables, &s.Memory.Omitted) {
		header := h.Header()
		header.Scope = h.scope()
		s.Memory.Headers = append(s.Memory.Headers, header)
		if a := arrayOf(h.View); a != nil {
			views[a] = append(views[a], h.View)
		}
	}
	for _, a := range arrays {
		if views[a] != nil || running.hasGrown(a) || a.writtenInVain || a.kept != nil {
			a.name()
			drawn = append(drawn, a)
		}
	}
	slices.SortFunc(drawn, func(a, b *array) int { return a.number - b.number })
	for _, a := range drawn {
		s.Memory.Arrays = append(s.Memory.Arrays, a.read(append(views[a], a.kept...)))
	}
	s.Memory.Locate()
	return drawn
}

func (v *variable) isOwn() bool { return v.frame == nil || v.frame.lane == running }

// concernsStep reports whether the other goroutines' slices of an array belong in the picture.
func (a *array) concernsStep() bool {
	return a != nil && (a.kept != nil || running.hasGrown(a) || slices.ContainsFunc(a.holders, func(h holder) bool { return h.isOwn() }))
}

// isRepeatedBy reports whether a later header would draw the same again: that of an inner call in a recursion, or of a closure.
func (h holder) isRepeatedBy(later holder) bool {
	isCaptured := func(h holder) bool { return h.frame == nil || h.frame.entry != plan.Vars[h.id].Owner }
	return h.id == later.id && h.View == later.View && (isCaptured(h) || isCaptured(later) || h.frame.lane == later.frame.lane)
}

// shownHolders keeps the innermost headers if there are too many.
func shownHolders(variables []*variable, omitted *int) (all []holder) {
	for _, v := range variables {
		if v.isOwn() {
			*omitted += v.omitted
		}
		var own []holder
		for _, view := range v.views {
			if h := (holder{v, view}); h.shown(arrayOf(view)) && (v.isOwn() || arrayOf(view).concernsStep()) {
				own = append(own, h)
			}
		}
		if extra := len(own) - 1 - live.RowsShown; extra > 0 {
			own, *omitted = slices.Delete(own, 1+live.RowsShown/2, 1+live.RowsShown/2+extra), *omitted+extra
		}
		all = append(slices.DeleteFunc(all, func(h holder) bool { return slices.ContainsFunc(own, h.isRepeatedBy) }), own...)
	}
	extra := max(0, len(all)-headersShown)
	*omitted += extra
	return all[extra:]
}

// read returns the cells of the array, with those marked that were appended or
// have changed since it was last read.
func (a *array) read(views []live.View) live.Array {
	start, now := a.whole.Addr, a.start()
	var focus []uintptr
	if at := firstDifference(a.shown, now[:len(a.shown)]); at >= 0 {
		focus = append(focus, start+uintptr(at))
	}
	region := live.Region{Start: start, End: a.whole.End(), Views: append(views, a.whole)}
	read := memory.Read(a.name(), region, focus...)
	if !a.modelled {
		read.Block = memory.BlockOf(region)
	}
	for i, cell := range read.Cells {
		from, to := cell.Index*read.CellSize, (cell.Index+1)*read.CellSize
		appended := start+uintptr(from) >= a.appendedAt && start+uintptr(from) < a.appendedTo
		read.Cells[i].Changed = appended || to <= int64(len(a.shown)) && !bytes.Equal(a.shown[from:to], now[from:to])
	}
	return read
}

func (a *array) start() []byte { return memory.Bytes(a.whole.Addr, min(a.size(), comparedBytes)) }
