package sliceindex

import (
	"go/ast"
	"go/token"
	"go/types"
	"strconv"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/kernelext/profile/report"
	"github.com/slicelab/slicelab/sim"
)

// Layout returns what the allocator knows of a type. The size is 0 if it
// depends on a type parameter.
func (f *File) Layout(t types.Type, arch string) sim.Elem {
	e := sim.Elem{Name: types.TypeString(t, f.qualifier)}
	if pointers, known := inspect(t); known {
		e.Size = types.SizesFor("gc", arch).Sizeof(t)
		e.Pointers = pointers && e.Size > 0
	}
	return e
}

// Concrete reports whether a type's layout is known without its type arguments.
func Concrete(t types.Type) bool {
	_, known := inspect(t)
	return known
}

func inspect(t types.Type) (pointers, known bool) {
	if t == nil || syntax.Is[*types.TypeParam](types.Unalias(t)) {
		return false, false
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		pointers = u.Kind() == types.String || u.Kind() == types.UnsafePointer
		return pointers, u.Kind() != types.Invalid && u.Info()&types.IsUntyped == 0
	case *types.Array:
		pointers, known = inspect(u.Elem())
		return pointers && u.Len() > 0, known
	case *types.Struct:
		known = true
		for field := range u.Fields() {
			p, k := inspect(field.Type())
			pointers, known = pointers || p, known && k
		}
		return pointers, known
	}
	return true, true
}

// GenericElem returns the element of a line's first op that depends on a type parameter, or nil.
func (l *Line) GenericElem() types.Type {
	for _, op := range l.Ops() {
		if !Concrete(op.Elem) {
			return op.Elem
		}
	}
	return nil
}

// Instantiate returns what a type in a generic function stands for where a line
// calls that function, or t itself if the line does not tell.
func (l *Line) Instantiate(t types.Type, function string) types.Type {
	for _, op := range l.Ops() {
		if op.Via == report.Call && op.Callee() == function {
			return substitute(t, l.typeArguments(op.Call()))
		}
	}
	return t
}

func (f *File) typeArguments(call *ast.CallExpr) *types.TypeList {
	if _, receiver := f.receiver(call); namedOf(receiver) != nil {
		return namedOf(receiver).TypeArgs()
	}
	for n := range ast.Preorder(call.Fun) {
		id, _ := n.(*ast.Ident)
		if instance, ok := f.Info.Instances[id]; ok {
			return instance.TypeArgs
		}
	}
	return nil
}

func substitute(t types.Type, args *types.TypeList) types.Type {
	switch t := types.Unalias(t).(type) {
	case *types.TypeParam:
		if t.Index() < args.Len() {
			return args.At(t.Index())
		}
	case *types.Named:
		var inner []types.Type
		for arg := range t.TypeArgs().Types() {
			inner = append(inner, substitute(arg, args))
		}
		if inner == nil {
			return t
		}
		if instance, err := types.Instantiate(nil, t.Origin(), inner, false); err == nil {
			return instance
		}
	}
	return t
}

// Spell returns how the file can write a type at a position, or "" if it cannot.
func (f *File) Spell(t types.Type, pos token.Pos) string {
	text := types.TypeString(t, f.qualifier)
	got, err := types.Eval(f.Fset, f.Types, pos, text)
	if err != nil || !got.IsType() || !types.Identical(got.Type, t) {
		return ""
	}
	return text
}

// elemOf returns the element of a slice type or of an S ~[]E, or nil.
func elemOf(t types.Type) types.Type {
	if s := syntax.SliceOf(t); s != nil {
		return s.Elem()
	}
	return nil
}

// qualifier returns the name that the file has for a package.
func (f *File) qualifier(p *types.Package) string {
	for _, spec := range f.Syntax.Imports {
		if spec.Name != nil && spec.Path.Value == strconv.Quote(p.Path()) {
			return strings.TrimPrefix(spec.Name.Name, ".")
		}
	}
	if p.Path() == f.Types.Path() {
		return ""
	}
	return p.Name()
}

// namedOf returns the T of a named type T or *T, or nil.
func namedOf(t types.Type) *types.Named {
	if p, ok := types.Unalias(t).(*types.Pointer); ok {
		t = p.Elem()
	}
	named, _ := types.Unalias(t).(*types.Named)
	return named
}
