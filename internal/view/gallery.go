package view

import (
	"context"
	"errors"
	"fmt"
	"reflect"
)

// Gallery is the pictures that a program can draw.
type Gallery []*Picture

// Inputs returns every type of request and result that the pictures take.
func (g Gallery) Inputs() (types []reflect.Type) {
	for _, p := range g {
		for _, in := range p.inputs {
			types = append(types, in.typ)
		}
	}
	return types
}

// Answer answers a request or completes a result, which may be given by pointer.
func (g Gallery) Answer(ctx context.Context, env Env, given any) (Answer, error) {
	v := reflect.Indirect(reflect.ValueOf(given))
	if !v.IsValid() {
		return Answer{}, errEmpty
	}
	for _, p := range g {
		for _, in := range p.inputs {
			if in.typ == v.Type() {
				a, err := in.answer(ctx, env, v.Interface())
				if a.Picture = new(*p); err == nil && p.NoiseOf != nil {
					a.Picture.Noise = p.NoiseOf(a.Result)
				}
				return a, err
			}
		}
	}
	return Answer{}, NoPicture(v.Type().String())
}

// ErrNoPicture ends the text of [NoPicture].
var ErrNoPicture = errors.New(
	"is not a result of slicelab's packages, or a slice of structs; to see a slice, use Inspect",
)

// NoPicture is the error for a type that no picture takes.
func NoPicture(typeName string) error {
	return fmt.Errorf("a %s %w", typeName, ErrNoPicture)
}
