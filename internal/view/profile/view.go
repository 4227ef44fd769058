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

// How many sites are in the chart and the table, and how many more on a page. JSON and CSV have all.
const ranked, folded = 12, 100

func draw(results []Result, look view.Look) (doc.Doc, error) {
	if look.Metric == "" || look.Metric == Sites {
		return view.Each(document)(results, look)
	}
	return results[0].siteFigure(look.Metric)
}

func (r Result) label() string {
	if r.Rate > 1 {
		return describe.Label(r.Source, r.Target, fmt.Sprint("estimated from a sample every ", size(r.Rate)))
	}
	return describe.Label(r.Source, r.Target, "every allocation counted")
}

func document(r Result) doc.Doc {
	subject := r.Module
	if packages := r.Workload.Packages; len(packages) == 1 && packages[0] != "command-line-arguments" {
		subject = packages[0]
	}
	d := doc.Doc{Title: "What the slices and strings of " + subject + " cost", Label: r.label()}
	r.record(&d)
	describe.Reached(&d, r.Reached)
	for _, n := range r.Notices {
		r.notice(&d, n)
	}
	var body doc.Doc
	r.headline(&body)
	if len(r.Sites) > 0 {
		r.sites(&body)
	}
	if r.Comparison != nil {
		r.comparison(&d)
		// The chart stays out of the fold, so that it can be saved as a figure.
		isChart := func(b doc.Block) bool { return b.Chart != nil }
		d.Add(xslices.Filter(body.Blocks, isChart)...)
		body.Blocks = []doc.Block{fold("This profile", r.asked, slices.DeleteFunc(body.Blocks, isChart)...)}
	}
	d.Add(body.Blocks...)
	if r.Proof != nil {
		r.proof(&d)
	}
	return d
}

// ranking is the report with the measure that the picture ranks by. What is in use leads unasked if it is much.
func (r Result) ranking() report.Report {
	r.Live = r.Live || r.MuchAlive && !r.ByAllocations
	return r.Report
}

func (r Result) weight(i int) int64 { return r.ranking().Weight(r.Sites[i].Cost, r.Sites[i].InUse) }

func (r Result) whole() int64 { return r.ranking().Weight(r.Total, r.InUse) }

// order returns the indices of the sites, the costliest first.
func (r Result) order() (order []int) {
	for i := range r.Sites {
		order = append(order, i)
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(r.weight(b), r.weight(a)), cmp.Compare(r.Sites[b].Bytes, r.Sites[a].Bytes))
	})
	return order
}

func (r Result) headline(d *doc.Doc) {
	var atSites int64
	for i := range r.Sites {
		atSites += r.weight(i)
	}
	text := fmt.Sprintf("In all, %s allocated %s.", work(r.Workload), cost(r.Total))
	measure := choose(r.ByAllocations, "allocations", "bytes")
	if r.ranking().Live {
		text = fmt.Sprintf("%v was still in use when the profile was written. %s", size(r.InUse.Bytes), text)
		measure += " in use"
	}
	if len(r.Sites) == 0 {
		d.Say("%s No line of these packages allocated a slice or a string.", text)
		return
	}
	text += fmt.Sprintf(" Slices and strings at %s have %s of the %s.",
		doc.Count(int64(len(r.Sites)), "site"), share(atSites, r.whole()), measure)
	if g := r.Growth; g.ThrownAway > 0 && !r.ranking().Live {
		text += fmt.Sprintf(" Those that grew took %v, and threw away %s%v of it in arrays that they outgrew.",
			size(g.Bytes), choose(g.Unread > 0, "at least ", ""), size(g.ThrownAway))
	}
	d.Say("%s", text)
}

func (r Result) sites(d *doc.Doc) {
	order, names := r.order(), barNames(r.Sites)
	shown := 1
	for shown < min(len(order), ranked) && 1000*r.weight(order[shown]) >= r.whole() {
		shown++
	}
	d.Add(doc.Block{Chart: r.bars(order[:shown], names)}, r.sitesTable(order[:shown]))
	hasEdit := func(s report.Site) bool { return s.Advice.Action != report.Leave && s.Advice.Risk == "" }
	if r.Proof == nil && !r.ranking().Live && slices.ContainsFunc(r.Sites, hasEdit) {
		d.Say("%s builds, tests and measures the advice that is safe on every input, and writes it as a diff.",
			r.spell("--patch FILE", `Patch("FILE")`))
	}
	listed := min(len(order), shown+folded)
	more := []doc.Block{r.sitesTable(order[shown:listed])}
	for rank, i := range order {
		chosen, s := i == r.Chosen, r.Sites[i]
		switch summary := names[i] + ": " + action(s); {
		case chosen || rank < shown:
			d.Add(fold(summary, chosen && (r.asked || r.Proof == nil), r.site(s, true)...))
		case rank < listed:
			more = append(more, fold(summary, false, r.site(s, false)...))
		}
	}
	if shown < len(order) {
		d.Say("%s opens any site. The JSON and the CSV have all.", r.spell("--site FILE:LINE", `AtSite("FILE:LINE")`))
		d.Add(fold(doc.Count(int64(len(order)-shown), "more site"), false, more...))
	}
	if i := slices.IndexFunc(r.Kinds, func(k report.Kind) bool { return k.Via == report.Untold }); i >= 0 {
		d.Say("Another %s is at no site: a saved profile does not say what a block from inside a library holds.",
			share(r.ranking().Weight(r.Kinds[i].Cost, r.Kinds[i].InUse), r.whole()))
	}
	if r.Kinds != nil {
		d.Add(fold("The whole program, by kind", false, r.kindsTable()))
	}
}

// fold returns one that is open on a page and is in the text, or else is closed and is left out of the text.
func fold(summary string, open bool, blocks ...doc.Block) doc.Block {
	return doc.Block{Fold: &doc.Fold{Summary: summary, Open: open, PageOnly: !open, Blocks: blocks}}
}

// spell chooses between a flag and an option, as the asker has them.
func (r Result) spell(flag, option string) string {
	return choose(r.terminal, flag, "The option "+option)
}

func (r Result) notice(d *doc.Doc, n report.Notice) {
	switch n.Kind {
	case report.OtherSource:
		d.Alert("The profile does not match the source of %s: it has %s on other lines, so their sites are left out. "+
			"Check out the version that was profiled.", n.File, doc.ShortList(n.Functions, 3))
	case report.OtherTarget:
		d.Alert("The profile does not look like one from %v, but from %v or a target that grows slices alike. "+
			"It was read as %s.",
			*n.Assumed, *n.Likely, choose(r.Target == *n.Likely, "that", "you asked, so its capacities may be wrong"))
	default:
		d.Alert("Lengths are inferred from the sizes of blocks, because the run that counts them did not build: %s",
			n.Error)
	}
}
