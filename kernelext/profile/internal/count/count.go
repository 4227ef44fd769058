// Package count writes the edits that count a program's slices, and reads what they counted.
// They change nothing that the program can see, but for what escapes.
package count

import (
	_ "embed"
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/kernelext/profile/internal/count/counter"
	"github.com/slicelab/slicelab/kernelext/profile/internal/ladder"
	"github.com/slicelab/slicelab/kernelext/profile/internal/room"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sliceindex"
)

// Package is the name under which the edits import the [Source].
const Package = "slicelabcount"

// Source is that of package counter.
//
//go:embed counter/counter.go
var Source []byte

// Probes is what one run counts. A subject is a variable, an op that makes a slice, or a loop.
type Probes struct {
	Edits   []edit.Edit
	ids     map[any]int
	tallies map[int]Tally
}

// Tally is what was counted of one subject.
type Tally struct {
	BySize  map[int64][]ladder.Record // by the size of the element
	Rounded bool                      // there were too many lengths to keep each
	long    uint64
}

// WasLong reports whether the nth write to a variable met a long slice.
func (t Tally) WasLong(n int) bool { return t.long>>n&1 != 0 }

// id returns the number of a new counter, unless the subject has one or none is left.
func (p *Probes) id(subject any) (id int, isNew bool) {
	if _, has := p.ids[subject]; has || len(p.ids) == counter.Counters {
		return 0, false
	}
	if p.ids == nil {
		p.ids = map[any]int{}
	}
	id = len(p.ids)
	p.ids[subject] = id
	return id, true
}

func call(function string, id int, rest string) string {
	return fmt.Sprintf("%s.%s(%d, %s", Package, function, id, rest)
}

// Variable counts the writes to a variable. It reports whether each one can be counted.
func (p *Probes) Variable(v *sliceindex.Variable) (whole bool) {
	id, isNew := p.id(v)
	whole = true
	for i, w := range v.Writes {
		e, ok := probe(w, id, i)
		if whole = whole && ok; isNew && e.File != nil {
			p.Edits = append(p.Edits, e)
		}
	}
	return whole
}

func probe(w *sliceindex.Op, id, n int) (_ edit.Edit, ok bool) {
	f := w.File
	if w.Via.IsWriter() {
		return probeWriter(w, id, n)
	}
	switch before := w.Operand(); {
	case before == nil: // it is inside another write, which counts for both
		return edit.Edit{}, true
	case w.Copies || !f.IsSlice(before):
		return f.Edit.Wrap(w.Expr, call("Made", id, ""), ")"), true
	case f.Repeatable(before):
		return f.Edit.Wrap(w.Expr, call("Grew", id, fmt.Sprint(n, ", ")), ", "+f.Text(before)+")"), true
	}
	return edit.Edit{}, false
}

func probeWriter(w *sliceindex.Op, id, n int) (_ edit.Edit, ok bool) {
	// A function that is given a pointer may expect nil.
	isReceiver := syntax.Within(w.Call().Fun, w.Target.Pos())
	mayBeNil := syntax.Is[*types.Pointer](w.File.Underlying(w.Target)) && !isReceiver && !w.File.Prints(w.Expr)
	if w.Statement() == nil || mayBeNil || !w.IsPlainWriter() {
		return edit.Edit{}, false
	}
	state := fmt.Sprintf("(%s).Len(), (%[1]s).Cap()", w.File.Text(w.Target))
	after := call("Wrote", id, fmt.Sprintf("%d, 1, slicelabLen, slicelabCap, %s)", n, state))
	return w.File.Edit.Wrap(w.Statement(), "{ slicelabLen, slicelabCap := "+state+"; ", "; "+after+" }"), true
}

// Making counts the size of each slice or string that an expression makes.
func (p *Probes) Making(op *sliceindex.Op) {
	function := "Made"
	if op.File.IsString(op.Expr) {
		function = "Text"
	}
	if id, isNew := p.id(op); isNew && !op.File.IsWritten(op.Expr) {
		p.Edits = append(p.Edits, op.File.Edit.Wrap(op.Expr, call(function, id, ""), ")"))
	}
}

// Loop counts how many elements a loop is about to add. The slice is read only if nothing else reaches it.
func (p *Probes) Loop(l *room.Loop) {
	x, state := l.File.Text(l.Target), "0, 0, 0"
	switch {
	case l.Own && l.Via.IsWriter():
		state = fmt.Sprintf("1, %s.Len(), %[1]s.Cap()", x)
	case l.Own:
		state = fmt.Sprintf("%s.Size(%s), len(%[2]s), cap(%[2]s)", Package, x)
	}
	if id, isNew := p.id(l); isNew {
		p.Edits = append(p.Edits, l.File.Edit.LinesBefore(l.Stmt.Pos(), call("Loop", id, state+", "+l.Length+")")))
	}
}

// Read takes what a run has counted: a line for each record, as the hook of package workload prints it.
func (p *Probes) Read(printed string) {
	p.tallies = map[int]Tally{}
	for _, line := range slices.Sorted(strings.Lines(printed)) { // the same counts give the same report
		var id, rounded int
		var long uint64
		var size int64
		var r ladder.Record
		if _, err := fmt.Sscan(line, &id, &long, &rounded, &size, &r.Len, &r.Cap, &r.Need, &r.NewCap, &r.Times); err != nil {
			continue
		}
		t := p.tallies[id]
		if t.BySize == nil {
			t.BySize = map[int64][]ladder.Record{}
		}
		t.BySize[size], t.Rounded, t.long = append(t.BySize[size], r), t.Rounded || rounded > 0, t.long|long
		p.tallies[id] = t
	}
}

// Of returns what was counted of a subject, which may be nothing.
func (p *Probes) Of(subject any) Tally {
	if id, counted := p.ids[subject]; counted {
		return p.tallies[id]
	}
	return Tally{}
}
