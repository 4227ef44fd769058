package hooks

import (
	"go/ast"
	"go/token"
	"go/types"
	"math"
	"regexp"
	"slices"

	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/kernelext/trace/internal/program"
)

// An array longer than this is followed only in place, and not by copying it at each step.
const longestCopied = 512

// variable is one that may hold slices or strings.
type variable struct {
	*types.Var
	id        int
	byAddress bool
	points    bool         // it may hold pointers to elements of slices
	mentions  []*ast.Ident // other than its declaration
	lastUse   token.Pos
	owner     ast.Node // the function that declares it
}

// variables is the ones that a trace follows.
type variables struct {
	*syntax.File
	program    *program.Program
	plain      *report
	concurrent bool
	all        []*variable
	byFunc     map[ast.Node][]*variable // those that an outermost function mentions
	tracked    map[*types.Var]*variable
	// weighs is set if the program looks at its own memory. A step must then not
	// name a variable that the program is done with, since that keeps it alive.
	weighs bool
}

var weighing = regexp.MustCompile(
	`^(runtime\.(GC|ReadMemStats|SetFinalizer|AddCleanup)|debug\.FreeOSMemory|weak\.Make|metrics\.Read)$`,
)

func findVariables(p *program.Program, plain *report) *variables {
	f := p.Code
	vs := &variables{File: f, program: p, plain: plain, concurrent: p.IsTest() ||
		isConcurrent(f), weighs: f.Uses(weighing),
		tracked: map[*types.Var]*variable{}, byFunc: map[ast.Node][]*variable{}}
	addressed, pointees := vs.addresses()
	for n := range f.Nodes() {
		id, _ := n.(*ast.Ident)
		object, _ := f.Info.ObjectOf(id).(*types.Var)
		if object == nil || object.IsField() || object.Name() == "_" || object.Parent() == nil ||
			!f.IsOwn(object.Pkg()) {
			continue
		}
		v, byAddress, points := vs.tracked[object], addressed[object] ||
			object.Kind() == types.PackageVar, pointsAt(object.Type(), pointees, 0)
		if v == nil && (points || holdsMemory(object.Type(), addressed[object], 0)) &&
			(byAddress || isSmall(object.Type())) {
			v = &variable{Var: object, id: len(vs.all), byAddress: byAddress, points: points}
			v.owner = f.Enclosing(id, func(n ast.Node) bool { return syntax.IsFunc(n) && syntax.Within(n, v.Pos()) })
			vs.all, vs.tracked[object] = append(vs.all, v), v
		}
		if fn := vs.outermost(id); v != nil && !slices.Contains(vs.byFunc[fn], v) {
			vs.byFunc[fn] = append(vs.byFunc[fn], v)
		}
		if v != nil && id.Pos() != object.Pos() {
			v.mentions = append(v.mentions, id)
		}
	}
	for _, v := range vs.all {
		v.lastUse = vs.lastUse(v)
	}
	return vs
}

// PlaceOf returns the user's line of a position.
func (vs *variables) PlaceOf(pos token.Pos) program.Place { return vs.program.PlaceOf(pos) }

func (vs *variables) outermost(n ast.Node) (fn ast.Node) {
	for n = vs.FuncAt(n); n != nil; n = vs.Enclosing(n, syntax.IsFunc) {
		fn = n
	}
	return fn
}

// near returns the variables that can matter at a node.
func (vs *variables) near(n ast.Node) []*variable { return vs.byFunc[vs.outermost(n)] }

// showsAllGlobals is false for a program of several files, whose steps show only the globals that their calls mention.
func (vs *variables) showsAllGlobals() bool { return len(vs.Files) == 1 }

// addresses returns the variables whose address is taken, and the types of the elements whose address is.
func (vs *variables) addresses() (addressed map[*types.Var]bool, pointees []types.Type) {
	addressed = map[*types.Var]bool{}
	for n := range vs.Nodes() {
		addressed[vs.sharedBy(n)] = true
		if e := vs.Addressed(n); e != nil {
			if addressed[vs.StorageOf(e)] = true; syntax.Is[*ast.UnaryExpr](n) && vs.InElement(e) &&
				vs.Info.TypeOf(e) != nil {
				pointees = append(pointees, vs.Info.TypeOf(e))
			}
		}
	}
	return addressed, pointees
}

func pointsAt(t types.Type, pointees []types.Type, depth int) bool {
	if depth > 4 || len(pointees) == 0 {
		return false
	}
	switch u := t.Underlying().(type) {
	case *types.Pointer:
		isPointee := func(p types.Type) bool { return types.Identical(p, u.Elem()) || syntax.Is[*types.TypeParam](p) }
		return slices.ContainsFunc(pointees, isPointee) || pointsAt(u.Elem(), pointees, depth+1)
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(u.Fields()), func(f *types.Var) bool {
			return pointsAt(f.Type(), pointees, depth+1)
		})
	case interface{ Elem() types.Type }:
		return pointsAt(u.Elem(), pointees, depth+1)
	}
	return false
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
		return slices.ContainsFunc(slices.Collect(u.Fields()), func(f *types.Var) bool {
			return holdsMemory(f.Type(), inPlace, depth+1)
		})
	}
	return syntax.Is[*types.TypeParam](types.Unalias(t))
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
func (vs *variables) lastUse(v *variable) token.Pos {
	if v.Kind() == types.ResultVar {
		return math.MaxInt32
	}
	last := v.Pos()
	for _, mention := range v.mentions {
		last = max(last, mention.Pos())
		for n := vs.Parent(mention); n != nil && !syntax.Within(n, v.Pos()); n = vs.Parent(n) {
			if syntax.IsFunc(n) {
				return math.MaxInt32 // a closure may run at any time
			}
			if syntax.IsLoop(n) {
				last = max(last, n.End())
			}
		}
	}
	return last
}

// inScope returns the variables that exist at pos, which is within node, and
// those of them that a hook there can name. In a closure it leaves out what the
// closure does not capture, since naming that would capture it.
func (vs *variables) inScope(node ast.Node, pos, neededFrom token.Pos) (exist []int, visible []*variable) {
	fn, innermost := vs.FuncAt(node), vs.scopeAt(node)
	for _, v := range vs.near(node) {
		if v.Kind() == types.PackageVar && vs.showsAllGlobals() || !encloses(v.Parent(), innermost) ||
			vs.weighs && v.lastUse < neededFrom {
			continue
		}
		_, declared := v.Parent().LookupParent(v.Name(), pos)
		if declared != v.Var || !syntax.Within(fn, v.Pos()) &&
			!slices.ContainsFunc(v.mentions, func(id *ast.Ident) bool { return syntax.Within(fn, id.Pos()) }) {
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
	for ; ; n = vs.Parent(n) {
		switch fn := n.(type) {
		case *ast.FuncDecl:
			return vs.Info.Scopes[fn.Type]
		case *ast.FuncLit:
			return vs.Info.Scopes[fn.Type]
		}
		if scope := vs.Info.Scopes[n]; scope != nil {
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
