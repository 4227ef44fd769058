package trace

import (
	"context"
	"encoding/json"
	"go/ast"
	"io"

	"github.com/slicelab/slicelab/internal/bug"
	"github.com/slicelab/slicelab/internal/bug/probe"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/kernelext/trace/internal/hooks"
	"github.com/slicelab/slicelab/sim"
	"github.com/slicelab/slicelab/sim/typeexpr"
)

// listener turns the probe's events into steps and observations, and answers its questions.
type listener struct {
	result       *Result
	hooked       *hooks.Traced
	observations []bug.Observation
	elems        map[string]sim.Elem
	known        map[probe.Key]int // the index of each observation, by its key
	rounds       map[ast.Node]int  // that have had a step, by the body of their loop
	// loop is the step of the outermost loop that has had several rounds and has not been left, or 0.
	loop int
}

func newListener(r *Result, hooked *hooks.Traced) *listener {
	return &listener{result: r, hooked: hooked, elems: map[string]sim.Elem{},
		known: map[probe.Key]int{}, rounds: map[ast.Node]int{}}
}

// listen returns when the program has ended, or been killed in mid-line.
func (l *listener) listen(ctx context.Context, events io.Reader, answers io.Writer) error {
	in, out := json.NewDecoder(events), json.NewEncoder(answers)
	for running := out.Encode(l.hooked.Plan) == nil; running; {
		var e probe.Event
		if running = in.Decode(&e) == nil; e.Ask != nil {
			model, err := l.model(ctx, *e.Ask, sim.Place(e.Ask.Place))
			if err != nil {
				return err
			}
			running = out.Encode(probe.Answer{Cap: int(model.Cap), InBuffer: model.Rule == sim.RuleBuffer}) == nil
		}
		l.note(ctx, e)
	}
	return nil
}

func (l *listener) note(ctx context.Context, e probe.Event) {
	switch r, s := l.result, e.Step; {
	case s != nil:
		at := l.hooked.Places[s.Site]
		step := Step{File: at.File, Line: at.Line, Goroutine: s.Goroutine,
			Kind: s.Kind, Func: s.Func, Contents: s.Memory,
			Folded: s.Folded, Uncounted: s.Uncounted, Stale: s.Stale, Stdout: s.Stdout, Stderr: s.Stderr}
		if r.Source == sim.Simulated || r.Affected != nil { // the blocks are not those of the program as written
			for i := range step.Arrays {
				step.Arrays[i].Block = nil
			}
		}
		for _, a := range s.Appends {
			step.Appends = append(step.Appends, l.explainAppend(ctx, a))
		}
		r.Steps = append(r.Steps, step)
		l.followLoop(s.Site)
	case e.Observation != nil:
		l.report(*e.Observation)
	case e.Goroutine != 0:
		at := l.hooked.Places[e.Goroutine]
		r.Goroutines = append(r.Goroutines, Goroutine{l.hooked.Plan.Sites[e.Goroutine].Func, at})
	case e.Unfollowed != 0:
		r.UnfollowedGoroutines = e.Unfollowed
	case e.Gap != "":
		r.Gaps = append(r.Gaps, string(e.Gap))
	}
}

// followLoop keeps track of the loop that a program is in, in case it never ends.
func (l *listener) followLoop(site int) {
	const severalRounds = 3
	n, sites := l.hooked.Nodes[site], l.hooked.Plan.Sites
	isInside := syntax.Within(l.hooked.Nodes[l.loop], n.Pos())
	if l.rounds[n]++; sites[site].Round && l.rounds[n] >= severalRounds && !isInside {
		l.loop = site
	} else if !isInside && sites[site].Func == sites[l.loop].Func {
		l.loop = 0
	}
}

func (l *listener) report(s probe.Observation) {
	key, nodes := s.Key(), l.hooked.Nodes
	if i, again := l.known[key]; again {
		l.observations[i].Len, l.observations[i].Cap, l.observations[i].Count = s.Len, s.Cap, s.Count
		return
	}
	l.known[key], l.observations = len(l.observations), append(l.observations, bug.Observation{Observation: s,
		Node: nodes[s.Site], OtherNode: nodes[s.Other]})
}

func (l *listener) model(ctx context.Context, g probe.Growth, place sim.Place) (sim.Appended, error) {
	elem, known := l.elems[g.Elem]
	if !known {
		laid, err := typeexpr.Parse(ctx, g.Elem, l.result.Target)
		if err != nil {
			return sim.Appended{}, err
		}
		elem = sim.Elem{Size: laid.Size, Pointers: laid.Pointers}
		l.elems[g.Elem] = elem
	}
	return l.result.Target.AppendAt(place, elem, g.Len, g.Cap, g.Add)
}

// explainAppend gives a reason only where the model arrives at the capacity that was seen.
func (l *listener) explainAppend(ctx context.Context, a probe.Append) Append {
	at := l.hooked.Places[a.Site]
	explained := Append{File: at.File, Line: at.Line, From: a.From,
		To: a.To, OldCap: a.Cap, Cap: a.NewCap, Modelled: a.Regrown}
	places := []sim.Place{sim.Place(a.Place)}
	if a.OnStack {
		places = []sim.Place{sim.Stack, sim.Returned}
	}
	for _, place := range places {
		model, err := l.model(ctx, a.Growth, place)
		if err == nil && model.Cap == a.NewCap && (!a.OnStack || model.Bytes == 0) {
			explained.Why = &model
			explained.Affected = l.result.Affected != nil && !a.Regrown && model.Need*model.Elem.Size <= sim.StackBuffer
			break
		}
	}
	return explained
}
