// Package browser draws a picture again when a reader changes its controls. It is
// built to WebAssembly, so that a page needs no kernel and repeats no rule.
package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/render/html"
	"github.com/slicelab/slicelab/internal/render/interactive"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/classes"
	"github.com/slicelab/slicelab/internal/view/explain"
	"github.com/slicelab/slicelab/internal/view/form"
	"github.com/slicelab/slicelab/internal/view/growth"
	"github.com/slicelab/slicelab/internal/view/layout"
	"github.com/slicelab/slicelab/internal/view/makeslice"
	"github.com/slicelab/slicelab/internal/view/rows"
	"github.com/slicelab/slicelab/internal/view/sandbox"
	"github.com/slicelab/slicelab/internal/view/strategies"
	"github.com/slicelab/slicelab/internal/view/timings"
	"github.com/slicelab/slicelab/sim"
)

// Gallery is the pictures that have controls.
var Gallery = view.Gallery{
	classes.Picture(),
	explain.Picture(),
	growth.Picture(),
	layout.Picture(),
	makeslice.Picture(),
	rows.Picture(),
	sandbox.Picture(),
	strategies.Picture(),
	timings.Picture(),
}

// Change is the state of an output, and the values that a reader has changed, by field.
type Change struct {
	State  form.State        `json:"state"`
	Values map[string]string `json:"values"`
}

// Redrawn is the Redrawn of controls-model.js: a picture, its call and what a screen
// reader says of it, or an error and the field at fault, if one is.
type Redrawn struct {
	HTML    string       `json:"html,omitempty"`
	Call    string       `json:"call,omitempty"`
	Says    string       `json:"says,omitempty"`
	Remarks []doc.Remark `json:"remarks,omitempty"`
	Field   string       `json:"field,omitempty"`
	Error   string       `json:"error,omitempty"`
}

// cellStart makes a call into a cell that runs as it is pasted, in a new notebook too.
const cellStart = "import \"github.com/slicelab/slicelab/kernelext\"\n%%\n"

// Redraw answers the changed request.
func Redraw(c Change) Redrawn {
	a, err := c.ask()
	if err != nil {
		return Redrawn{Error: err.Error(), Field: cmp.Or(a.field, c.causeOf(err, a.Fields))}
	}
	d, err := a.Doc(*a.look)
	if err != nil {
		return Redrawn{Error: err.Error()}
	}
	r := Redrawn{Says: summary(d), Remarks: d.Remarks}
	if a.Call != nil {
		r.Call = cellStart + a.Call()
	}
	r.HTML, err = html.Render(d, func(chart *doc.Chart, _ doc.Doc) (doc.Figure, error) {
		option, err := interactive.Option(interactive.Chart(chart))
		return doc.Figure{Alt: chart.Alt, Option: option}, err
	})
	if err != nil {
		return Redrawn{Error: err.Error()}
	}
	return r
}

// asked is a change, as far as it could be answered.
type asked struct {
	form.Form
	view.Answer
	look  *view.Look
	field string // whose value could not be read
}

func (c Change) ask() (a asked, err error) {
	request, err := restore(c.State)
	if err != nil {
		return a, err
	}
	a.look = &c.State.Look
	a.Form = request.Form(c.State.Host, a.look)
	known := types{State: c.State}
	if a.Element != nil {
		known.saved = *a.Element
	}
	for _, field := range a.Fields {
		if text, changed := c.Values[field.Name]; changed {
			if err := field.Set(text); err != nil {
				a.field = field.Name
				return a, err
			}
		}
	}
	a.Answer, err = Gallery.Answer(context.Background(), view.Env{Host: c.State.Host, ParseType: known.parse}, request)
	if errors.As(err, new(typeError)) {
		a.field = form.TypeField
	}
	return a, err
}

// causeOf returns the first field without whose change the error would not be as it
// is. That depends on the values alone, so it stays put while the reader edits others.
func (c Change) causeOf(fault error, fields []form.Field) string {
	for _, field := range fields {
		if _, changed := c.Values[field.Name]; changed {
			without := Change{c.State, maps.Clone(c.Values)}
			delete(without.Values, field.Name)
			if _, err := without.ask(); err == nil || err.Error() != fault.Error() {
				return field.Name
			}
		}
	}
	return ""
}

const spokenOutput = 300 // columns

// summary is a document's title, headings, alerts, output and remarks, and its first sentence.
// If a heading starts another answer, the sentence is left out: it is about one answer alone.
func summary(d doc.Doc) string {
	parts, sentence, hasOtherAnswer := []string{d.Title}, "", false
	for _, b := range d.Blocks {
		sentence = cmp.Or(sentence, b.Text)
		hasOtherAnswer = hasOtherAnswer || strings.Contains(b.Heading, string(sim.Simulated))
		if said := b.Heading + b.Alert; said != "" {
			parts = append(parts, strings.TrimSuffix(said, "."))
		}
		if b.Code != "" && strings.HasSuffix(strings.ToLower(parts[len(parts)-1]), "output") {
			parts = append(parts, doc.Cut(strings.Join(strings.Fields(b.Code), " "), spokenOutput))
		}
	}
	for _, r := range d.Remarks {
		if said := fmt.Sprintf("Line %d: %s", r.Line, strings.TrimSuffix(r.Text, ".")); !slices.Contains(parts, said) {
			parts = append(parts, said)
		}
	}
	if !hasOtherAnswer {
		parts = append(parts, sentence)
	}
	return strings.Join(parts, ". ")
}

func restore(s form.State) (form.Request, error) {
	for _, t := range Gallery.Inputs() {
		if request, ok := reflect.New(t).Interface().(form.Request); ok && t.String() == s.Type {
			return request, json.Unmarshal(s.Request, request)
		}
	}
	return nil, errors.New("this output is of another version of slicelab: run its cell again")
}
