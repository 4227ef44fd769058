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

// Ops returns those that the compiler may place on a line, in the order in which they run.
func (f *File) Ops(line int) []*Op {
	all, known := f.ops[line]
	if known {
		return all
	}
	all = slices.Clone(f.Writes[line])
	add := func(via report.Via, e ast.Expr, elem types.Type, count int64) {
		if !slices.ContainsFunc(all, func(other *Op) bool { return other.Expr == e && other.Via == via }) {
			op := &Op{File: f, Line: line, Via: via, Expr: e, Elem: cmp.Or(elem, byteType), Count: count}
			if op.Target = op.destination(); op.Target != nil {
				op.Var = f.variable(op.Target)
			}
			all = append(all, op)
		}
	}
	for _, n := range f.nodes[line] {
		f.makings(n, add)
	}
	slices.SortStableFunc(all, func(a, b *Op) int { return cmp.Compare(a.Expr.End(), b.Expr.End()) })
	f.ops[line] = all
	return all
}

type adder func(via report.Via, e ast.Expr, elem types.Type, count int64)

// makings adds the ways in which a node may allocate a slice or a string at its full size.
func (f *File) makings(n ast.Node, add adder) {
	if sum := f.concatenation(n); sum != nil {
		add(report.Concat, sum, nil, -1)
	}
	switch n := n.(type) {
	case *ast.CompositeLit:
		if f.IsSlice(n) {
			add(report.Literal, n, elemOf(f.Info.TypeOf(n)), f.constantCap(n))
		}
	case *ast.AssignStmt:
		if n.Tok == token.ADD_ASSIGN && f.IsString(n.Lhs[0]) {
			add(report.Concat, n.Lhs[0], nil, -1)
		}
	case *ast.Ident:
		if syntax.Is[*ast.ReturnStmt](f.Parent(n)) && f.IsSlice(n) && len(f.variable(n).Writes) > 0 {
			add(report.Moved, n, elemOf(f.Info.TypeOf(n)), -1)
		}
	case *ast.CallExpr:
		f.callMakings(n, add)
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

func (f *File) callMakings(call *ast.CallExpr, add adder) {
	elem := elemOf(f.Info.TypeOf(call))
	signature, _ := f.Underlying(call.Fun).(*types.Signature)
	switch {
	case f.Calls(call, syntax.Conversion):
		from, count := call.Args[0], int64(-1)
		if elem == byteType {
			count = f.constantLen(from)
		}
		fromString := f.IsString(from) || f.constantLen(from) >= 0
		if f.IsString(call) && !fromString || elem != nil && fromString {
			add(report.Conversion, call, elem, count)
		}
	case f.Calls(call, "make"):
		// That of append(x, make([]T, n)...) is compiled away.
		spread := slices.ContainsFunc(f.Writes[f.Line(call.Lparen)], func(w *Op) bool {
			return w.Via == report.Append && w.Spread == call
		})
		if elem != nil && !spread {
			add(report.Make, call, elem, f.constantCap(call))
		}
	case signature != nil && !f.Info.Types[call.Fun].IsBuiltin():
		last := signature.Params().Len() - 1
		if listed := len(call.Args) - last; signature.Variadic() && !call.Ellipsis.IsValid() && listed > 0 {
			add(report.Literal, call, elemOf(signature.Params().At(last).Type()), int64(listed))
		}
		add(report.Call, call, nil, -1)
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

// Unwritten returns an op that the runtime has seen on a line, and the source does not show.
func (f *File) Unwritten(line int, via report.Via) *Op {
	key := -line // apart from those that are written
	i := slices.IndexFunc(f.ops[key], func(op *Op) bool { return op.Via == via })
	if i < 0 {
		i = len(f.ops[key])
		f.ops[key] = append(f.ops[key], &Op{File: f, Line: line, Via: via, Elem: byteType, Count: -1})
	}
	return f.ops[key][i]
}

// Name returns the target or else the expression, which stay the same when lines move.
func (op *Op) Name() string {
	switch {
	case op.Target != nil:
		return types.ExprString(op.Target)
	case op.Behind:
		return "(owner unknown)"
	case op.Expr == nil:
		return op.File.Code(op.Line)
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
	return loop != nil && again && !f.UsesObject(to, func(o types.Object) bool { return syntax.Within(loop, o.Pos()) })
}
