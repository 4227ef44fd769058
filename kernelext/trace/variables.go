package trace

import (
	"go/ast"
	"go/token"
	"go/types"
	"math"
	"slices"

	"github.com/slicelab/slicelab/kernelext/trace/internal/probe"
)

// An array longer than this is followed only in place, and not by copying it at each step.
const longestCopied = 512

// variable is one that may hold slices or strings.
type variable struct {
	*types.Var
	id        int
	byAddress bool
	element   bool         // it points at an element of a slice
	mentions  []*ast.Ident // other than its declaration
}

// variables is the ones that a trace follows.
type variables struct {
	*syntax
	all     []*variable
	tracked map[*types.Var]*variable
}

func findVariables(s *syntax) *variables {
	vs := &variables{syntax: s, tracked: map[*types.Var]*variable{}}
	addressed, element := map[*types.Var]bool{}, map[*types.Var]bool{}
	for n := range ast.Preorder(s.file) {
		addressed[s.addressed(n)], element[s.pointsAtElement(n)] = true, true
	}
	for n := range ast.Preorder(s.file) {
		id, _ := n.(*ast.Ident)
		object, _ := s.info.ObjectOf(id).(*types.Var)
		if object == nil || object.IsField() || object.Name() == "_" || object.Parent() == nil || object.Pkg().Path() != "main" {
			continue
		}
		v, byAddress := vs.tracked[object], addressed[object] || object.Kind() == types.PackageVar
		if v == nil && (element[object] || holdsMemory(object.Type(), addressed[object], 0)) && (byAddress || isSmall(object.Type())) {
			v = &variable{Var: object, id: len(vs.all), byAddress: byAddress, element: element[object] && !byAddress}
			vs.all, vs.tracked[object] = append(vs.all, v), v
		}
		if v != nil && id.Pos() != object.Pos() {
			v.mentions = append(v.mentions, id)
		}
	}
	return vs
}

func holdsMemory(t types.Type, inPlace bool, depth int) bool {
	if depth > 4 {
		return false
	}
	switch u := t.Underlying().(type) {
	case *types.Slice:
		return true
	case *types.Basic:
		return u.Info()&types.IsString != 0
	case *types.Array:
		return inPlace || holdsMemory(u.Elem(), false, depth+1)
	case *types.Pointer:
		return holdsMemory(u.Elem(), true, depth+1)
	case *types.Map:
		return holdsMemory(u.Elem(), false, depth+1)
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(u.Fields()), func(f *types.Var) bool { return holdsMemory(f.Type(), inPlace, depth+1) })
	}
	return is[*types.TypeParam](types.Unalias(t))
}

func isSmall(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Array:
		return u.Len() <= longestCopied && isSmall(u.Elem())
	case *types.Struct:
		return !slices.ContainsFunc(slices.Collect(u.Fields()), func(f *types.Var) bool { return !isSmall(f.Type()) })
	}
	return true
}

// lastUse returns the position after which the program is done with v.
func (vs *variables) lastUse(v *variable) int {
	if v.byAddress || v.Kind() == types.ResultVar {
		return math.MaxInt32
	}
	last := v.Pos()
	for _, mention := range v.mentions {
		last = max(last, mention.Pos())
		for n := vs.parents[mention]; n != nil && !within(n, v.Pos()); n = vs.parents[n] {
			if isFunc(n) {
				return math.MaxInt32 // a closure may run at any time
			}
			if isLoop(n) {
				last = max(last, n.End())
			}
		}
	}
	return int(last)
}

// inScope returns the variables that exist at pos, which is within node, and
// those of them that a hook there can name. In a closure it leaves out what the
// closure does not capture, since naming that would capture it.
func (vs *variables) inScope(node ast.Node, pos token.Pos) (exist []int, visible []*variable) {
	fn, innermost := vs.funcAt(node), vs.scopeAt(node)
	for _, v := range vs.all {
		if v.Kind() == types.PackageVar || !encloses(v.Parent(), innermost) {
			continue
		}
		_, declared := v.Parent().LookupParent(v.Name(), pos)
		if declared != v.Var || !within(fn, v.Pos()) && !slices.ContainsFunc(v.mentions, func(id *ast.Ident) bool { return within(fn, id.Pos()) }) {
			continue
		}
		exist = append(exist, v.id)
		if _, named := innermost.LookupParent(v.Name(), pos); named == v.Var {
			visible = append(visible, v)
		}
	}
	return exist, visible
}

func (vs *variables) scopeAt(n ast.Node) *types.Scope {
	for ; ; n = vs.parents[n] {
		switch fn := n.(type) {
		case *ast.FuncDecl:
			return vs.info.Scopes[fn.Type]
		case *ast.FuncLit:
			return vs.info.Scopes[fn.Type]
		}
		if scope := vs.info.Scopes[n]; scope != nil {
			return scope
		}
	}
}

func encloses(outer, inner *types.Scope) bool {
	for inner != nil && inner != outer {
		inner = inner.Parent()
	}
	return inner != nil
}

// usesIn returns the uses in a statement from a position on, without those in its blocks.
func (vs *variables) usesIn(stmt ast.Node, from token.Pos) (uses []probe.Use) {
	ast.Inspect(stmt, func(n ast.Node) bool {
		if id, ok := n.(*ast.Ident); ok && id.Pos() >= from {
			if u, tracked := vs.use(id); tracked {
				uses = append(uses, u)
			}
		}
		return !is[*ast.BlockStmt](n)
	})
	return uses
}
