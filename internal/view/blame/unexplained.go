package blame

import (
	"fmt"
	"slices"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/kernelext/blame"
)

const testsShown = 20

func unexplained(d *doc.Doc, r blame.Result) {
	if len(r.Unexplained) == 0 {
		return
	}
	d.Add(doc.Block{Heading: "Tests for which no site is blamed"})
	for _, u := range r.Unexplained[:min(len(r.Unexplained), testsShown)] {
		d.Say("%s %s", name(r, u.Test), verdict(u))
		if u.Output != "" {
			d.Add(output(u.Test))
		}
		if u.Command != "" {
			d.Add(doc.Block{Text: "Trace looks for other slice bugs, such as a lost append:"},
				doc.Block{Code: u.Command})
		}
	}
	if slices.ContainsFunc(r.Unexplained, func(u blame.Unexplained) bool { return u.Verdict == blame.NoCure }) {
		d.Say("A fix only ends the sharing of an array, and is tried in a dependency only when asked.")
	}
	if more := len(r.Unexplained) - testsShown; more > 0 {
		d.Say("The JSON lists %s.", count(more, "more test"))
	}
}

func verdict(u blame.Unexplained) string {
	switch u.Verdict {
	case blame.Flaky:
		return "is flaky: the same code both passed and failed, and no fix was shown to end that."
	case blame.Capacity:
		return fmt.Sprintf("passes as written, and %s once appends left more room. "+
			"No fix in the code under test changes that: "+
			"it depends on a capacity or a count of allocations, which is no finding.", u.Ended)
	case blame.Reused:
		return fmt.Sprintf(
			"passes as written, and %s once a buffer was filled with # as soon as it was free for other use. "+
				"Something still reads it after that, and no copy was shown to fix it.",
			u.Ended,
		)
	case blame.Disturbed:
		return "could not be judged: the switches that try the fixes change its result, " +
			"as they can a count of allocations."
	case blame.Unfinished:
		return u.Ended + ", and the search for its fix met a limit."
	}
	return u.Ended + noCure(u)
}

func noCure(u blame.Unexplained) string {
	text := fmt.Sprintf(", and no fix makes it pass: it reaches %s where one applies.", count(u.Tried, "site"))
	if u.Tried == 0 {
		text = ", and no fix makes it pass: it reaches no site where one applies."
	}
	if u.Ended == "hung" {
		text += " If it is only slow, give go test's -timeout."
	}
	return text
}
