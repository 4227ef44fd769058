// Package form lets a reader change a request in a browser. A request that has
// controls lists its fields, and says which call would draw it.
package form

import (
	"context"
	"encoding/json"
	"reflect"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/sim"
	"github.com/slicelab/slicelab/sim/layout"
)

// Request is a pointer to a request that has controls.
type Request interface {
	// Form returns fields that change the request and the look in place.
	Form(host sim.Target, look *view.Look) Form
}

// Form is the controls of one request.
type Form struct {
	Fields  []Field       // with none, this request has no controls after all
	Element *view.Element // that a field sets, if one does
	Call    func() string // with the values that are set now; nil where a field shows all of it
}

// Field is one control.
type Field struct {
	doc.Field
	Set func(text string) error
}

// State is all that a browser needs to answer a request again.
type State struct {
	Type    string          `json:"type"`
	Request json.RawMessage `json:"request"`
	Host    sim.Target      `json:"host"`
	Look    view.Look       `json:"look"`
	// Types holds, by [TypeKey], what the go command laid out, which a browser may not know.
	Types map[string]Laid `json:"types,omitempty"`
}

// Laid is a type on one architecture. Outputs that older versions saved have no Align and no Fields.
type Laid struct {
	sim.Elem
	Align  int64          `json:"align,omitempty"`
	Fields []layout.Field `json:"fields,omitempty"`
}

// TypeKey names a type expression on a target.
func TypeKey(expr string, t sim.Target) string { return t.Arch + " " + expr }

// Answer is [view.Gallery.Answer], with controls in the document if the request has any.
func Answer(ctx context.Context, g view.Gallery, env view.Env, given any) (view.Answer, error) {
	state, parse := State{Host: env.Host, Types: map[string]Laid{}}, env.ParseType
	env.ParseType = func(ctx context.Context, expr string, t sim.Target) (layout.Type, error) {
		laid, err := parse(ctx, expr, t)
		state.Types[TypeKey(expr, t)] = Laid{laid.Elem, laid.Align, laid.Fields}
		return laid, err
	}
	answer, err := g.Answer(ctx, env, given)
	if err != nil {
		return answer, err
	}
	if result, isOwnRequest := answer.Result.(Request); isOwnRequest {
		given = result // measurements cannot be made again, but can be drawn again
	}
	value := reflect.Indirect(reflect.ValueOf(given))
	copied := reflect.New(value.Type())
	request, hasControls := copied.Interface().(Request)
	if !hasControls {
		return answer, nil
	}
	copied.Elem().Set(value)
	state.Type = value.Type().String()
	document := answer.Doc
	answer.Doc = func(look view.Look) (doc.Doc, error) {
		d, err := document(look)
		if err == nil {
			d.Controls, err = controls(request, state, look, d.Remarks)
		}
		return d, err
	}
	return answer, nil
}

func controls(request Request, state State, look view.Look, remarks []doc.Remark) (c *doc.Controls, err error) {
	fields := xslices.Map(request.Form(state.Host, &look).Fields, func(f Field) doc.Field { return f.Field })
	if len(fields) == 0 {
		return nil, nil
	}
	state.Look = look
	state.Request, err = json.Marshal(request)
	return &doc.Controls{Fields: fields, State: state, Remarks: remarks}, err
}
