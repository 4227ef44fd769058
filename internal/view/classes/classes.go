// Package classes is the picture of the allocator's size classes.
package classes

import (
	"cmp"
	"context"
	"fmt"

	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/internal/describe"
	"github.com/slicelab/slicelab/sim"
	"github.com/slicelab/slicelab/sim/layout"
)

// Request asks for the size classes. The element is optional.
type Request struct {
	view.Targets
	Element view.Element
}

// Result is the size classes, with the rules that say when a header takes from one.
type Result struct {
	sim.ClassTable
	Rules sim.Rules `json:"rules"`
	view.Omitted
}

// Picture returns the picture.
func Picture() *view.Picture {
	return view.New("classes", describe.EachAnswer(document, gist), view.Request(answer), view.Result(complete))
}

func gist(r Result) describe.Gist {
	return describe.Gist{
		Target:  r.Target,
		Elem:    *cmp.Or(r.Elem, new(sim.Elem)),
		Omitted: r.Omitted,
		Answer:  fmt.Sprint(r.Classes, r.Large),
	}
}

func answer(ctx context.Context, env view.Env, q Request) ([]Result, error) {
	return view.ForEach(ctx, env, q.Targets, q.Element, func(t layout.Type) (Result, error) {
		table, err := t.Target.Classes()
		if q.Element.From != view.NoElement {
			table, err = t.Target.ClassesFor(t.Elem)
		}
		return complete(table), err
	})
}

func complete(c sim.ClassTable) Result { return Result{ClassTable: c, Rules: c.Target.Rules()} }
