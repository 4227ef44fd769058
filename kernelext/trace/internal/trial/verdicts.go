// Package trial tries the cure of each suspect, and decides which are findings.
package trial

import (
	"cmp"
	"fmt"
	"go/ast"
	"slices"

	"github.com/slicelab/slicelab/internal/bug"
	"github.com/slicelab/slicelab/internal/bug/cure"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/kernelext/trace/internal/program"
)

// The outcomes of a trial. Without one, the cure was not tried or told nothing.
const (
	Changed = "changed"
	Same    = "same"
	Broke   = "broke"
)

// Case is a suspect on its way to being a finding, a note or nothing.
type Case struct {
	bug.Suspect
	Trial
	// Skipped says why its cure was not tried: "off", "silent", "stopped", "replay", "build" or "limit".
	Skipped string
	Verdict Verdict
	// Removed is set if what was observed no longer happens once another case is cured.
	Removed bool
	// Alike is later cases whose cures have the same effect, and so are cures of one bug.
	Alike []*Case

	cured variant
	site  *cure.Site // its switch, if it has one
}

// Trial is what came of running a cure.
type Trial struct {
	Outcome string
	Run     program.Run
	Heap    *Heap
	// Proves is set if the cure made the program do what the user expects.
	Proves bool
	// OnOneProcessor is what the program as written printed there, if that is where it was compared.
	OnOneProcessor *program.Output
}

// Verdict is what a case comes to.
type Verdict int

// The verdicts.
const (
	Dropped Verdict = iota // another case stands for it
	Finding
	Note
	Cleared
	Untried
)

// Cases returns the suspects among what was observed. Of those that have the same cure, the first stands for all.
func Cases(code *syntax.File, observations []bug.Observation) (cases []*Case) {
	cures := map[string]bool{}
	for _, s := range bug.Suspects(code, observations) {
		c := &Case{Suspect: s}
		if s.Cure != nil {
			c.cured.files = s.Cure.Files(censusFor(code, s.Cure)...)
		}
		if key := fmt.Sprintf("%s", c.cured.files); c.cured.files == nil || !cures[key] {
			cures[key], cases = s.Evidence != bug.MayBeMeant, append(cases, c)
		}
	}
	return cases
}

// Decide gives each case its verdict, and puts the best proved first. plain is the run of the program
// as written, and asExpected says that it printed what the user expects.
func Decide(code *syntax.File, cases []*Case, plain program.Run, asExpected bool) {
	isSettled := asExpected || slices.ContainsFunc(cases, func(c *Case) bool { return c.Proves })
	for _, c := range cases {
		c.Verdict, c.Alike = verdict(code, c, cases, plain), nil
		if isSettled && c.Verdict == Finding && c.changesOutput() && !c.Proves {
			c.Verdict = Note
		}
	}
	rank := func(c *Case) int { return int(min(c.Evidence, bug.NeedsCure)) }
	slices.SortStableFunc(cases, func(a, b *Case) int { return cmp.Or(int(a.Verdict-b.Verdict), rank(b)-rank(a)) })
	for i, c := range cases {
		for _, earlier := range cases[:i] {
			switch {
			case !earlier.isTold() || !c.isTold():
			case earlier.Verdict != c.Verdict && isOnOneLine(code, earlier.Node, c.Node):
				c.Verdict = Dropped
			case !c.changesOutput():
			case earlier.changesOutput() && program.Masked(earlier.Run.Output) == program.Masked(c.Run.Output):
				if c.Verdict == earlier.Verdict {
					earlier.Alike = append(earlier.Alike, c)
				}
				c.Verdict = Dropped
			case earlier.Kind == c.Kind && isOnOneLine(code, earlier.Node, c.Node):
				c.Verdict = Dropped
			}
		}
	}
}

func (c *Case) isTold() bool { return c.Verdict == Finding || c.Verdict == Note }

func (c *Case) changesOutput() bool {
	return c.Heap == nil && (c.Outcome == Changed || c.Outcome == Broke)
}

func isOnOneLine(code *syntax.File, a, b ast.Node) bool {
	return code.At(a.Pos()) == code.At(b.Pos()) && code.ReportedLine(a.Pos()) == code.ReportedLine(b.Pos())
}

func verdict(code *syntax.File, c *Case, all []*Case, plain program.Run) Verdict {
	needsCure := c.Evidence <= bug.NeedsCure
	// A program that measures itself prints something else after any copy.
	mayBeCost := needsCure && c.changesOutput() && noticesCopies(code) && (!plain.Failed() || c.Run.Failed())
	freesMemory := func(other *Case) bool { return other.Heap != nil && other.Outcome == Changed }
	switch {
	case c.Proves:
		return Finding
	case c.Removed, mayBeCost && slices.ContainsFunc(all, freesMemory):
		return Dropped
	case c.Evidence < bug.NeedsCure && c.Skipped == "silent": // there is no output for sharing to change
		return Dropped
	case needsCure && c.Outcome == "":
		return Untried
	case needsCure && c.Outcome != Changed && (!c.changesOutput() || c.Cure.MayNotEnd):
		return Cleared
	case mayBeCost, c.Evidence < bug.NeedsCure, c.Evidence == bug.MayBeMeant, c.Outcome == Same, c.Outcome == Broke:
		return Note
	}
	return Finding
}
