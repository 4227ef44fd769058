package profile

import (
	"cmp"
	"fmt"
	"path"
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
	r.ranking().headline(&body)
	if len(r.Sites) > 0 {
		r.ranking().sites(&body)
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

// ranking sets the measure that the picture ranks by. What is in use leads unasked if it is much.
func (r Result) ranking() Result {
	r.Live = r.Live || r.MuchAlive && !r.ByAllocations
	return r
}

func (r Result) whole() int64 { return r.Weight(r.Total, r.InUse) }

// row is a site as it is ranked.
type row struct {
	report.Site
	index  int    // in the report
	name   string // short, and no other has it: a bar opens the fold of its name
	weight int64
}

// rows returns the sites, the costliest first.
func (r Result) rows() (rows []row) {
	times := map[string]int{}
	for i, s := range r.Sites {
		name := fmt.Sprintf("%s:%d %s", path.Base(s.File), s.Line, doc.Cut(doc.OneLine(s.Variable), 20))
		if times[name]++; times[name] > 1 {
			name += fmt.Sprintf(" (%d)", times[name])
		}
		rows = append(rows, row{s, i, name, r.Weight(s.Cost, s.InUse)})
	}
	slices.SortStableFunc(rows, func(a, b row) int {
		return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(b.Bytes, a.Bytes))
	})
	return rows
}

func (r Result) headline(d *doc.Doc) {
	var atSites int64
	for _, s := range r.Sites {
		atSites += r.Weight(s.Cost, s.InUse)
	}
	text := fmt.Sprintf("In all, %s allocated %s.", work(r.Workload), cost(r.Total))
	measure := choose(r.ByAllocations, "allocations", "bytes")
	if r.Live {
		text = fmt.Sprintf("%v was still in use when the profile was written. %s", size(r.InUse.Bytes), text)
		measure += " in use"
	}
	if len(r.Sites) == 0 {
		d.Say("%s No line of these packages allocated a slice or a string.", text)
		return
	}
	text += fmt.Sprintf(" Slices and strings at %s have %s of the %s.",
		count(len(r.Sites), "site"), share(atSites, r.whole()), measure)
	if g := r.Growth; g.ThrownAway > 0 && !r.Live {
		text += fmt.Sprintf(" Those that grew took %v, and threw away %s%v of it in arrays that they outgrew.",
			size(g.Bytes), choose(g.Unread > 0, "at least ", ""), size(g.ThrownAway))
	}
	d.Say("%s", text)
}

func (r Result) sites(d *doc.Doc) {
	rows, shown := r.rows(), 1
	for shown < min(len(rows), ranked) && 1000*rows[shown].weight >= r.whole() {
		shown++
	}
	d.Add(doc.Block{Chart: r.bars(rows[:shown])}, r.sitesTable(rows[:shown]))
	hasEdit := func(s report.Site) bool { return s.Advice.Action != report.Leave && s.Advice.Risk == "" }
	if r.Proof == nil && !r.Live && slices.ContainsFunc(r.Sites, hasEdit) {
		d.Say("%s builds, tests and measures the advice that is safe on every input, and writes it as a diff.",
			r.spell("--patch FILE", `Patch("FILE")`))
	}
	listed := min(len(rows), shown+folded)
	more := []doc.Block{r.sitesTable(rows[shown:listed])}
	for rank, s := range rows {
		switch chosen, summary := s.index == r.Chosen, s.name+": "+action(s.Site); {
		case chosen || rank < shown:
			d.Add(fold(summary, chosen && (r.asked || r.Proof == nil), r.site(s.Site, true)...))
		case rank < listed:
			more = append(more, fold(summary, false, r.site(s.Site, false)...))
		}
	}
	if shown < len(rows) {
		d.Say("%s opens any site. The JSON and the CSV have all.", r.spell("--site FILE:LINE", `AtSite("FILE:LINE")`))
		d.Add(fold(count(len(rows)-shown, "more site"), false, more...))
	}
	for _, k := range r.Kinds {
		if k.Via == report.Untold {
			d.Say("Another %s is at no site: a saved profile does not say what a block from inside a library holds.",
				share(r.Weight(k.Cost, k.InUse), r.whole()))
		}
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
