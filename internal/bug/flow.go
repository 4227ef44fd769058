package bug

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// flow follows a slice through the variables, fields, parameters and containers
// that the source shows it to go into. A level counts the containers around it.
type flow struct {
	*Pass
	wanted func(ast.Expr) bool
	seen   map[flowKey]bool
}

type flowKey struct {
	e     ast.Expr
	level int
}

const maxLevel = 3

// reaches reports whether the slice e, or a later name for its array, has a use that is wanted.
func (p *Pass) reaches(e ast.Expr, wanted func(ast.Expr) bool) bool {
	return (&flow{p, wanted, map[flowKey]bool{}}).from(e, 0)
}

// mayBecome reports whether the slice e may be what another expression holds later.
func (p *Pass) mayBecome(e, use ast.Expr) bool {
	return p.reaches(e, func(later ast.Expr) bool { return later == use })
}

// holdsWritten reports whether a row of the table e is written.
func (p *Pass) holdsWritten(e ast.Expr) bool {
	return (&flow{p, p.writes, map[flowKey]bool{}}).from(e, 1)
}

func (f *flow) from(e ast.Expr, level int) bool {
	if f.seen[flowKey{e, level}] || level < 0 || level > maxLevel {
		return false
	}
	f.seen[flowKey{e, level}] = true
	if level == 0 && f.wanted(e) || f.into(f.AssignedTo(e), level) || f.through(f.Receives(e), level) {
		return true
	}
	switch user := f.Parent(e).(type) {
	case *ast.UnaryExpr:
		return user.Op == token.ARROW && f.from(user, level-1) || user.Op == token.AND && f.from(user, level)
	case *ast.SendStmt:
		return user.Value == e && f.into(user.Chan, level+1)
	case *ast.ParenExpr, *ast.StarExpr, *ast.SliceExpr:
		return f.from(user.(ast.Expr), level)
	case *ast.IndexExpr:
		return user.X == e && f.from(user, level-1)
	case *ast.RangeStmt:
		return user.X == e && level > 0 && f.into(cmp.Or(user.Value, user.Key), level-1)
	case *ast.CallExpr:
		return f.asArgument(e, user, level)
	case *ast.KeyValueExpr:
		return user.Value == e && f.inLiteral(user, level)
	case *ast.CompositeLit:
		return f.inLiteral(e, level)
	case *ast.ReturnStmt:
		return f.returned(slices.Index(user.Results, e), f.FuncOf(user), level)
	}
	return false
}

func (f *flow) into(target ast.Expr, level int) bool {
	switch target := ast.Unparen(target).(type) {
	case nil:
		return false
	case *ast.IndexExpr:
		return f.into(target.X, level+1)
	case *ast.StarExpr:
		return f.into(target.X, level)
	}
	return f.through(f.Named(target), level)
}

func (f *flow) through(v *types.Var, level int) bool {
	return v != nil && slices.ContainsFunc(f.Mentions(v), func(e ast.Expr) bool { return f.from(e, level) })
}

func (f *flow) asArgument(e ast.Expr, call *ast.CallExpr, level int) bool {
	if f.Origin(call) == f.Origin(e) {
		return f.from(call, level)
	}
	if call.Ellipsis.IsValid() {
		return level > 0 && f.Calls(call, "append") && f.from(call, level)
	}
	return f.Calls(call, "append") && f.from(call, level+1)
}

func (f *flow) inLiteral(element ast.Expr, level int) bool {
	literal := f.Parent(element).(*ast.CompositeLit)
	if field := f.fieldOf(element); field != nil {
		return f.through(field, level)
	}
	return f.from(literal, level+1)
}

// fieldOf returns the field that an element of a literal sets, or nil.
func (p *Pass) fieldOf(element ast.Expr) *types.Var {
	literal := p.Parent(element).(*ast.CompositeLit)
	t := p.Underlying(literal)
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem().Underlying()
	}
	fields, isStruct := t.(*types.Struct)
	if !isStruct {
		return nil
	}
	if pair, ok := element.(*ast.KeyValueExpr); ok {
		return p.Named(pair.Key)
	}
	return fields.Field(slices.Index(literal.Elts, element)).Origin()
}

func (f *flow) returned(index int, fn syntax.Func, level int) bool {
	return slices.ContainsFunc(f.CallsTo(fn), func(call *ast.CallExpr) bool {
		if assign, ok := f.Parent(call).(*ast.AssignStmt); ok && len(assign.Rhs) == 1 && index < len(assign.Lhs) {
			return f.into(assign.Lhs[index], level)
		}
		return f.from(call, level)
	})
}

