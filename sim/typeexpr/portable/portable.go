// Package portable lays out a type expression with no go command, as in a browser.
// It takes any expression, but knows few named types.
package portable

import (
	"cmp"
	"context"
	"fmt"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/sim"
	"github.com/slicelab/slicelab/sim/layout"
	"github.com/slicelab/slicelab/sim/typeexpr/internal/syntax"
)

// Parse is typeexpr.Parse for a place with no go command. Of the named types,
// it knows the predeclared ones and those that [Known] lists.
func Parse(_ context.Context, expr string, t sim.Target) (layout.Type, error) {
	return ParseAmong(nil, expr, t)
}

var (
	namePattern = regexp.MustCompile(`[\pL\pN_./]+`)
	generic     = regexp.MustCompile(`^[\pL\pN_.]+\[.*\]$`)
	// asOneName turns Pair[K,V] into an identifier, with letters that look like the punctuation.
	asOneName = strings.NewReplacer("[", "ᐸ", "]", "ᐳ", ",", "ˏ", ".", "ᐧ", "*", "ᕯ", " ", "")
)

// ParseAmong is [Parse] that also knows some types by how they are written. A name
// that is only a part of those, as T is of *T, is known where its layout plays no part.
func ParseAmong(known map[string]layout.Shape, expr string, t sim.Target) (layout.Type, error) {
	text, shapes := expr, map[string]layout.Shape{}
	for written, shape := range known {
		if generic.MatchString(written) && !strings.HasPrefix(written, "map[") {
			spaced := regexp.MustCompile(strings.ReplaceAll(regexp.QuoteMeta(written), ",", `,\s*`))
			written = asOneName.Replace(written)
			text = spaced.ReplaceAllString(text, written)
		}
		shape.Name = cmp.Or(shape.Name, written)
		shapes[written] = shape
	}
	given, library := map[types.Type]layout.Shape{}, outlined{}
	laid, err := syntax.LayOut(text, t, func(qualifier, name string) (types.Object, error) {
		if pkg, _ := library.load(qualifier); pkg != nil && token.IsExported(name) && pkg.Scope().Lookup(name) != nil {
			return pkg.Scope().Lookup(name), nil
		}
		full := strings.TrimPrefix(qualifier+"."+name, ".")
		for written := range shapes {
			if slices.Contains(namePattern.FindAllString(written, -1), full) {
				named := standIn(name, shapes[full], t)
				given[named] = shapes[full]
				return named.Obj(), nil
			}
		}
		if qualifier == "" {
			return nil, nil
		}
		return nil, fmt.Errorf("%s is not among the common standard types known here: "+
			"write out its fields, or use the slicelab command", full)
	}, given)
	laid.Name = strings.Join(strings.Fields(strings.TrimPrefix(expr, "\uFEFF")), " ")
	return laid, err
}

// standIn has a shape's size and alignment, for unsafe.Sizeof.
func standIn(name string, shape layout.Shape, t sim.Target) *types.Named {
	laid, _ := shape.On(t) // if it is too large, so is any type that holds it
	unit := cmp.Or(map[int64]types.BasicKind{2: types.Int16, 4: types.Int32, 8: types.Int64}[laid.Align], types.Int8)
	array := types.NewArray(types.Typ[unit], laid.Size/max(laid.Align, 1))
	return types.NewNamed(types.NewTypeName(token.NoPos, types.NewPackage("main", "main"), name, nil), array, nil)
}
