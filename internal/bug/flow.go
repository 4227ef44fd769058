package bug

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// flow follows a value through the variables, fields, parameters and containers
// that the source shows it to go into. A level counts the containers around it.
type flow struct {
	*Pass
	uses []ast.Expr
	seen map[flowKey]bool
}

type flowKey struct {
	e     ast.Expr
	level int
}

const maxLevel = 3

// usesOf returns the expressions that may later hold the value of e, or a slice within it.
// If e is given a value, as a parameter is, they are those that may hold that value.
func (p *Pass) usesOf(e ast.Expr) []ast.Expr {
	f := &flow{Pass: p, seen: map[flowKey]bool{}}
	if p.IsTarget(e) || p.declares(e) {
		f.into(e, 0)
	} else {
		f.from(e, 0)
	}
	return f.uses
}

func (p *Pass) declares(e ast.Expr) bool {
	name, _ := e.(*ast.Ident)
	return syntax.Is[*types.Var](p.Info.Defs[name])
}

// reaches reports whether the value of e has a use that is wanted.
func (p *Pass) reaches(e ast.Expr, wanted func(ast.Expr) bool) bool {
	return slices.ContainsFunc(p.usesOf(e), wanted)
}

// mayBecome reports whether the slice e may be what another expression holds later.
func (p *Pass) mayBecome(e, use ast.Expr) bool { return slices.Contains(p.usesOf(e), p.used(use)) }

func (f *flow) from(e ast.Expr, level int) {
	if e = f.used(e); f.seen[flowKey{e, level}] || level < 0 || level > maxLevel {
		return
	}
	if f.seen[flowKey{e, level}] = true; level == 0 {
		f.uses = append(f.uses, e)
	}
	f.into(f.AssignedTo(e), level)
	if param := f.Receives(e); param != nil {
		f.into(f.Declaration(param), level)
		f.into(f.containerOf(e), level+1)
	}
	switch user := f.Parent(e).(type) {
	case *ast.UnaryExpr:
		if user.Op == token.ARROW {
			level--
		}
		f.from(user, level)
	case *ast.SendStmt:
		f.into(user.Chan, level+1)
	case *ast.StarExpr, *ast.SliceExpr:
		f.from(user.(ast.Expr), level)
	case *ast.IndexExpr, *ast.SelectorExpr:
		if part := user.(ast.Expr); part.Pos() == e.Pos() && (level > 0 || f.holdsSlices(part)) {
			f.from(part, max(level-1, 0))
		}
	case *ast.RangeStmt:
		if part := cmp.Or(user.Value, user.Key); level > 0 || f.holdsSlices(part) {
			f.into(part, max(level-1, 0))
		}
	case *ast.CallExpr:
		f.asArgument(e, user, level)
	case *ast.KeyValueExpr:
		f.inLiteral(user, level)
	case *ast.CompositeLit:
		f.inLiteral(e, level)
	case *ast.ReturnStmt:
		f.returned(slices.Index(user.Results, e), f.FuncOf(user), level)
	}
}

func (f *flow) into(target ast.Expr, level int) {
	switch target := ast.Unparen(target).(type) {
	case nil:
	case *ast.IndexExpr:
		f.into(target.X, level+1)
	case *ast.StarExpr:
		f.into(target.X, level)
	default:
		f.through(f.File.Named(target), target, level)
	}
}

// through follows a variable that is given the value at a node. A local one has it only from there on.
func (f *flow) through(v *types.Var, at ast.Node, level int) {
	for _, mention := range f.Mentions(v) {
		if v.Kind() != types.LocalVar || f.Follows(mention, at, v) {
			f.from(mention, level)
		}
	}
}

func (f *flow) asArgument(e ast.Expr, call *ast.CallExpr, level int) {
	if f.Origin(call) == f.Origin(e) {
		f.from(call, level)
	} else if f.Calls(call, "append") && !call.Ellipsis.IsValid() {
		f.from(call, level+1)
	}
}

func (f *flow) inLiteral(element ast.Expr, level int) {
	if field := f.fieldOf(element); field != nil {
		f.through(field, element, level)
	} else {
		f.from(f.Parent(element).(ast.Expr), level+1)
	}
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

func (f *flow) returned(index int, fn syntax.Func, level int) {
	for _, call := range f.CallsTo(fn) {
		if assign, ok := f.Parent(call).(*ast.AssignStmt); ok && len(assign.Lhs) > max(len(assign.Rhs), index) {
			f.into(assign.Lhs[index], level)
		} else {
			f.from(call, level)
		}
	}
}
