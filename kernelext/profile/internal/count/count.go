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
	records map[key][]ladder.Record
}

type key struct {
	id   int
	size int64 // of the element
}

// New returns probes that count nothing yet.
func New() *Probes { return &Probes{ids: map[any]int{}, records: map[key][]ladder.Record{}} }

// id returns the number of a new counter, unless the subject has one or none is left.
func (p *Probes) id(subject any) (id int, isNew bool) {
	isNew = p.ids[subject] == 0 && len(p.ids)+1 < counter.Counters
	if isNew {
		id = len(p.ids) + 1
		p.ids[subject] = id
	}
	return id, isNew
}

// call returns the start of a call to a function of package counter.
func call(function string, id int) string { return fmt.Sprintf("%s.%s(%d, ", Package, function, id) }

// Variable counts the writes to a variable. It reports whether each one can be counted.
func (p *Probes) Variable(v *sliceindex.Variable) (whole bool) {
	id, isNew := p.id(v)
	whole = true
	for _, w := range v.Writes {
		e, ok := probe(w, id)
		if whole = whole && ok; isNew && e.File != nil {
			p.Edits = append(p.Edits, e)
		}
	}
	return whole
}

func probe(w *sliceindex.Op, id int) (_ edit.Edit, ok bool) {
	f := w.File
	if w.Via.IsWriter() {
		return probeWriter(w, id)
	}
	switch before := w.Operand(); {
	case before == nil: // it is inside another write, which counts for both
		return edit.Edit{}, true
	case w.Copies || !f.IsSlice(before):
		return f.Edit.Wrap(w.Expr, call("Made", id), ")"), true
	case f.Repeatable(before):
		return f.Edit.Wrap(w.Expr, call("Grew", id), ", "+f.Text(before)+")"), true
	}
	return edit.Edit{}, false
}

func probeWriter(w *sliceindex.Op, id int) (_ edit.Edit, ok bool) {
	// A function that is given a pointer may expect nil.
	isReceiver := syntax.Within(w.Call().Fun, w.Target.Pos())
	mayBeNil := syntax.Is[*types.Pointer](w.Underlying(w.Target)) && !isReceiver && !w.Prints(w.Expr)
	if w.Statement() == nil || mayBeNil {
		return edit.Edit{}, false
	}
	state := fmt.Sprintf("(%s).Len(), (%[1]s).Cap()", w.Text(w.Target))
	after := call("Wrote", id) + "1, slicelabLen, slicelabCap, " + state + ")"
	return w.Edit.Wrap(w.Statement(), "{ slicelabLen, slicelabCap := "+state+"; ", "; "+after+" }"), true
}

// Making counts the size of each slice or string that an expression makes.
func (p *Probes) Making(op *sliceindex.Op) {
	function := "Made"
	if op.IsString(op.Expr) {
		function = "Text"
	}
	if id, isNew := p.id(op); isNew && !op.IsWritten(op.Expr) {
		p.Edits = append(p.Edits, op.Edit.Wrap(op.Expr, call(function, id), ")"))
	}
}

// Loop counts how many elements a loop is about to add. The slice is read only if nothing else reaches it.
func (p *Probes) Loop(l *room.Loop) {
	x, state := l.Text(l.Target), "0, 0, 0"
	if l.Own {
		state = fmt.Sprintf("%s.Size(%s), len(%[2]s), cap(%[2]s)", Package, x)
	}
	if id, isNew := p.id(l); isNew {
		p.Edits = append(p.Edits, l.Edit.LinesBefore(l.Stmt.Pos(), call("Loop", id)+state+", "+l.Length+")"))
	}
}

// Read takes what a run has counted: a line for each record, as the hook of package workload prints it.
func (p *Probes) Read(printed string) {
	for _, line := range slices.Sorted(strings.Lines(printed)) { // the same counts give the same report
		var k key
		var r ladder.Record
		if _, err := fmt.Sscan(line, &k.id, &k.size, &r.Len, &r.Cap, &r.Need, &r.NewCap, &r.Times); err == nil {
			p.records[k] = append(p.records[k], r)
		}
	}
}

// Of returns what was counted of a subject for elements of some size, which may be nothing.
func (p *Probes) Of(subject any, size int64) []ladder.Record {
	return p.records[key{p.ids[subject], size}]
}