// fills reports whether a use of a slice gives its elements new values.
func (p *Pass) fills(e ast.Expr) bool {
	switch user := p.Parent(e).(type) {
	case *ast.IndexExpr:
		element := ast.Expr(user)
		for p.isPartOf(element) {
			element = p.Parent(element).(ast.Expr)
		}
		return user.X == e && (p.IsWritten(element) || p.Addressed(p.Parent(element)) == element)
	case *ast.CallExpr:
		return p.Calls(user, "copy", "clear") && user.Args[0] == e || p.Does(user, syntax.Fills)
	}
	return false
}

// isPartOf reports whether a field or an element is taken from e's own memory.
func (p *Pass) isPartOf(e ast.Expr) bool {
	switch user := p.Parent(e).(type) {
	case *ast.SelectorExpr:
		sel := p.Info.Selections[user]
		return sel != nil && sel.Kind() == types.FieldVal && !sel.Indirect()
	case *ast.IndexExpr:
		return user.X == e && syntax.Is[*types.Array](p.Underlying(e))
	}
	return false
}

// sortOf returns the call that reorders the slice e and returns nothing, or nil.
func (p *Pass) sortOf(e ast.Expr) *ast.CallExpr {
	call, ok := p.Parent(e).(*ast.CallExpr)
	switch {
	case !ok || len(call.Args) == 0 || call.Args[0] != e:
		return nil
	case p.Calls(call, syntax.Conversion, "sort.Reverse"), p.Calls(call, "len") && p.Calls(p.Parent(call), "rand.Shuffle"):
		return p.sortOf(call)
	}
	if fn, own := p.Called(call); p.Does(call, syntax.Reorders) || own && fn.Signature.Results() == nil && p.permutes(p.Receives(e)) {
		return call
	}
	return nil
}

// permutes reports whether the elements of a parameter are sorted by a library, or moved to one another's places.
func (p *Pass) permutes(param *types.Var) bool {
	moves := func(e ast.Expr) bool {
		element, indexed := p.Parent(e).(*ast.IndexExpr)
		if !indexed {
			return p.Enclosing(e, func(n ast.Node) bool { return p.Does(n, syntax.Reorders) }) != nil
		}
		from, ok := p.ValueOf(element).(*ast.IndexExpr)
		return ok && p.Same(from.X, e)
	}
	return slices.ContainsFunc(p.Mentions(param), func(e ast.Expr) bool { return p.reaches(e, moves) })
}

// writes reports whether a use of a slice changes its elements.
func (p *Pass) writes(e ast.Expr) bool { return p.fills(e) || p.sortOf(e) != nil }

func (p *Pass) indexes(e ast.Expr) bool {
	element, ok := p.Parent(e).(*ast.IndexExpr)
	return ok && element.X == e && !p.Prints(p.Parent(element))
}

// isStored reports whether e goes into an element, a field, a global, a channel or another goroutine.
func (p *Pass) isStored(e ast.Expr) bool {
	if target := p.AssignedTo(e); target != nil {
		v := p.Named(target)
		return !syntax.IsBlank(target) && (v == nil || v.IsField() || v.Kind() == types.PackageVar) && !p.Same(target, p.Origin(e))
	}
	switch user := p.Parent(e).(type) {
	case *ast.CompositeLit:
		return true
	case *ast.KeyValueExpr:
		return user.Value == e
	case *ast.SendStmt:
		return user.Value == e
	case *ast.CallExpr:
		handsOver := syntax.Is[*ast.GoStmt](p.Parent(user)) || p.isYield(user) || p.Calls(user, "sync.Store", "atomic.Store", "list.PushBack", "list.PushFront")
		return user.Fun != e && (handsOver || p.containerOf(e) != nil)
	}
	return false
}

// containerOf returns the slice or map of which e becomes an element, or nil.
func (p *Pass) containerOf(e ast.Expr) ast.Expr {
	if element, ok := p.AssignedTo(e).(*ast.IndexExpr); ok {
		return element.X
	}
	if call, ok := p.Parent(e).(*ast.CallExpr); ok && p.Calls(call, "append") && !call.Ellipsis.IsValid() && slices.Index(call.Args, e) > 0 {
		return call.Args[0]
	}
	return nil
}

// isYield reports whether a call is to the kind of parameter that an iterator hands its values to.
func (p *Pass) isYield(call *ast.CallExpr) bool {
	fn := p.FuncOf(call)
	return syntax.IsParam(p.Named(call.Fun)) && types.Identical(p.Info.TypeOf(call), types.Typ[types.Bool]) && fn.Signature != nil && fn.Signature.Results() == nil
}
