package profile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/kernelext/profile"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

func measured(t *report.Trial) bool {
	return t != nil && (t.Verdict == report.Proven || t.Verdict == report.NoHelp)
}

func proof(d *doc.Doc, r Result) {
	p := r.Proof
	d.Add(doc.Block{Heading: "The patch"})
	trials(d, r)
	if p.Changes == 0 {
		d.Say("No change was proven, so the patch is empty.")
		return
	}
	d.Say("With %s, %s allocated %s, in place of %s. That is %s.",
		doc.Count(int64(p.Changes), "change"), work(p.Workload), cost(p.After), cost(p.Before), difference(p.Before.Bytes, p.After.Bytes))
	checked(d, p)
	timings(d, p.Timings)
	if r.PatchFile != "" {
		d.Say("No source was edited. To apply the patch: %s", cmp.Or(r.apply, "git apply "+r.PatchFile))
	}
	d.Add(doc.Block{Fold: &doc.Fold{Summary: "The diff", Open: true, PageOnly: r.PatchFile != "",
		Blocks: []doc.Block{{Code: strings.Join(doc.SourceLines(p.Diff), "\n"), IsDiff: true}}}})
}

func trials(d *doc.Doc, r Result) {
	t := &doc.Table{Head: []string{"site", "bytes before", "predicted", "measured", "allocations before", "predicted", "measured", "verdict"}}
	small := 0
	for _, s := range r.Sites {
		switch trial := s.Advice.Trial; {
		case trial == nil:
		case trial.Verdict == report.TooSmall:
			small++
		default:
			bytes, allocations := "", ""
			if measured(trial) {
				bytes, allocations = doc.Size(trial.After.Bytes), doc.Number(trial.After.Allocations)
			}
			t.AddRow(s.String(), doc.Size(trial.Before.Bytes), doc.Size(s.Advice.Predicted.Bytes), bytes,
				doc.Number(trial.Before.Allocations), doc.Number(s.Advice.Predicted.Allocations), allocations, verdicts[trial.Verdict])
			failed := trial.Failed
			if pkg, name, both := strings.Cut(failed, " "); both {
				failed = name + " of " + pkg
			}
			switch {
			case failed == "":
			case trial.Verdict == report.CostsElsewhere:
				d.Say("With the change at %v, %s allocates more. It suits the input that was profiled, and not that one.", s.Place, failed)
			case trial.Verdict != report.BreaksTest:
				d.Say("The change at %v is the second best. With the best, %s allocates more.", s.Place, failed)
			default:
				d.Alert("More capacity at %v makes %s fail. Slices may share an array there: %s can say.", s.Place, failed, map[bool]string{true: "slicelab blame", false: "Blame"}[r.terminal])
			}
		}
	}
	if len(t.Rows) > 0 {
		d.Add(doc.Block{Table: t})
	}
	if len(t.Rows) > 0 && r.Workload.Kind == report.Saved {
		dropColumn(t, "predicted")
		d.Say("These measurements are of %s here, so the predictions for the saved profile are not beside them.", work(r.Proof.Workload))
	}
	if slices.ContainsFunc(r.Sites, func(s report.Site) bool { return s.Advice.Trial != nil && s.Advice.Trial.Verdict == report.Fitted }) {
		d.Say("A capacity that is fitted to one input can cost more on another. It goes into a patch only if it can be tried on another benchmark, and there is none.")
	}
	if small > 0 {
		d.Say("Left out as too small for the whole program: %s.", doc.Count(int64(small), "change"))
	}
}

// checked says what was run with the patch, and what was not.
func checked(d *doc.Doc, p *report.Proof) {
	tests := "the tests" // a report from before they were counted
	if p.Tests > 0 {
		tests = doc.Count(int64(p.Tests), "test")
	}
	if len(p.Tested) > 0 {
		d.Say("Passed with it: %s in %s.", tests, doc.Count(int64(len(p.Tested)), "package"))
	} else {
		d.Alert("No test has checked the patch: none that depends on the changed packages ran and passed.")
	}
	if n := len(p.AlreadyFailing); n > 0 {
		d.Alert("%s failed with or without it, such as %s.", doc.Count(int64(n), "test"), p.AlreadyFailing[0])
	}
	if p.Benchmarks > 0 {
		d.Say("Measured with it, and allocating no more: %s.", doc.Count(int64(p.Benchmarks), "other benchmark"))
	}
	switch o := p.Output; {
	case o == nil:
	case o.Uncompared:
		d.Alert("The program's output was not compared: even without the patch, its number of lines differs from run to run.")
	case o.Lines == 0:
		d.Say("The program prints nothing on standard output, so there was nothing to compare.")
	case o.Varying > 0:
		d.Say("The program's standard output (%s) is the same, but for the words in %s that differ from run to run anyway.",
			doc.Count(int64(o.Lines), "line"), doc.Count(int64(o.Varying), "line"))
	default:
		d.Say("The program's standard output (%s) is the same.", doc.Count(int64(o.Lines), "line"))
	}
}

func timings(d *doc.Doc, all []report.Timing) {
	if len(all) == 0 {
		return
	}
	t := d.Table("time", "before", "after", "change")
	for _, timing := range all {
		change := "within noise"
		if timing.Differs {
			change = fmt.Sprintf("%+.0f%%", 100*(timing.After.Median/timing.Before.Median-1))
		}
		t.AddRow(timing.Name, spread(timing.Before), spread(timing.After), fmt.Sprintf("%s (p=%.3f)", change, timing.P))
	}
	t.Shorten(2 * ranked)
	bounds := "its 95% interval"
	if all[0].Rounds < profile.DefaultRounds {
		bounds = "their range"
	}
	d.Say("Each time is the median of %s without profiling, with %s.", doc.Count(int64(all[0].Rounds), "round"), bounds)
}

func spread(t report.Time) string {
	return fmt.Sprintf("%s (%s to %s)", seconds(t.Median), seconds(t.Low), seconds(t.High))
}

// seconds keeps three digits.
func seconds(s float64) string {
	d, unit := time.Duration(s*float64(time.Second)), time.Nanosecond
	for d/unit >= 1000 {
		unit *= 10
	}
	return d.Round(unit).String()
}
