package trace

import (
	"fmt"
	"strings"

	"github.com/slicelab/slicelab/internal/bug"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/sim"
)

// This file fills the fields that say in words what other fields hold, for programs that print them.

var gaps = map[string]string{
	"goroutines": "Some goroutines have no steps: at most 16 are followed. " +
		"The search for most kinds of bug goes on in them.",
	"unreached": "The program never got to where the steps were to begin.",
	"stack": "The steps end where the stack passed 2 MiB: the trace cannot follow recursion that deep. " +
		"The output is complete.",
	"unreadable": "The steps end where a slice could not be read. The output is complete.",
	"depth":      "Calls nested more than 200 deep are not shown.",
	"rounds": "Findings are looked for in the first 1,000 rounds of each statement, " +
		"and in at most 50,000 statements in all.",
	"steps": "Only the first 400 steps are shown, then those that may hold a finding, and the last.",
}

// word fills in the few sentences that a result has. Each only puts facts that are beside it into words.
func (r *Result) word(tracedPanic string) {
	r.Stopped, r.Notices = wordLimit(r), notices(r)
	r.eachFinding((*Finding).word)
	if n := len(r.Steps); n > 0 {
		r.Steps[n-1].Message = map[string]string{"panic": tracedPanic,
			"stopped": "Stopped here: " + r.Stopped + "."}[r.Steps[n-1].Kind]
	}
}

// notices say how the program was built, and what the steps leave out, model, or may have changed.
func notices(r *Result) (all []string) {
	say := func(when bool, format string, args ...any) {
		if when {
			all = append(all, fmt.Sprintf(format, args...))
		}
	}
	say(r.Source == sim.Simulated,
		"This is a replay on %v, in which the program's own appends grow by the rules of %v. "+
			"All else, such as the size of an int, conversions and the standard library, is this machine's.",
		r.Toolchain, r.Target)
	say(r.NoInput,
		"The program reads standard input, and got none. Pipe some to slicelab trace, "+
			"or read from a strings.NewReader.")
	say(r.BuildFlags != nil, "Built with %s.", strings.Join(r.BuildFlags, " "))
	say(r.Fetched != nil, "The code is in no module, so the latest versions of its imports were fetched: %s.",
		strings.Join(r.Fetched, ", "))
	for _, m := range r.Moves {
		say(true,
			"On Go %v, the slice %s starts in a stack buffer, and is copied to the heap on %s if it is still there.",
			r.Target.Go, m.Name, Where(Place{File: m.File, Line: m.Line}))
		if m.Modelled {
			all[len(all)-1] += " Any look at it would change its capacity, so its capacities are simulated."
		}
	}
	if r.Affected != nil {
		say(true,
			"Small capacities made on %s are affected by tracing: "+
				"the compiler uses the stack otherwise there than in the untraced program.",
			strings.Join(xslices.Map(Places(r.Affected, r.AffectedAt), Where), ", "))
	}
	for _, gap := range r.Gaps {
		say(true, "%s", gaps[gap])
	}
	return all
}

func wordLimit(r *Result) string {
	return map[string]string{
		"time":   fmt.Sprintf("it ran for longer than the limit of %v", r.Timeout),
		"input":  fmt.Sprintf("it was given more than the limit of %d MiB of input", MaxInput>>20),
		"output": fmt.Sprintf("it printed more than the limit of %d KiB", MaxOutput>>10),
		"memory": fmt.Sprintf("it needed more than the limit of %d MiB of memory", MaxMemory>>20),
	}[r.Limit]
}

func (f *Finding) word() {
	w := bug.Named(f.Kind).Word(f.Form, bug.Facts{Name: f.Name, Func: f.Func,
		Other: Where(Place{File: f.OtherFile, Line: f.OtherLine}), Len: f.Len, Count: f.Count})
	f.Message, f.Cure = w.Explanation, w.Cure
}

// Where writes a place as "line 7", or as "store.go:7" if it has a file.
func Where(at Place) string {
	if at.File == "" {
		return fmt.Sprint("line ", at.Line)
	}
	return fmt.Sprint(at.File, ":", at.Line)
}

// Places returns a list such as [Result.Cleared] with its files, from it and its twin.
func Places(lines []int, withFiles []Place) []Place {
	if withFiles != nil {
		return withFiles
	}
	return xslices.Map(lines, func(line int) Place { return Place{Line: line} })
}
