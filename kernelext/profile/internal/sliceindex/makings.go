package sliceindex

import (
	"cmp"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// Making is an expression that may allocate a slice or a string at its full size, or a call that may.
type Making struct {
	File *File
	Via  report.Via
	Expr ast.Expr // for s += t it is s; nil if the source does not show it
	Elem types.Type
	// Count is the number of elements, or -1 if that is no constant.
	Count int64
	line  int
}

var byteType = types.Universe.Lookup("byte").Type()

// Makings returns those that the compiler may place on a line, the innermost first.
func (f *File) Makings(line int) []*Making {
	all, known := f.makings[line]
	if known {
		return all
	}
	for _, n := range f.on(line) {
		for _, m := range f.makingsOf(n) {
			m.File, m.line = f, line
			if !slices.ContainsFunc(all, func(other *Making) bool { return other.Expr == m.Expr && other.Via == m.Via }) {
				all = append(all, m)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b *Making) int { return cmp.Compare(a.Expr.End(), b.Expr.End()) })
	f.makings[line] = all
	return all
}

func (f *File) makingsOf(n ast.Node) (all []*Making) {
	add := func(via report.Via, e ast.Expr, elem types.Type, count int64) {
		all = append(all, &Making{Via: via, Expr: e, Elem: cmp.Or(elem, byteType), Count: count})
	}
	e, _ := n.(ast.Expr)
	if sum := f.concatenation(e); sum != nil {
		add(report.Concat, sum, nil, -1)
	}
	switch n := n.(type) {
	case *ast.CompositeLit:
		if f.IsSlice(n) {
			add(report.Literal, n, elemOf(f.Info.TypeOf(n)), int64(len(n.Elts)))
		}
	case *ast.AssignStmt:
		if n.Tok == token.ADD_ASSIGN && f.IsString(n.Lhs[0]) {
			add(report.Concat, n.Lhs[0], nil, -1)
		}
	case *ast.Ident:
		if syntax.Is[*ast.ReturnStmt](f.Parent(n)) && f.IsSlice(n) && len(f.index.variable(f, n).Writes) > 0 {
			add(report.Moved, n, elemOf(f.Info.TypeOf(n)), -1)
		}
	case *ast.CallExpr:
		f.callMakings(n, add)
	}
	return all
}

// concatenation returns the whole sum of strings that e is an operand of, unless += takes that in.
func (f *File) concatenation(e ast.Expr) (whole ast.Expr) {
	for sum, ok := f.Parent(e).(*ast.BinaryExpr); ok && sum.Op == token.ADD && f.IsString(sum); sum, ok = f.Parent(sum).(*ast.BinaryExpr) {
		whole = sum
	}
	if assign, ok := f.Parent(whole).(*ast.AssignStmt); ok && assign.Tok == token.ADD_ASSIGN {
		return nil
	}
	return whole
}

func (f *File) callMakings(call *ast.CallExpr, add func(report.Via, ast.Expr, types.Type, int64)) {
	elem := elemOf(f.Info.TypeOf(call))
	signature, _ := f.Underlying(call.Fun).(*types.Signature)
	switch {
	case f.Calls(call, syntax.Conversion):
		from := f.Info.TypeOf(call.Args[0])
		if f.IsString(call) && !isString(from) || elem != nil && isString(from) {
			add(report.Conversion, call, elem, f.convertedLength(call, elem))
		}
	case f.Calls(call, "make") && elem != nil && !f.isSpreadInPlace(call):
		n, known := f.Constant(call.Args[len(call.Args)-1])
		if !known {
			n = -1
		}
		add(report.Make, call, elem, n)
	case signature != nil && !f.Info.Types[call.Fun].IsBuiltin():
		if listed := len(call.Args) - signature.Params().Len() + 1; signature.Variadic() && !call.Ellipsis.IsValid() && listed > 0 {
			add(report.Literal, call, elemOf(signature.Params().At(signature.Params().Len()-1).Type()), int64(listed))
		}
		add(report.Call, call, nil, -1)
	}
}

func (f *File) convertedLength(call *ast.CallExpr, elem types.Type) int64 {
	if v := f.Info.Types[call.Args[0]].Value; v != nil && elem != nil && types.Identical(elem, byteType) {
		return int64(len(constant.StringVal(v)))
	}
	return -1
}

// Unwritten returns a making that the runtime has seen on a line, and the source does not show.
func (f *File) Unwritten(line int, via report.Via) *Making {
	key := -line // apart from those that are written
	i := slices.IndexFunc(f.makings[key], func(m *Making) bool { return m.Via == via })
	if i < 0 {
		i, f.makings[key] = len(f.makings[key]), append(f.makings[key], &Making{File: f, Via: via, Elem: byteType, Count: -1, line: line})
	}
	return f.makings[key][i]
}

// GenericElem returns the element of a line's first making that depends on a type parameter, or nil.
func (f *File) GenericElem(line int) types.Type {
	for _, m := range f.Makings(line) {
		if !Concrete(m.Elem) {
			return m.Elem
		}
	}
	return nil
}

// Callee returns the name of what a making of [report.Call] calls.
func (m *Making) Callee() string { return m.File.calleeName(m.Expr.(*ast.CallExpr)) }

// Target returns the variable or field that gets the result, or nil.
func (m *Making) Target() ast.Expr {
	f := m.File
	if call, ok := m.Expr.(*ast.CallExpr); m.Expr == nil || ok && (m.Via == report.Literal || m.Via == report.Call && f.returnsNoText(call)) {
		return nil
	}
	to := f.AssignedTo(m.Expr)
	switch parent := f.Parent(m.Expr).(type) {
	case *ast.KeyValueExpr:
		to = parent.Key
	case *ast.AssignStmt:
		if to == nil {
			to = parent.Lhs[0]
		}
	}
	if to == nil || f.key(to) == "" {
		return nil
	}
	return to
}

func (f *File) returnsNoText(call *ast.CallExpr) bool {
	t := f.Info.TypeOf(call)
	if results, ok := t.(*types.Tuple); ok && results.Len() > 0 {
		t = results.At(0).Type()
	}
	return !isString(t) && elemOf(t) == nil
}

// Variable returns what is known of the [Making.Target], or nil.
func (m *Making) Variable() *Variable {
	if to := m.Target(); to != nil {
		return m.File.index.variable(m.File, to)
	}
	return nil
}

// Name returns the target or else the expression, which stay the same when lines move.
func (m *Making) Name() string {
	call, _ := m.Expr.(*ast.CallExpr)
	switch to := m.Target(); {
	case to != nil:
		return types.ExprString(to)
	case m.Expr == nil:
		return m.File.Code(m.line)
	case call != nil && (m.Via == report.Call || m.Via == report.Literal):
		return types.ExprString(call.Fun) + "(…)"
	}
	return types.ExprString(m.Expr)
}

// Accumulates reports whether a loop adds to a string that is declared before it.
func (m *Making) Accumulates() bool {
	f, to := m.File, m.Target()
	if m.Via != report.Concat || to == nil {
		return false
	}
	loop := f.LoopAround(m.Expr)
	again := syntax.Contains(m.Expr, func(n ast.Node) bool { e, ok := n.(ast.Expr); return ok && f.Same(e, to) })
	return loop != nil && again && !f.UsesObject(to, func(o types.Object) bool { return syntax.Within(loop, o.Pos()) })
}
