package room

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/version"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/kernelext/profile/internal/sliceindex"
)

// Where a loop may add far less than its length allows, a reserve stops at so many bytes.
const (
	// limitUnsure is for a filter, a loop that may break off, and a number that may come from the input.
	limitUnsure = 32 << 10
	// limitUnlessReturning is for a loop that adds in every round unless its function gives up.
	limitUnlessReturning = 1 << 20
)

// Amount is at least as many elements as a run adds, up to a limit: a constant,
// and lengths that are each times a small constant.
type Amount struct {
	constant int64
	terms    []term
	Exact    bool  // just that many are added, if the function does not give up
	Limit    int64 // the least number of elements at which a term stops, or 0
	certain  bool  // something is added whenever it is not 0
	inside   bool  // it is above 0 at each write of the first statement
}

type term struct {
	times  int64
	length string
	from   ast.Node // the loop or the write
	steady bool     // it can be read in the run as well as before it
	signed bool
	limit  int64
	sum    func(name string) []string // if set, these lines add it up
}

// Constant returns the amount, if it is just a number.
func (a *Amount) Constant() (n int64, ok bool) { return a.constant, len(a.terms) == 0 }

// Size returns the amount as it is read directly before the run.
func (r *Room) Size() Size {
	a := r.Amount
	size := Size{Certain: r.Always || a.certain && a.constant == 0, Positive: a.constant > 0}
	size.Setup, size.Length = r.spell(false)
	if i := slices.IndexFunc(a.terms, func(t term) bool { return t.signed }); i >= 0 {
		size.Guard = a.terms[i].length + " > 0"
	}
	return size
}

// LengthInside returns the amount for use at a write, after some lines before the
// run. Unless the slice is the function's own it is a variable.
func (r *Room) LengthInside() (setup []string, length string) {
	setup, length = r.spell(true)
	if !r.Own && (setup == nil || !token.IsIdentifier(length)) {
		name := r.File.NewName("size", r.Call)
		return append(setup, name+" := "+length), name
	}
	return setup, length
}

// spell gives a name to each term that cannot be written where it is needed.
func (r *Room) spell(inside bool) (setup []string, length string) {
	f, a := r.File, r.Amount
	hasMin := version.Compare(f.Go, "go1.21") >= 0 && builtIn(f, "min", r.Before.Pos()) &&
		!slices.ContainsFunc(r.First(), func(w *sliceindex.Write) bool { return !builtIn(f, "min", w.Call.Pos()) })
	var parts []string
	for _, t := range a.terms {
		if t.limit > 0 && hasMin {
			t.length, t.limit = fmt.Sprintf("min(%s, %d)", t.length, t.limit), 0
		}
		switch {
		case t.sum != nil:
			t.length = f.NewName("size", t.from)
			setup = append(setup, t.sum(t.length)...)
		case t.limit > 0 || inside && !t.steady:
			name := f.NewName("size", t.from)
			setup, t.length = append(setup, name+" := "+t.length), name
		}
		if t.limit > 0 {
			setup = append(setup, When(fmt.Sprint(t.length, " > ", t.limit), fmt.Sprint(t.length, " = ", t.limit))...)
		}
		if t.times > 1 {
			t.length = fmt.Sprint(t.times, "*", t.length)
		}
		parts = append(parts, t.length)
	}
	if a.constant > 0 {
		parts = append(parts, fmt.Sprint(a.constant))
	}
	return setup, strings.Join(parts, " + ")
}

// count sets Always, and Amount if every statement's part is known before the first.
func (r *Room) count(elemSize int64) {
	a := &Amount{Exact: true, certain: true, inside: true}
	// What comes first can be read just before the run, since the run begins by reading it.
	first, skippable := true, false
	for _, s := range r.run {
		c := counter{Room: r, elemSize: elemSize, amount: a, first: first, skippable: skippable}
		if !c.statement(s) {
			return
		}
		skippable = skippable || jumpsOut(r.File, s)
		first = first && r.onlyAddsInertly(s)
	}
	if a.Exact = a.Exact && !skippable; a.constant > 0 || len(a.terms) > 0 {
		r.Amount = a
	}
}

// onlyAddsInertly reports whether nobody could tell if a statement came after a panic and not before it.
func (r *Room) onlyAddsInertly(s ast.Stmt) bool {
	writes := within(r.Write, s)
	return len(writes) == 1 && writes[0].Statement() == s && isPrivate(r.File, r.Var.Local) &&
		!slices.ContainsFunc(writes[0].Call.Args[1:], func(e ast.Expr) bool { return !isInert(r.Write, e) })
}
