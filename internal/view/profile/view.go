package profile

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/internal/describe"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// How many sites each part shows. JSON and CSV have all.
const (
	ranked  = 12  // in the chart and the table
	printed = 3   // in full, in text
	folded  = 100 // besides the ranked ones, on a page
)

// A site under this share of the bytes is folded away.
const negligible = 0.001

func draw(results []Result, look view.Look) (doc.Doc, error) {
	if look.Metric == "" || look.Metric == Sites {
		return view.Each(document)(results, look)
	}
	r := results[0]
	if len(r.Sites) == 0 {
		return doc.Doc{}, fmt.Errorf("there is no site in %s to plot", r.Module)
	}
	return siteFigure(r, r.Sites[r.Chosen], look.Metric)
}

func label(r Result) string {
	if r.Rate > 1 {
		return describe.Label(r.Source, r.Target, "sampled every "+doc.ShortSize(r.Rate))
	}
	return describe.Label(r.Source, r.Target, "every allocation counted")
}

func document(r Result) doc.Doc {
	d := doc.Doc{Title: "What the slices and strings of " + subject(r) + " cost", Label: label(r)}
	record(&d, r)
	describe.Reached(&d, r.Reached)
	for _, n := range r.Notices {
		d.Alert("%s", notice(r, n))
	}
	if r.Comparison != nil {
		comparison(&d, r)
		d.Add(doc.Block{Heading: "This profile"})
	}
	if r.byInUse() {
		alive(&d, r)
	}
	summary(&d, r)
	sites(&d, r)
	if r.Proof != nil {
		proof(&d, r)
	}
	return d
}

// byInUse reports whether bytes in use lead the picture.
func (r Result) byInUse() bool { return r.Live || r.MuchAlive }

// weight returns the bytes that a site is shown by, and their share.
func (r Result) weight(s report.Site) (int64, float64) {
	if r.byInUse() {
		return s.InUse.Bytes, float64(s.InUse.Bytes) / float64(max(r.InUse.Bytes, 1))
	}
	return s.Bytes, s.Share
}

// heaviest returns the indices of the sites that the chart shows, and of the rest.
func (r Result) heaviest() (shown, rest []int) {
	order := make([]int, len(r.Sites))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int {
		x, _ := r.weight(r.Sites[a])
		y, _ := r.weight(r.Sites[b])
		return cmp.Or(cmp.Compare(y, x), cmp.Compare(r.Sites[b].Bytes, r.Sites[a].Bytes))
	})
	for n, i := range order {
		_, share := r.weight(r.Sites[i])
		// The best advice has a row, wherever its site ranks.
		advised := i < printed && r.Sites[i].Advice.Action != report.Leave && r.Sites[i].Share >= negligible
		if n == 0 || n < ranked && share >= negligible || advised {
			shown = append(shown, i)
		} else {
			rest = append(rest, i)
		}
	}
	return shown, rest
}

func sites(d *doc.Doc, r Result) {
	if len(r.Sites) == 0 {
		return
	}
	shown, rest := r.heaviest()
	names := barNames(r.Sites)
	d.Add(doc.Block{Chart: ranking(r, shown, names)}, doc.Block{Table: table(r, shown)})
	fold := func(i int, charts bool) doc.Block {
		s, isTheStory := r.Sites[i], i > 0 || r.Proof == nil && r.Comparison == nil // the first is chosen by default
		return doc.Block{Fold: &doc.Fold{Summary: names[i] + ": " + action(s), Blocks: site(r, s, charts).Blocks, Open: i == r.Chosen && isTheStory,
			PageOnly: i != r.Chosen && (i >= printed || s.Advice.Action == report.Leave || r.byInUse())}}
	}
	if i := slices.Index(rest, r.Chosen); i >= 0 {
		shown, rest = slices.Insert(shown, 0, r.Chosen), slices.Delete(rest, i, i+1)
	}
	for _, i := range shown {
		d.Add(fold(i, true))
	}
	if len(rest) == 0 {
		return
	}
	bytes, _ := sum(xslices.Map(rest, func(i int) report.Site { return r.Sites[i] }))
	listed := rest[:min(len(rest), folded)]
	more := &doc.Fold{Summary: doc.Count(int64(len(rest)), "more site"), PageOnly: true, Blocks: []doc.Block{{Table: table(r, listed)}}}
	for _, i := range listed {
		more.Blocks = append(more.Blocks, fold(i, false))
	}
	d.Add(doc.Block{Fold: more})
	d.Say("The other sites allocate %s in all. %s shows any of them, and the JSON and the CSV have every one.",
		doc.ShortSize(bytes), r.spell("--site FILE:LINE", `AtSite("FILE:LINE")`))
}

// spell chooses between a flag and an option, as the asker has them.
func (r Result) spell(flag, option string) string {
	if r.terminal {
		return flag
	}
	return "The option " + option
}

func subject(r Result) string {
	if len(r.Workload.Packages) == 1 && r.Workload.Packages[0] != "command-line-arguments" {
		return r.Workload.Packages[0]
	}
	return r.Module
}

func notice(r Result, n report.Notice) string {
	if n.Kind == report.OtherSource {
		functions := n.Functions
		if len(functions) > 4 {
			functions = append(functions[:3:3], fmt.Sprintf("%d more", len(functions)-3))
		}
		return fmt.Sprintf("The profile does not match the source of %s: it has %s on other lines, so their sites are left out. "+
			"Check out the version that was profiled.", n.File, doc.List(functions))
	}
	text := fmt.Sprintf("The profile does not look like one from %v, but from %v or a target that grows slices alike.", *n.Assumed, *n.Likely)
	if r.Target == *n.Likely {
		return text + " It was read as that."
	}
	return text + " It was read as you asked, so its capacities may be wrong."
}
