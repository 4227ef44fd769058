// Package syntax reads and checks a type expression, wherever its names come from.
package syntax

import (
	"fmt"
	"go/types"
	"strings"

	"github.com/slicelab/slicelab/sim"
	"github.com/slicelab/slicelab/sim/layout"
)

// The bounds of an expression: its bytes, and its fields, which multiply as they nest.
const (
	MaxLength  = 16 << 10
	maxMembers = 100_000
)

// LayOut lays out the type that the text stands for. lookup may add to given the types that are known only by
// their shapes. A shape with no name is not known, so its type can only be pointed at.
func LayOut(text string, t sim.Target, lookup Lookup, given map[types.Type]layout.Shape) (layout.Type, error) {
	if len(text) > MaxLength {
		return layout.Type{}, fmt.Errorf("the type expression is %d bytes long: the limit is %d", len(text), MaxLength)
	}
	t, err := t.Canonical()
	if err != nil {
		return layout.Type{}, err
	}
	text = strings.TrimSpace(strings.TrimPrefix(text, "\uFEFF"))
	var shape layout.Shape
	typ, err := scope{types.NewPackage("main", "main"), lookup, paths{}}.check(text, t.Arch)
	if err == nil {
		d := describer{given: given}
		shape = d.shape(typ)
		err = d.err
	}
	if err != nil {
		return layout.Type{}, fmt.Errorf("type %q: %w", text, err)
	}
	shape.Name = strings.Join(strings.Fields(text), " ")
	return shape.On(t)
}

// Importer is a function that imports a package.
type Importer func(path string) (*types.Package, error)

// Import calls f.
func (f Importer) Import(path string) (*types.Package, error) { return f(path) }
