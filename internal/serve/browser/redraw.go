// Package browser draws a picture again when a reader changes its controls. It is
// built to WebAssembly, so that a page needs no kernel and repeats no rule.
package browser

import (
	"context"
	"encoding/json"
	"errors"
	"reflect"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/render/html"
	"github.com/slicelab/slicelab/internal/render/interactive"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/classes"
	"github.com/slicelab/slicelab/internal/view/explain"
	"github.com/slicelab/slicelab/internal/view/form"
	"github.com/slicelab/slicelab/internal/view/growth"
	"github.com/slicelab/slicelab/internal/view/makeslice"
	"github.com/slicelab/slicelab/sim"
	"github.com/slicelab/slicelab/sim/layout"
	"github.com/slicelab/slicelab/sim/typeexpr/portable"
)

// Gallery is the pictures that have controls.
var Gallery = view.Gallery{classes.Picture(), explain.Picture(), growth.Picture(), makeslice.Picture()}

// Change is the state of an output, and the values that a reader has changed, by field.
type Change struct {
	State  form.State        `json:"state"`
	Values map[string]string `json:"values"`
}

// Redrawn is the Redrawn of controls.js: a picture and its call, or an error and
// the field at fault, if it is one alone.
type Redrawn struct {
	HTML  string `json:"html,omitempty"`
	Call  string `json:"call,omitempty"`
	Field string `json:"field,omitempty"`
	Error string `json:"error,omitempty"`
}

// Redraw answers the changed request.
func Redraw(c Change) (r Redrawn) {
	if err := r.fill(c); err != nil {
		r.Error = err.Error()
	}
	return r
}

func (r *Redrawn) fill(c Change) error {
	request, err := restore(c.State)
	if err != nil {
		return err
	}
	f := request.Form(c.State.Host, &c.State.Look)
	for _, field := range f.Fields {
		if text, changed := c.Values[field.Name]; changed {
			if err := field.Set(text); err != nil {
				r.Field = field.Name
				return err
			}
		}
	}
	answer, err := Gallery.Answer(context.Background(), view.Env{Host: c.State.Host, ParseType: r.parser(c.State)}, request)
	if err != nil {
		return err
	}
	d, err := answer.Doc(c.State.Look)
	if err != nil {
		return err
	}
	r.Call = f.Call()
	r.HTML, err = html.Render(d, func(chart *doc.Chart, _ doc.Doc) (doc.Figure, error) {
		option, err := interactive.Option(interactive.Chart(chart))
		return doc.Figure{Alt: chart.Alt, Option: option}, err
	})
	return err
}

func restore(s form.State) (form.Request, error) {
	for _, t := range Gallery.Inputs() {
		if request, ok := reflect.New(t).Interface().(form.Request); ok && t.String() == s.Type {
			return request, json.Unmarshal(s.Request, request)
		}
	}
	return nil, errors.New("this output is of another version of slicelab: run its cell again")
}

// parser lays out types with no go command, and lays a failure at the type's field.
func (r *Redrawn) parser(s form.State) func(context.Context, string, sim.Target) (layout.Type, error) {
	return func(ctx context.Context, expr string, t sim.Target) (layout.Type, error) {
		if elem, known := s.Types[form.TypeKey(expr, t)]; known {
			return layout.Type{Target: t, Elem: elem}, nil
		}
		laid, err := portable.Parse(ctx, expr, t)
		if err != nil {
			r.Field = form.TypeField
		}
		return laid, err
	}
}
