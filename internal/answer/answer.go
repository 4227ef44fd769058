// Package answer works out the result of a query. The helpers and the command
// both come through here.
package answer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/slicelab/slicelab/internal/query"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/kernelext/measure"
	"github.com/slicelab/slicelab/kernelext/trace"
	"github.com/slicelab/slicelab/sim"
	"github.com/slicelab/slicelab/sim/layout"
)

// To returns the result that q asks for. Where q names several targets, it is a
// list of results; a growth always is.
func To(ctx context.Context, q query.Query) (any, error) {
	if q.Op == query.Show {
		return view.Unpack(q.Result)
	}
	targets, err := Targets(q)
	if err != nil {
		return nil, err
	}
	types := &typer{ctx: ctx, q: q}
	switch q.Op {
	case query.Growth:
		return growth(types, targets)
	case query.Explain:
		return oneOrMany(forEach(types, targets, func(t layout.Type) (sim.Appended, error) { return explain(q, t) }))
	case query.Make:
		return oneOrMany(forEach(types, targets, func(t layout.Type) (sim.Made, error) {
			made, err := t.Target.Make(t.Elem, q.Len, q.Cap)
			if made.Panic != "" {
				return made, nil // the panic is what there is to see
			}
			return made, err
		}))
	case query.Classes:
		return oneOrMany(forEach(types, targets, func(t layout.Type) (sim.ClassTable, error) {
			if q.Elem.From == query.NoElem {
				return t.Target.Classes()
			}
			return t.Target.ClassesFor(t.Elem)
		}))
	case query.Layout:
		return oneOrMany(forEach(types, targets, func(t layout.Type) (layout.Type, error) { return t, nil }))
	case query.Strategies:
		return oneOrMany(forEach(types, targets, func(t layout.Type) (sim.Comparison, error) {
			return t.Target.Compare(t.Elem, q.Lengths, sim.Tactics{Guess: q.Guess, Batch: q.Batch})
		}))
	case query.Waste:
		return oneOrMany(forEach(types, targets, func(t layout.Type) (sim.WasteMap, error) { return waste(q, t.Target) }))
	case query.Convert:
		return conversions(q.Text, targets)
	case query.Trace:
		if len(targets) > 1 {
			return nil, errors.New("a trace takes one release and one architecture")
		}
		return trace.Run(ctx, q.Text, replayOptions(q, targets[0]))
	case query.Compiled:
		return trace.Compile(ctx, q.Text)
	}
	return nil, fmt.Errorf("unknown question %d: run slicelab install", q.Op)
}

// replayOptions leaves what was not asked for to the toolchain that will run the trace.
func replayOptions(q query.Query, t sim.Target) (o trace.Options) {
	if q.Go != nil {
		o.Go = t.Go
	}
	if q.Arch != nil {
		o.Arch = t.Arch
	}
	return o
}

// workload gives a slice that starts from a string the length of that string.
func workload(q query.Query, e sim.Elem) (sim.Elem, sim.Workload, error) {
	w := q.Workload
	switch {
	case w.Conversion == "":
	case w.Len != 0 || w.Cap != 0:
		return e, w, errors.New("the string decides the starting len and cap: leave both 0")
	case e.Name == "byte" || e.Name == "uint8":
		w.Len = int64(len(q.Text))
	case e.Name == "rune" || e.Name == "int32": // reflect cannot tell them apart
		e.Name, w.Len = "rune", int64(utf8.RuneCountInString(q.Text))
	default:
		return e, w, errors.New("to start from a string, the element type must be byte or rune")
	}
	return e, w, nil
}

func explain(q query.Query, t layout.Type) (sim.Appended, error) {
	e, w, err := workload(q, t.Elem)
	if err != nil {
		return sim.Appended{}, err
	}
	return t.Target.AppendTo(e, w, q.Add)
}

func growth(types *typer, targets []sim.Target) ([]sim.Growth, error) {
	q := types.q
	all, err := forEach(types, targets, func(t layout.Type) (sim.Growth, error) {
		e, w, err := workload(q, t.Elem)
		if err != nil {
			return sim.Growth{}, err
		}
		return t.Target.Growth(e, w)
	})
	switch {
	case err != nil || !q.Measure:
		return all, err
	case q.Measured != nil:
		return append(all, *q.Measured), nil
	}
	here, err := types.on(sim.Host())
	if err != nil {
		return nil, err
	}
	measured, err := measure.Growth(here.Elem, q.Workload, measure.AppendLike(here.Elem))
	return append(all, measured), err
}

func waste(q query.Query, t sim.Target) (sim.WasteMap, error) {
	if q.Sizes == nil {
		q.Sizes = []int64{1, 2, 4, 8, 12, 16, 24, 32, 40, 48, 64, 96, 128, 200, 256, 520}
		if q.Pointers {
			q.Sizes = slices.DeleteFunc(q.Sizes, func(size int64) bool { return size%t.WordSize() != 0 })
		}
	}
	if q.Lengths == nil {
		for n := int64(1); n < 20_000; n += n/3 + 1 {
			q.Lengths = append(q.Lengths, n)
		}
	}
	return t.Waste(q.Sizes, q.Lengths, q.Pointers)
}

func conversions(text string, targets []sim.Target) (all []sim.Converted, err error) {
	for _, convert := range []func(sim.Target, string, sim.Use) (sim.Converted, error){sim.Target.Bytes, sim.Target.Runes} {
		for _, use := range []sim.Use{sim.Escapes, sim.Written, sim.ReadOnly, sim.Literal} {
			for _, t := range targets {
				c, failed := convert(t, text, use)
				all, err = append(all, c), cmp.Or(err, failed)
			}
		}
	}
	return all, err
}

func forEach[R any](types *typer, targets []sim.Target, ask func(layout.Type) (R, error)) (results []R, err error) {
	for _, target := range targets {
		laid, err := types.on(target)
		if err != nil {
			return nil, err
		}
		result, err := ask(laid)
		if err != nil {
			return nil, err
		}
		results = append(results, result)
	}
	return results, nil
}

func oneOrMany[R any](results []R, err error) (any, error) {
	if len(results) == 1 {
		return results[0], err
	}
	return results, err
}
