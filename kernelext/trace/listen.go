package trace

import (
	"context"
	"encoding/json"
	"io"
	"slices"

	"github.com/slicelab/slicelab/kernelext/trace/internal/probe"
	"github.com/slicelab/slicelab/sim"
	"github.com/slicelab/slicelab/sim/typeexpr"
)

var cures = map[string]string{
	"overwrite":     "Make the append copy: clip the slice first with s[:n:n], or clone it.",
	"stale-alias":   "After an append, use only the slice that it returned, and take other views of it again.",
	"lost-append":   "Return the new slice and assign it in the caller, or pass a pointer to the slice.",
	"leading-zeros": "Use make([]T, 0, n) to reserve room, or assign to the elements by index.",
	"retained":      "Copy the part that you keep, with slices.Clone or strings.Clone.",
}

// listener turns the probe's events into a result, and answers its questions.
type listener struct {
	ctx      context.Context
	result   *Result
	affected bool
	elems    map[string]sim.Elem
}

// listen returns when the program has ended, or been killed in mid-line.
func (l *listener) listen(plan probe.Plan, events io.Reader, answers io.Writer) error {
	in, out := json.NewDecoder(events), json.NewEncoder(answers)
	for running := out.Encode(plan) == nil; running; {
		var e probe.Event
		if running = in.Decode(&e) == nil; e.Ask != nil {
			model, err := l.model(*e.Ask, sim.Place(e.Ask.Place))
			if err != nil {
				return err
			}
			running = out.Encode(probe.Answer{Cap: int(model.Cap), InBuffer: model.Rule == sim.RuleBuffer}) == nil
		}
		l.note(e)
	}
	return nil
}

func (l *listener) note(e probe.Event) {
	r := l.result
	switch {
	case e.Step != nil:
		step := Step{Line: e.Step.Line, Kind: e.Step.Kind, Func: e.Step.Func, Contents: e.Step.Memory,
			Folded: e.Step.Folded, Stdout: e.Step.Stdout, Stderr: e.Step.Stderr}
		for _, a := range e.Step.Appends {
			step.Appends = append(step.Appends, l.explain(a))
		}
		r.Steps = append(r.Steps, step)
	case e.Finding != nil:
		r.Findings = append(r.Findings, Finding{e.Finding.Kind, e.Finding.Line, e.Finding.Step, e.Finding.Message, cures[e.Finding.Kind]})
	case e.Retract != nil:
		r.Findings = slices.DeleteFunc(r.Findings, func(f Finding) bool { return f.Kind == e.Retract.Kind && f.Line == e.Retract.Line })
	case e.Notice != "":
		r.Notices = append(r.Notices, e.Notice)
	}
}

func (l *listener) model(g probe.Growth, place sim.Place) (sim.Appended, error) {
	elem, known := l.elems[g.Elem]
	if !known {
		laid, err := typeexpr.Parse(l.ctx, g.Elem, l.result.Target)
		if err != nil {
			return sim.Appended{}, err
		}
		elem = sim.Elem{Size: laid.Size, Pointers: laid.Pointers}
		l.elems[g.Elem] = elem
	}
	return l.result.Target.AppendAt(place, elem, g.Len, g.Cap, g.Add)
}

// explain gives a reason only where the model arrives at the capacity that was seen.
func (l *listener) explain(a probe.Append) Append {
	explained := Append{Line: a.Line, From: a.From, To: a.To, OldCap: a.Cap, Cap: a.NewCap, Modelled: a.Regrown}
	places := []sim.Place{sim.Place(a.Place)}
	if a.OnStack {
		places = []sim.Place{sim.Stack, sim.Returned}
	}
	for _, place := range places {
		model, err := l.model(a.Growth, place)
		if err == nil && model.Cap == a.NewCap && (!a.OnStack || model.Bytes == 0) {
			explained.Why = &model
			explained.Affected = l.affected && !a.Regrown && model.Need*model.Elem.Size <= sim.StackBuffer
			break
		}
	}
	return explained
}
