package trace

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/kernelext/inspect"
	"github.com/slicelab/slicelab/kernelext/trace/internal/program"
	"github.com/slicelab/slicelab/kernelext/trace/internal/snippet"
	"github.com/slicelab/slicelab/kernelext/trace/internal/trial"
)

// addVerdicts turns decided cases into findings, notes and lists of lines.
func (r *Result) addVerdicts(p *program.Program, cases []*trial.Case) {
	places := map[trial.Verdict][]Place{}
	for _, c := range cases {
		places[c.Verdict] = append(places[c.Verdict], p.PlaceOf(c.Node.Pos()))
		switch c.Verdict {
		case trial.Finding:
			r.Findings = append(r.Findings, r.finding(p, c))
			r.drawKept(c, r.Findings[len(r.Findings)-1])
		case trial.Note:
			r.Notes = append(r.Notes, r.finding(p, c))
		case trial.Untried:
			r.Skipped = cmp.Or(c.Skipped, "limit")
		}
	}
	told := slices.Concat(places[trial.Finding], places[trial.Note])
	without := func(v trial.Verdict) []Place {
		return slices.DeleteFunc(places[v], func(at Place) bool { return slices.Contains(told, at) })
	}
	r.Cleared, r.ClearedAt = lines(without(trial.Cleared))
	r.Untried, r.UntriedAt = lines(without(trial.Untried))
	r.dropIdleSteps()
	order := func(f Finding) int {
		if f.Proven {
			return -1
		}
		return f.Step
	}
	slices.SortStableFunc(r.Findings, func(a, b Finding) int { return order(a) - order(b) })
}

// lines puts places in order. It returns them too only if they name their files.
func lines(places []Place) (numbers []int, withFiles []Place) {
	for _, at := range slices.Compact(slices.SortedFunc(slices.Values(places), Place.Compare)) {
		if numbers = append(numbers, at.Line); at.File != "" {
			withFiles = append(withFiles, at)
		}
	}
	return numbers, withFiles
}

func (r *Result) finding(p *program.Program, c *trial.Case) Finding {
	at := p.PlaceOf(c.Node.Pos())
	f := Finding{Kind: c.Kind, Form: c.Form, File: at.File, Line: at.Line, Step: c.Cause.Step,
		Name: c.Name, Func: c.Func, Len: c.Len, Count: c.Count, Proven: c.Proves}
	if f.AfterSteps = f.Step < 0 || len(r.Steps) == 0; f.AfterSteps || f.Step >= len(r.Steps) {
		f.Step = max(0, len(r.Steps)-1)
	}
	if c.Other != nil {
		other := p.PlaceOf(c.Other.Pos())
		f.OtherFile, f.OtherLine = other.File, other.Line
	}
	for _, each := range append([]*trial.Case{c}, c.Alike...) {
		if each.Outcome != "" {
			written, cured := edit.Lines(each.Cure.Edits...)
			at := p.PlaceOf(each.Cure.Pos)
			f.Trials = append(f.Trials, Trial{Line: at.Line, File: at.File,
				Written: snippet.WithoutDirectives(written), Cured: snippet.WithoutDirectives(cured),
				Outcome: each.Outcome, Output: each.Run.Output, OnOneProcessor: each.OnOneProcessor, Heap: each.Heap})
		}
	}
	return f
}

// drawKept adds to a finding's step the slice that was written over, if no variable holds it: it may lie in a channel.
func (r *Result) drawKept(c *trial.Case, f Finding) {
	if c.Cause.Kept == nil || f.AfterSteps {
		return
	}
	step, kept := &r.Steps[f.Step], *c.Cause.Kept
	holders := slices.DeleteFunc(slices.Clone(step.Headers), func(h inspect.Header) bool { return h.Data != kept.Data })
	if len(holders) > 1 {
		return
	}
	kept.Name, kept.Scope = f.Name, fmt.Sprint("line ", f.Line)
	located := inspect.Contents{Headers: []inspect.Header{kept}, Arrays: step.Arrays}
	if located.Locate(); located.Headers[0].Array != "" {
		step.Headers = append(step.Headers, located.Headers[0])
	}
}

// dropIdleSteps drops the steps within statements that nothing points at.
func (r *Result) dropIdleSteps() {
	wanted := map[int]bool{}
	r.eachFinding(func(f *Finding) { wanted[f.Step] = true })
	for i, step := range slices.Backward(r.Steps) {
		if step.Kind == "append" && !wanted[i] {
			r.Steps = slices.Delete(r.Steps, i, i+1)
			r.eachFinding(func(f *Finding) {
				if f.Step > i {
					f.Step--
				}
			})
		}
	}
}

func (r *Result) eachFinding(visit func(*Finding)) {
	for _, list := range [][]Finding{r.Findings, r.Notes} {
		for i := range list {
			visit(&list[i])
		}
	}
}

// addFiles keeps the source of each file that a step or a finding is in.
func (r *Result) addFiles(p *program.Program) {
	wanted := map[string]bool{r.File: true, r.PanicFile: true}
	r.eachFinding(func(f *Finding) { wanted[f.File], wanted[f.OtherFile] = true, true })
	for _, s := range r.Steps {
		wanted[s.File] = true
	}
	for _, f := range p.Code.Files {
		if name := p.NameOf(f); name != "" && wanted[name] {
			r.Files = append(r.Files, File{name, p.SourceOf(f)})
		}
	}
}
