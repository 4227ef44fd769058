package sliceindex

import (
	"go/ast"
	"go/token"
	"go/types"
	"strconv"

	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/sim"
)

// Layout returns what the allocator knows of a type. The size is 0 if it
// depends on a type parameter.
func (f *File) Layout(t types.Type, arch string) sim.Elem {
	e := sim.Elem{Name: types.TypeString(t, func(p *types.Package) string {
		if p.Path() == f.Types.Path() {
			return ""
		}
		return p.Name()
	})}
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
	if _, ok := types.Unalias(t).(*types.TypeParam); ok || t == nil {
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
	case *types.Tuple:
		return false, false
	}
	return true, true
}

// GenericElem returns the element of a line's first op that depends on a type parameter, or nil.
func (f *File) GenericElem(line int) types.Type {
	for _, op := range f.Ops(line) {
		if !Concrete(op.Elem) {
			return op.Elem
		}
	}
	return nil
}

// Instantiate returns what a type in a generic function stands for where a line
// calls that function, or t itself if the line does not tell.
func (f *File) Instantiate(t types.Type, line int, function string) types.Type {
	for _, n := range f.nodes[line] {
		if call, ok := n.(*ast.CallExpr); ok && f.calleeName(call) == function {
			return substitute(t, f.typeArguments(call))
		}
	}
	return t
}

func (f *File) typeArguments(call *ast.CallExpr) (args *types.TypeList) {
	if method, _ := ast.Unparen(call.Fun).(*ast.SelectorExpr); f.isMethodValue(method) {
		receiver := f.Info.Uses[method.Sel].(*types.Func).Signature().Recv().Type()
		if p, ok := receiver.(*types.Pointer); ok {
			receiver = p.Elem()
		}
		if named, ok := receiver.(*types.Named); ok {
			return named.TypeArgs()
		}
	}
	ast.Inspect(call.Fun, func(n ast.Node) bool {
		if id, ok := n.(*ast.Ident); ok && args == nil {
			args = f.Info.Instances[id].TypeArgs
		}
		return args == nil
	})
	return args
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
		if len(inner) == 0 {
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
	text := types.TypeString(t, func(p *types.Package) string {
		for _, spec := range f.Syntax.Imports {
			if spec.Name != nil && spec.Path.Value == strconv.Quote(p.Path()) {
				return spec.Name.Name
			}
		}
		if p == f.Types {
			return ""
		}
		return p.Name()
	})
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
