// Package view is what every picture has in common. A picture is one package
// below this one: a typed request, the result that answers it, and the document
// that shows that result.
package view

import (
	"context"
	"errors"
	"reflect"
	"slices"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/doc/outputmeta"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/sim"
	"github.com/slicelab/slicelab/sim/layout"
)

// Env is what the program that serves a request supplies.
type Env struct {
	Host sim.Target // of the asker: the default target
	// ParseType lays out a type expression. A browser knows fewer types than the go command.
	ParseType func(ctx context.Context, expr string, t sim.Target) (layout.Type, error)
	// Progress shows how far long work has come. Each line replaces the last.
	Progress func(line string)
}

// Look chooses among the charts of a result.
type Look struct {
	Metric Metric
	Log    bool
	Columns
	// Format is that of the file being written, and empty for a page, which may hold only part of a long result.
	Format string `json:"-"`
}

// Columns chooses the picture of a user's rows: a table without X, and a heat map with Value.
type Columns struct {
	X     string `json:",omitempty"`
	Y     string `json:",omitempty"`
	Value string `json:",omitempty"`
	By    string `json:",omitempty"`
}

// Metric is what a chart plots. A picture that has several names them.
type Metric string

// Picture is one kind of picture, with all that can ask for it.
type Picture struct {
	Name  string
	Noise outputmeta.Noise // what check must know of its results
	// NoiseOf takes the place of Noise where that depends on the result.
	NoiseOf func(result any) outputmeta.Noise
	inputs  []input
}

type input struct {
	typ    reflect.Type
	answer func(context.Context, Env, any) (Answer, error)
}

// Answer is a complete result, which can be shown.
type Answer struct {
	Picture *Picture
	Result  any // what JSON holds: one result, or a list
	Doc     func(Look) (doc.Doc, error)
}

// Draw words the results of one request: one for each target.
type Draw[R any] func([]R, Look) (doc.Doc, error)

// Input is a type from which a picture makes results of type R.
type Input[R any] func(Draw[R]) []input

// New returns the picture that draws what the inputs give.
func New[R any](name string, draw Draw[R], inputs ...Input[R]) *Picture {
	p := &Picture{Name: name}
	for _, in := range inputs {
		p.inputs = append(p.inputs, in(draw)...)
	}
	return p
}

// Each draws results one after another, under the title of the first.
func Each[R any](document func(R) doc.Doc) Draw[R] {
	return func(results []R, _ Look) (doc.Doc, error) {
		all := document(results[0])
		for _, result := range results[1:] {
			next := document(result)
			heading := next.Title + " (" + next.Label + ")"
			if next.Title == all.Title {
				heading = next.Label
			}
			all.Add(doc.Block{Heading: heading})
			all.Add(next.Blocks...)
			all.Data = append(all.Data, next.Data[min(1, len(next.Data)):]...)
		}
		return all, nil
	}
}

// Request takes a typed request. In JSON, its answer is a list if it has several results.
func Request[Q, R any](answer func(context.Context, Env, Q) ([]R, error)) Input[R] {
	return func(draw Draw[R]) []input { return []input{inputOf(answer, draw, false)} }
}

// ListRequest is [Request] for an answer that is always a list.
func ListRequest[Q, R any](answer func(context.Context, Env, Q) ([]R, error)) Input[R] {
	return func(draw Draw[R]) []input { return []input{inputOf(answer, draw, true)} }
}

// Result takes a result of a quiet package, or a slice of them, and completes
// each with the facts that the picture adds.
func Result[T, R any](complete func(T) R) Input[R] {
	return Results(func(given []T) []R { return xslices.Map(given, complete) })
}

// AsIs is [Result] for a result that is complete already.
func AsIs[R any]() Input[R] { return Results(func(given []R) []R { return given }) }

var errEmpty = errors.New("the result is empty: check the error that came with it")

// Results is [Result] where the facts depend on the whole slice.
func Results[T, R any](complete func([]T) []R) Input[R] {
	many := func(_ context.Context, _ Env, given []T) ([]R, error) {
		if len(given) == 0 || slices.ContainsFunc(given, func(v T) bool { return reflect.ValueOf(v).IsZero() }) {
			return nil, errEmpty
		}
		return complete(given), nil
	}
	one := func(ctx context.Context, env Env, given T) ([]R, error) { return many(ctx, env, []T{given}) }
	return func(draw Draw[R]) []input { return []input{inputOf(one, draw, false), inputOf(many, draw, true)} }
}

func inputOf[Q, R any](answer func(context.Context, Env, Q) ([]R, error), draw Draw[R], list bool) input {
	return input{reflect.TypeFor[Q](), func(ctx context.Context, env Env, given any) (Answer, error) {
		results, err := answer(ctx, env, given.(Q))
		if err != nil {
			return Answer{}, err
		}
		a := Answer{Result: results, Doc: func(look Look) (doc.Doc, error) { return draw(results, look) }}
		if len(results) == 1 && !list {
			a.Result = results[0]
		}
		return a, nil
	}}
}
