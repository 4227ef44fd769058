package profile

import (
	"fmt"
	"slices"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// alive comes first where what is in use matters more than what was allocated.
func alive(d *doc.Doc, r Result) {
	_, atSites := sum(r.Sites)
	d.Say("%s was still in use when the profile was written. Slices and strings from the lines below hold %s of that.",
		capital(about(r)+doc.ShortSize(r.InUse.Bytes)), share(atSites, r.InUse.Bytes))
	d.Say("A profile tells where memory was allocated, and not what keeps it. To see that, call Footprint on the value that you suspect, such as your server or its cache.")
}

func sum(sites []report.Site) (allocated, inUse int64) {
	for _, s := range sites {
		allocated, inUse = allocated+s.Bytes, inUse+s.InUse.Bytes
	}
	return allocated, inUse
}

func about(r Result) string {
	if r.Rate > 1 {
		return "about "
	}
	return ""
}

func summary(d *doc.Doc, r Result) {
	atSites, _ := sum(r.Sites)
	took := fmt.Sprintf("In all, %s allocated %s%s.", work(r.Workload), about(r), cost(r.Total))
	if len(r.Sites) == 0 {
		d.Say("%s No line of these packages allocated a slice or a string.", took)
		return
	}
	d.Say("%s Slices and strings took %s of that, at %s: a site is an expression that makes one, or the lines that grow one variable.",
		took, share(atSites, r.Total.Bytes), doc.Count(int64(len(r.Sites)), "site"))
	kinds(d, r)
	regrowth(d, r)
	advice(d, r)
}

func kinds(d *doc.Doc, r Result) {
	if len(r.Kinds) == 0 {
		return
	}
	t := d.Table("allocated by", "allocations", "bytes", "share", "in use")
	for _, k := range r.Kinds {
		addRow(t, plain(kindNames[k.Via]), plain(doc.Number(k.Allocations)), size(k.Bytes), plain(share(k.Bytes, r.Total.Bytes)), size(k.InUse.Bytes))
	}
	if slices.ContainsFunc(r.Kinds, func(k report.Kind) bool { return k.Via == report.Untold }) {
		d.Say("A saved profile does not say what a block from inside a library holds, so those have no sites. A run under slicelab tells, and go tool pprof shows where they come from.")
	}
}

func regrowth(d *doc.Doc, r Result) {
	if r.Growth.Bytes == 0 {
		return
	}
	text := fmt.Sprintf("A slice that outgrows its array moves to a larger one. Such slices took %s", doc.ShortSize(r.Growth.Bytes))
	switch unread := slices.ContainsFunc(r.Sites, func(s report.Site) bool { return s.Via.Grows() && s.Ladder.Unread != "" }); {
	case r.Growth.Unread == r.Growth.Bytes:
		d.Say("%s. The profile does not tell how much of that was thrown away.", text)
	case unread:
		d.Say("%s, and threw away at least %s of it. For some sites the profile does not tell.", text, doc.ShortSize(r.Growth.ThrownAway))
	default:
		d.Say("%s, and threw away %s of it.", text, doc.ShortSize(r.Growth.ThrownAway))
	}
}

// A site is large from this share of the bytes.
const large = 0.02

func advice(d *doc.Doc, r Result) {
	switch i := slices.IndexFunc(r.Sites, func(s report.Site) bool { return s.Share >= large && !isSettled(s) }); {
	case r.Growth.Avoidable != (report.Cost{}) && r.byInUse():
		d.Say("Simulated, the advice %s. It would lower what is allocated, but perhaps not what is in use.", saving(r.Growth.Avoidable))
	case r.Growth.Avoidable != (report.Cost{}) && r.Proof == nil:
		d.Say("Simulated, the advice %s. %s builds, tests and measures it, and writes what holds up as a diff.",
			saving(r.Growth.Avoidable), r.spell("--patch FILE", `Patch("FILE")`))
	case r.Growth.Avoidable != (report.Cost{}):
		d.Say("Simulated, the advice %s.", saving(r.Growth.Avoidable))
	case i >= 0:
		d.Say("slicelab has no edit to offer, but one by hand may help: start at %v, which takes %s of the bytes.", r.Sites[i].Place, percent(r.Sites[i].Share))
	case len(r.Notices) == 0 && !r.byInUse():
		d.Say("No change is worth making; each site says why.")
	}
}

// isSettled reports whether a site was read, and there is nothing in it to save.
func isSettled(s report.Site) bool {
	_, loses := mainLoss(s)
	return s.Ladder.Unread == "" && !loses && slices.Contains([]report.Reason{report.NoRegrowth, report.SavesLittle, report.CostsBytes}, s.Advice.Reason)
}
