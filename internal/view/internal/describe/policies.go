package describe

import (
	"cmp"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/sim"
)

// Policy names a rule of growth other than Go's.
func Policy(p sim.Policy) string {
	if p.IsFunc {
		return "your policy " + doc.OneLine(p.Name)
	}
	return cmp.Or(p.Library(), "policy "+p.Name)
}

// Under names what gave a result's capacities: the targets under Go's policy, or else the policy.
func Under(p sim.Policy, targets string) string {
	switch {
	case p.IsGo():
		return targets
	case p.Library() != "":
		return p.Library()
	}
	return Policy(p) + ", with the size classes of " + targets
}

// PolicyLabel is [Label] for a result that may have a policy.
func PolicyLabel(source sim.Source, target sim.Target, p sim.Policy, more ...string) string {
	return strings.Join(append([]string{string(source), Under(p, target.String())}, more...), " · ")
}

// LibraryBytes says what the bytes of other languages' lists are, if any of the policies is one.
func LibraryBytes(d *doc.Doc, policies ...sim.Policy) {
	for _, p := range policies {
		if p.Library() != "" {
			d.Say("The bytes of another language's list are what it asks for: cap × the element's size. " +
				"Its own allocator may round them up, or grow a block in place with no copy.")
			return
		}
	}
}

var whyPolicy = map[sim.Rule]string{
	sim.RuleFunc: "what your function returns",
	"c++":        "a vector takes twice its old len, or the length needed if that is more",
	"rust": "a Vec takes twice its old cap or the length needed, and at least 4 (8 for 1 B elements, " +
		"1 past 1,024 B)",
	"java": "an ArrayList starts at 10 and then adds half, or takes the length needed if that is more",
	"python": "a list takes the length needed, an eighth more and 6, down to a multiple of 4; " +
		"a large extend gets no extra",
}

// Release is the column "go" of flat data, which is empty for another language's list.
func Release(t sim.Target, p sim.Policy) string {
	if p.Library() != "" {
		return ""
	}
	return t.Go.String()
}

// PolicyColumnIfUsed drops the last column of the flat data, the policy, if every row has Go's own.
func PolicyColumnIfUsed[R any](draw view.Draw[R]) view.Draw[R] {
	return func(results []R, look view.Look) (doc.Doc, error) {
		d, err := draw(results, look)
		hasPolicy := func(row []any) bool { return row[len(row)-1] != "go" }
		if err == nil && !slices.ContainsFunc(d.Data[1:], hasPolicy) {
			d.Data = xslices.Map(d.Data, func(row []any) []any { return row[:len(row)-1] })
		}
		return d, err
	}
}
