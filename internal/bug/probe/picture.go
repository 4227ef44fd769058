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
		if i := slices.IndexFunc(arrays, func(other *array) bool {
			return other.number != 0 && a.sharesBlock(other)
		}); i >= 0 {
			a.number = arrays[i].number
		} else {
			named++
			a.number = named
		}
	}
	return live.ArrayName(a.number - 1)
}

// sharesBlock reports whether two arrays are parts of one allocation, and so are drawn as one.
func (a *array) sharesBlock(other *array) bool { return a.block != 0 && a.block == other.block }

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
	for rest := drawn; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].number == rest[0].number {
			n++
		}
		s.Memory.Arrays, rest = append(s.Memory.Arrays, readParts(rest[:n], views)), rest[n:]
	}
	s.Memory.Locate()
	return drawn
}

func (v *variable) isOwn() bool { return v.frame == nil || v.frame.lane == running }

// concernsStep reports whether the other goroutines' slices of an array belong in the picture.
func (a *array) concernsStep() bool {
	return a != nil && (a.kept != nil || running.hasGrown(a) ||
		slices.ContainsFunc(a.holders, func(h holder) bool { return h.isOwn() }))
}

// isRepeatedBy reports whether a later header would draw the same again: that of an inner call in a recursion, or of a
// closure.
func (h holder) isRepeatedBy(later holder) bool {
	isCaptured := func(h holder) bool { return h.frame == nil || h.frame.entry != plan.Vars[h.id].Owner }
	return h.id == later.id && h.View == later.View &&
		(isCaptured(h) || isCaptured(later) || h.frame.lane == later.frame.lane)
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
		all = append(slices.DeleteFunc(all, func(h holder) bool {
			return slices.ContainsFunc(own, h.isRepeatedBy)
		}), own...)
	}
	extra := max(0, len(all)-headersShown)
	*omitted += extra
	return all[extra:]
}

// readParts returns the cells of the arrays of one block, with those marked that were
// appended or have changed since they were last read.
func readParts(parts []*array, views map[*array][]live.View) live.Array {
	var all []live.View
	var focus []uintptr
	for _, a := range parts {
		all = append(slices.Concat(all, views[a], a.kept), a.whole)
		if at := firstDifference(a.shown, a.start()[:len(a.shown)]); at >= 0 {
			focus = append(focus, a.whole.Addr+uintptr(at))
		}
	}
	region := live.Joined(all)
	read := memory.Read(parts[0].name(), region, focus...)
	if !parts[0].modelled {
		read.Block = memory.BlockOf(region)
	}
	for i, cell := range read.Cells {
		addr := region.Start + uintptr(cell.Index*read.CellSize)
		read.Cells[i].Changed = slices.ContainsFunc(parts, func(a *array) bool {
			return a.hasChanged(addr, uintptr(read.CellSize))
		})
	}
	return read
}

func (a *array) hasChanged(addr, size uintptr) bool {
	from, to := addr-a.whole.Addr, addr-a.whole.Addr+size
	return a.appendedAt <= addr && addr < a.appendedTo ||
		addr >= a.whole.Addr && to <= uintptr(len(a.shown)) && !bytes.Equal(a.shown[from:to], a.start()[from:to])
}

func (a *array) start() []byte { return memory.Bytes(a.whole.Addr, min(a.size(), comparedBytes)) }
