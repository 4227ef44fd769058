package profile

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/kernelext/profile"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

func isMeasured(t *report.Trial) bool {
	return t.Verdict == report.Proven || t.Verdict == report.NoHelp
}

func (r Result) proof(d *doc.Doc) {
	p := r.Proof
	d.Add(doc.Block{Heading: "The patch"})
	r.trials(d)
	if p.Changes == 0 {
		d.Say("No change was proven, so the patch is empty.")
		return
	}
	d.Say("With %s, %s allocated %s, in place of %s. That is %s.", count(p.Changes, "change"),
		work(p.Workload), cost(p.After), cost(p.Before), difference(p.Before.Bytes, p.After.Bytes))
	checked(d, p)
	timings(d, p.Timings)
	d.Add(doc.Block{Fold: &doc.Fold{Summary: "The diff", Open: true, PageOnly: r.PatchFile != "",
		Blocks: []doc.Block{{Code: strings.Join(doc.SourceLines(p.Diff), "\n"), IsDiff: true}}}})
	if r.PatchFile != "" {
		d.Say("No source was edited. To apply %s, run this%s:", r.PatchFile, choose(r.terminal, "", " in a cell"))
		d.Add(doc.Block{Code: choose(r.terminal, "", "!") + cmp.Or(r.Apply, "git apply "+r.PatchFile)})
	}
}

func (r Result) trials(d *doc.Doc) {
	t := table{{"site", "bytes before", "predicted", "measured", "allocations before", "predicted", "measured",
		"verdict"}}
	// The predictions for a saved profile are not for the work that was measured here.
	predicts, small := r.Workload.Kind != report.Saved, 0
	for _, s := range r.Sites {
		a, trial := s.Advice, s.Advice.Trial
		switch {
		case trial == nil:
		case trial.Verdict == report.TooSmall:
			small++
		case trial.Verdict == report.Risky:
			d.Say("Left out: %s at %v. %s", action(s), s.Place, worstCase(s))
		default:
			before, predicted, after, measured := trial.Before, a.Predicted, trial.After, isMeasured(trial)
			t.add(s.Place, before.Bytes, only(predicts, predicted.Bytes), only(measured, after.Bytes),
				before.Allocations, only(predicts, predicted.Allocations), only(measured, after.Allocations),
				verdicts[trial.Verdict])
			if trial.Verdict == report.BreaksTest {
				d.Alert("More capacity at %v makes %s fail. Slices may share an array there: %s can say.",
					s.Place, cmp.Or(trial.Failed, "the work"), choose(r.terminal, "slicelab blame", "Blame"))
			} else if trial.Failed != "" {
				d.Say("With the best change at %v, %s allocates more.", s.Place, trial.Failed)
			}
		}
	}
	if small > 0 {
		d.Say("Left out as too small for the whole program: %s.", count(small, "change"))
	}
	if len(t) > 1 {
		d.Add(t.block(len(t)))
	}
}

// checked says what was run with the patch, and what was not.
func checked(d *doc.Doc, p *report.Proof) {
	if len(p.Tested) == 0 {
		d.Alert("No test has checked the patch: none that depends on the changed packages ran and passed.")
	} else { // the earliest reports did not count them
		d.Say("Passed with it: %s in %s.", choose(p.Tests > 0, count(p.Tests, "test"), "the tests"),
			count(len(p.Tested), "package"))
	}
	if n := len(p.AlreadyFailing); n > 0 {
		d.Alert("%s failed with or without it, such as %s.", count(n, "test"), p.AlreadyFailing[0])
	}
	if p.Benchmarks > 0 {
		d.Say("Measured with it, and allocating no more: %s.", count(p.Benchmarks, "other benchmark"))
	}
	switch o := p.Output; {
	case o == nil:
	case o.Uncompared:
		d.Alert("The program's output was not compared in full: even without the patch, " +
			"its number of lines differs from run to run.")
	default:
		d.Say("The program's standard output (%s) is the same%s.", count(o.Lines, "line"),
			only(o.Varying > 0,
				", but for the words in "+count(o.Varying, "line")+" that differ from run to run anyway"))
	}
}

func timings(d *doc.Doc, all []report.Timing) {
	if len(all) == 0 {
		return
	}
	t := table{{"time", "before", "after", "change"}}
	for _, timing := range all {
		change := choose(timing.Differs, fmt.Sprintf("%+.0f%%", 100*(timing.After.Median/timing.Before.Median-1)),
			"within noise")
		t.add(timing.Name, spread(timing.Before), spread(timing.After), fmt.Sprintf("%s (p=%.3f)", change, timing.P))
	}
	d.Add(t.block(2 * ranked))
	d.Say("Each time is the median of %s without profiling, with %s.", count(all[0].Rounds, "round"),
		choose(all[0].Rounds < profile.DefaultRounds, "their range", "its 95% interval"))
}

func spread(t report.Time) string {
	return fmt.Sprintf("%s (%s to %s)", seconds(t.Median), seconds(t.Low), seconds(t.High))
}

func seconds(s float64) string { return doc.Quantity(rounded(s*1e9, 3), doc.Nanoseconds) }
