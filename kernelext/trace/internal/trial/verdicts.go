// Package trial tries the cure of each suspect, and decides which are findings.
package trial

import (
	"fmt"
	"slices"

	"github.com/slicelab/slicelab/internal/bug"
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
	// Alike is later cases whose cures have the same effect, and so are cures of one bug.
	Alike []*Case

	cured variant
}

// Trial is what came of running a cure.
type Trial struct {
	Outcome string
	Run     program.Run
	Heap    *Heap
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

// Cases returns the suspects among what was sighted. Of those that have the same cure, the first stands for all.
func Cases(code *syntax.File, sightings []bug.Sighting) (cases []*Case) {
	cures := map[string]bool{}
	for _, s := range bug.Suspects(code, sightings) {
		c := &Case{Suspect: s}
		if s.Cure != nil && s.Evidence != bug.MayBeMeant {
			c.cured.files = s.Cure.Files(censusFor(code, s.Cure)...)
		}
		if key := fmt.Sprintf("%s", c.cured.files); c.cured.files == nil || !cures[key] {
			cures[key], cases = true, append(cases, c)
		}
	}
	return cases
}

// Decide gives each case its verdict. plain is the run of the program as written.
func Decide(code *syntax.File, cases []*Case, plain program.Run) {
	for i, c := range cases {
		if c.Verdict = verdict(code, c, cases, plain); c.Verdict != Finding || c.Outcome != Changed {
			continue
		}
		for _, earlier := range cases[:i] {
			switch {
			case earlier.Verdict != Finding || c.Verdict != Finding:
			case earlier.Outcome != "" && haveSameEffect(earlier.Trial, c.Trial):
				earlier.Alike, c.Verdict = append(earlier.Alike, c), Dropped
			case earlier.Kind == c.Kind && code.At(c.Node.Pos()) == code.At(earlier.Node.Pos()) && code.ReportedLine(c.Node.Pos()) == code.ReportedLine(earlier.Node.Pos()):
				c.Verdict = Dropped
			}
		}
	}
}

func verdict(code *syntax.File, c *Case, all []*Case, plain program.Run) Verdict {
	proves := func(other *Case) bool { return other.Kind == c.Kind && other.Outcome == Changed }
	mends := plain.Failed() && !c.Run.Failed()
	switch {
	case c.Evidence == bug.Fallback && slices.ContainsFunc(all, proves):
		return Dropped
	case c.Evidence == bug.MayBeMeant, c.Evidence == bug.Seen && (c.Outcome == Same || c.Outcome == Broke):
		return Note
	case c.Evidence == bug.NeedsCure && c.Outcome == Changed && c.Heap == nil && !mends && noticesCopies(code):
		if slices.ContainsFunc(all, func(other *Case) bool { return other.Heap != nil && other.Outcome == Changed }) {
			return Dropped
		}
		return Note
	case c.Outcome == Changed, c.Evidence != bug.NeedsCure:
		return Finding
	case c.Outcome != "":
		return Cleared
	}
	return Untried
}

func haveSameEffect(a, b Trial) bool {
	return a.Heap == nil && b.Heap == nil && program.Masked(a.Run.Output) == program.Masked(b.Run.Output)
}
