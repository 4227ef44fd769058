package losses

import (
	"go/ast"
	"go/types"

	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/kernelext/profile/internal/room"
	"github.com/slicelab/slicelab/kernelext/profile/internal/tally"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// A question is something that a run counts of a site.
type question int

const (
	asked    question = iota // the capacity of a make, or the length of a string
	initial                  // the length of a make
	appended                 // what an append adds to its variable
	questions
)

// firstCounter leaves those below it to the advice.
const firstCounter = tally.Counters / 2

// Probes returns the edits that count what the large sites ask for, and what they use.
func (a *Account) Probes() (edits []edit.Edit) {
	for i, s := range a.large {
		m, f := s.Making, s.Making.File
		counter := func(q question) int { return firstCounter + i*int(questions) + int(q) }
		isText := func(e ast.Expr) bool {
			return f.IsString(e) && types.Identical(f.Info.TypeOf(e), types.Typ[types.String])
		}
		call, _ := m.Expr.(*ast.CallExpr)
		switch {
		case f.LookUp("int", m.Expr.Pos()) != types.Universe.Lookup("int") || f.IsWritten(m.Expr):
		case isFilledByAppends(m):
			edits = append(edits, tally.Number(f.Edit, call.Args[1], counter(initial)), tally.Number(f.Edit, call.Args[2], counter(asked)))
			for _, w := range m.Variable().Writes {
				edits = append(edits, w.File.Edit.LinesBefore(w.Statement().Pos(), tally.Note(counter(appended), room.Added(w))))
			}
		case m.Count >= 0:
		case m.Via == report.Make:
			edits = append(edits, tally.Number(f.Edit, call.Args[len(call.Args)-1], counter(asked)))
		case (m.Via == report.Concat || m.Via == report.Conversion) && isText(m.Expr):
			edits = append(edits, tally.Text(f.Edit, m.Expr, counter(asked)))
		case m.Via == report.Conversion && s.Elem.Size == 1 && isText(call.Args[0]):
			edits = append(edits, tally.Text(f.Edit, call.Args[0], counter(asked)))
		}
	}
	return edits
}

// Learn takes what the run with the [Account.Probes] counted.
func (a *Account) Learn(noted []tally.Noted) {
	for _, n := range noted {
		if n.Counter < firstCounter || n.Counter >= firstCounter+len(a.large)*int(questions) {
			continue
		}
		s, q := a.large[(n.Counter-firstCounter)/int(questions)], (n.Counter-firstCounter)%int(questions)
		c := a.counts[s]
		c[q] = c[q].Add(n)
		a.counts[s] = c
	}
}
