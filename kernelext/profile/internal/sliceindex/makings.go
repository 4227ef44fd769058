package sliceindex

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

var byteType = types.Universe.Lookup("byte").Type()

// Ops returns those that the compiler may place on the line, in the order in which they run.
func (l *Line) Ops() []*Op {
	if l.ops == nil {
		l.ops = append([]*Op{}, l.Writes...)
		for _, n := range l.nodes {
			l.addMakings(n)
		}
		slices.SortStableFunc(l.ops, func(a, b *Op) int { return cmp.Compare(a.Expr.End(), b.Expr.End()) })
	}
	return l.ops
}

func (l *Line) add(via report.Via, e ast.Expr, elem types.Type, count int64) {
	if slices.ContainsFunc(l.ops, func(other *Op) bool { return other.Expr == e && other.Via == via }) {
		return
	}
	op := &Op{Line: l, Via: via, Expr: e, Elem: cmp.Or(elem, byteType), Count: count}
	if op.Target = op.destination(); op.Target != nil {
		op.Var = l.variable(op.Target)
	}
	l.ops = append(l.ops, op)
}

// addMakings adds the ways in which a node may allocate a slice or a string at its full size.
func (l *Line) addMakings(n ast.Node) {
	if sum := l.concatenation(n); sum != nil {
		l.add(report.Concat, sum, nil, -1)
	}
	switch n := n.(type) {
	case *ast.CompositeLit:
		if l.IsSlice(n) {
			l.add(report.Literal, n, elemOf(l.Info.TypeOf(n)), l.ConstantCap(n))
		}
	case *ast.AssignStmt:
		if n.Tok == token.ADD_ASSIGN && l.IsString(n.Lhs[0]) {
			l.add(report.Concat, n.Lhs[0], nil, -1)
		}
	case *ast.Ident:
		if syntax.Is[*ast.ReturnStmt](l.Parent(n)) && l.IsSlice(n) && len(l.variable(n).Writes) > 0 {
			l.add(report.Moved, n, elemOf(l.Info.TypeOf(n)), -1)
		}
	case *ast.CallExpr:
		l.addCall(n)
	}
}

// concatenation returns the whole sum of strings that n is an operand of, unless += takes that in.
func (f *File) concatenation(n ast.Node) (whole ast.Expr) {
	for sum, ok := f.Parent(n).(*ast.BinaryExpr); ok && f.IsString(sum); sum, ok = f.Parent(sum).(*ast.BinaryExpr) {
		whole = sum
	}
	if assign, ok := f.Parent(whole).(*ast.AssignStmt); ok && assign.Tok == token.ADD_ASSIGN {
		return nil
	}
	return whole
}

func (l *Line) addCall(call *ast.CallExpr) {
	elem := elemOf(l.Info.TypeOf(call))
	signature, _ := l.Underlying(call.Fun).(*types.Signature)
	switch {
	case l.Calls(call, syntax.Conversion):
		from, count := call.Args[0], int64(-1)
		if elem == byteType {
			count = l.constantLen(from)
		}
		fromString := l.IsString(from) || l.constantLen(from) >= 0
		if l.IsString(call) && !fromString || elem != nil && fromString {
			l.add(report.Conversion, call, elem, count)
		}
	case l.Calls(call, "make"):
		// That of append(x, make([]T, n)...) is compiled away.
		spread := slices.ContainsFunc(l.Writes, func(w *Op) bool { return w.Via == report.Append && w.Spread == call })
		if elem != nil && !spread {
			l.add(report.Make, call, elem, l.ConstantCap(call))
		}
	case signature != nil && !l.Info.Types[call.Fun].IsBuiltin():
		last := signature.Params().Len() - 1
		if listed := len(call.Args) - last; signature.Variadic() && !call.Ellipsis.IsValid() && listed > 0 {
			l.add(report.Literal, call, elemOf(signature.Params().At(last).Type()), int64(listed))
		}
		l.add(report.Call, call, nil, -1)
	}
}

// destination returns the slice or string variable that gets the result, or nil.
func (op *Op) destination() ast.Expr {
	f := op.File
	to := f.AssignedTo(op.Expr)
	switch parent := f.Parent(op.Expr).(type) {
	case *ast.KeyValueExpr:
		to = parent.Key
	case *ast.AssignStmt:
		to = cmp.Or(to, parent.Lhs[0])
	}
	isArguments := op.Via == report.Literal && op.Call() != nil
	if f.key(to) == "" || isArguments || op.Via == report.Call && !f.IsSlice(to) && !f.IsString(to) {
		return nil
	}
	return to
}

// Unwritten returns an op that the runtime has seen on the line, and the source does not show.
func (l *Line) Unwritten(via report.Via) *Op {
	l.unwritten[via] = cmp.Or(l.unwritten[via], &Op{Line: l, Via: via, Elem: byteType, Count: -1})
	return l.unwritten[via]
}

// Name returns the target or else the expression, which stay the same when lines move.
func (op *Op) Name() string {
	switch {
	case op.Target != nil:
		return types.ExprString(op.Target)
	case op.Behind:
		return "(owner unknown)"
	case op.Expr == nil:
		return op.Code()
	case op.Call() != nil && (op.Via == report.Call || op.Via == report.Literal):
		return types.ExprString(op.Call().Fun) + "(…)"
	}
	return types.ExprString(op.Expr)
}

// Accumulates reports whether a loop adds to a string that is declared before it.
func (op *Op) Accumulates() bool {
	f, to := op.File, op.Target
	if op.Via != report.Concat || to == nil {
		return false
	}
	loop := f.LoopAround(op.Expr)
	again := syntax.Contains(op.Expr, func(n ast.Node) bool { e, ok := n.(ast.Expr); return ok && f.Same(e, to) })
	return loop != nil && again && !f.UsesOwn(to, loop)
}
