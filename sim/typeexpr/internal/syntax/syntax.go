// Package syntax reads a type expression, for either way of evaluating it.
package syntax

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"strings"

	"github.com/slicelab/slicelab/sim"
	"github.com/slicelab/slicelab/sim/layout"
)

// The bounds of an expression: its bytes, and its fields, which multiply as they nest.
const (
	MaxLength  = 16 << 10
	MaxMembers = 100_000
)

// ErrMembers is the error for a type with more than MaxMembers fields.
var ErrMembers = fmt.Errorf("it has more than %d fields", MaxMembers)

// Expr is a parsed expression.
type Expr struct {
	Node  ast.Expr
	Files *token.FileSet
	Text  string // what Node was parsed from
	paths paths
}

// Qualifier returns the package's name, import path or folder that was written for id.
func (e Expr) Qualifier(id *ast.Ident) string { return cmp.Or(e.paths[id.Name], id.Name) }

// LayOut lays out the shape that evaluate makes of the text.
func LayOut(text string, t sim.Target, evaluate func(Expr, sim.Target) (layout.Shape, error)) (layout.Type, error) {
	if len(text) > MaxLength {
		return layout.Type{}, fmt.Errorf("the type expression is %d bytes long: the limit is %d", len(text), MaxLength)
	}
	t, err := t.Canonical()
	if err != nil {
		return layout.Type{}, err
	}
	text = strings.TrimSpace(strings.TrimPrefix(text, "\uFEFF"))
	var shape layout.Shape
	expr, err := parse(text)
	if err == nil {
		shape, err = evaluate(expr, t)
	}
	if err != nil {
		return layout.Type{}, fmt.Errorf("type %q: %w", text, err)
	}
	shape.Name = strings.Join(strings.Fields(text), " ")
	return shape.On(t)
}

func parse(text string) (e Expr, err error) {
	e = Expr{Files: token.NewFileSet(), paths: paths{}}
	e.Text = e.paths.replace(text)
	e.Node, err = parser.ParseExprFrom(e.Files, "", e.Text, parser.SkipObjectResolution)
	if list := (scanner.ErrorList{}); errors.As(err, &list) {
		err = errors.New(list[0].Msg)
	}
	return e, err
}
