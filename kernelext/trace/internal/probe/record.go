package probe

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/live"
)

const headersShown = 40

var (
	recorded, named int
	folded          int64
	lastHeaders     []live.View
	// The program may replace os.Stdout; these stay the files that the tracer reads.
	stdout, stderr = os.Stdout, os.Stderr
)

// Step is called after [Value] and [Pointer] for each variable in scope.
//
//go:noinline
func (f *Frame) Step(id int) {
	mu.Lock()
	defer mu.Unlock()
	if stopped {
		return
	}
	defer giveUpOnFault(debug.SetPanicOnFault(true))
	site := plan.Sites[id]
	f.vars = slices.DeleteFunc(f.vars, func(v *variable) bool { return !slices.Contains(site.Scope, v.id) })
	variables, before := inScope(), len(suspicions)
	observe(variables)
	f.checkStep(site)
	if site.Kind == "" {
		return
	}
	var headers []live.View
	for _, v := range variables {
		headers = append(headers, v.views...)
	}
	changed := !slices.Equal(headers, lastHeaders) || len(suspicions) > before
	lastHeaders, watched = headers, watched+1+len(headers)/live.RowsShown
	wanted := hits[id] <= RoundsShown || changed && hits[id] <= RoundsOfChange || grown != nil
	if wanted && recorded >= MaxSteps {
		notice("Only the first 400 steps are shown, then those with a finding, and the last.")
	}
	if wanted && recorded < MaxSteps || notable || site.Kind == "end" {
		record(site.Line, site.Kind, variables)
	} else {
		folded, grown = folded+1, nil
	}
}

// giveUpOnFault keeps a header that points at nothing, as unsafe code can make,
// from crashing a program that would not have read it.
func giveUpOnFault(was bool) {
	debug.SetPanicOnFault(was)
	if cause := recover(); cause != nil {
		stop(fmt.Sprintf("The steps end where a slice could not be read (%v). The output is complete.", cause))
	}
}

// Exit is deferred in main, to record the state at a panic.
func Exit() {
	mu.Lock()
	defer mu.Unlock()
	if caller, _, _, _ := runtime.Caller(1); current == nil || !following() || runtime.FuncForPC(caller).Name() != "runtime.gopanic" {
		return
	}
	defer giveUpOnFault(debug.SetPanicOnFault(true))
	variables := inScope()
	observe(variables)
	record(plan.Sites[current.site].Line, "panic", variables)
}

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

func record(line int, kind string, variables []*variable) {
	s := Step{Line: line, Kind: kind, Func: plan.Sites[current.entry].Func, Folded: folded}
	s.Stdout, _ = stdout.Seek(0, io.SeekCurrent) // zero if the program closed it
	s.Stderr, _ = stderr.Seek(0, io.SeekCurrent)
	s.Memory = live.Memory{Headers: []live.Header{}, Arrays: []live.Array{}}
	views := map[*array][]live.View{}
	for _, h := range shownHolders(variables, &s.Memory.Omitted) {
		header := h.Header()
		if h.frame != nil && h.frame != current {
			header.Scope = plan.Sites[h.frame.entry].Func
		}
		s.Memory.Headers = append(s.Memory.Headers, header)
		if a := arrayOf(h.View); a != nil {
			views[a] = append(views[a], h.View)
		}
	}
	var drawn []*array
	for _, a := range arrays {
		if views[a] != nil || justGrown(a) || a.writtenInVain {
			a.name()
			drawn = append(drawn, a)
		}
	}
	slices.SortFunc(drawn, func(a, b *array) int { return a.number - b.number })
	for _, a := range drawn {
		s.Memory.Arrays = append(s.Memory.Arrays, a.read(views[a]))
	}
	s.Memory.Locate()
	for _, g := range grown {
		g.From, g.To = g.from.name(), g.to.name()
		s.Appends = append(s.Appends, g.Append)
	}
	recorded, folded, grown, notable = recorded+1, 0, nil, false
	send(Event{Step: &s})
}

// shownHolders keeps the innermost headers if there are too many.
func shownHolders(variables []*variable, omitted *int) (all []holder) {
	for _, v := range variables {
		*omitted += v.omitted
		var own []holder
		for _, view := range v.views {
			if h := (holder{v, view}); h.shown(arrayOf(view)) {
				own = append(own, h)
			}
		}
		if extra := len(own) - 1 - live.RowsShown; extra > 0 {
			own, *omitted = slices.Delete(own, 1+live.RowsShown/2, 1+live.RowsShown/2+extra), *omitted+extra
		}
		all = append(all, own...)
	}
	extra := max(0, len(all)-headersShown)
	*omitted += extra
	return all[extra:]
}

// read returns the cells of the array, with those marked that were appended or
// have changed since it was last read.
func (a *array) read(views []live.View) live.Array {
	start := a.whole.Addr
	now := memory.Bytes(start, min(a.size(), comparedBytes))
	var focus []uintptr
	if at := firstDifference(a.shown, now[:len(a.shown)]); at >= 0 {
		focus = append(focus, start+uintptr(at))
	}
	read := memory.Read(a.name(), live.Region{Start: start, End: a.whole.End(), Views: append(views, a.whole)}, focus...)
	for i, cell := range read.Cells {
		from, to := cell.Index*read.CellSize, (cell.Index+1)*read.CellSize
		appended := start+uintptr(from) >= a.appendedAt && start+uintptr(from) < a.appendedTo
		read.Cells[i].Changed = appended || to <= int64(len(a.shown)) && !bytes.Equal(a.shown[from:to], now[from:to])
	}
	a.shown, a.appendedTo, a.writtenInVain = bytes.Clone(now), 0, false
	return read
}
