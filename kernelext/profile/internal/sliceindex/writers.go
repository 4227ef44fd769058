package sliceindex

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// fillWriterWrite fills in a method call that writes to a Builder or a Buffer, or a call that is given one.
func (op *Op) fillWriterWrite() (writes bool) {
	f, call := op.File, op.Call()
	if x, receiver := f.receiver(call); writerOf(receiver) != "" {
		op.Target, op.Via = x, writerOf(receiver)
		return op.fillMethod()
	}
	for _, operand := range f.operands(call) {
		if op.Target, op.Behind = f.buffer(operand); op.Target != nil {
			op.Via = writerOf(f.Info.TypeOf(op.Target))
			return true
		}
	}
	return false
}

// receiver returns the x of a call x.M(…), and the type that M is declared on. For any other call both are nil.
func (f *File) receiver(call *ast.CallExpr) (ast.Expr, types.Type) {
	method, _ := ast.Unparen(call.Fun).(*ast.SelectorExpr)
	if s := f.Info.Selections[method]; s != nil && s.Kind() == types.MethodVal {
		return method.X, s.Obj().(*types.Func).Signature().Recv().Type()
	}
	return nil, nil
}

func (op *Op) fillMethod() (writes bool) {
	switch op.Callee() {
	case "Write", "WriteString":
		op.adds(op.Call().Args[0])
	case "WriteByte", "WriteRune": // a rune takes at least that
		op.Count = 1
	case "Grow", "ReadFrom":
	default:
		return false
	}
	return true
}

// operands returns a call's receiver, if it has one, and its arguments.
func (f *File) operands(call *ast.CallExpr) []ast.Expr {
	if x, _ := f.receiver(call); x != nil {
		return append([]ast.Expr{x}, call.Args...)
	}
	return call.Args
}

// buffer returns the Builder or Buffer that writing to e fills, or nil. After
// w := bufio.NewWriter(&b), that of w is b, and it is behind w.
func (f *File) buffer(e ast.Expr) (_ ast.Expr, behind bool) {
	if syntax.Is[*ast.UnaryExpr](e) && f.Addressed(e) != nil {
		e = f.Addressed(e)
	}
	if writerOf(f.Info.TypeOf(e)) != "" && !f.Info.Types[e].IsType() {
		return e, false
	}
	if !f.isWriter(e) {
		return nil, false
	}
	if id, ok := e.(*ast.Ident); ok {
		e = f.ValueOf(f.Declaration(f.Info.Uses[id]))
	}
	if wrapping, ok := e.(*ast.CallExpr); ok && len(wrapping.Args) > 0 {
		wrapped, _ := f.buffer(wrapping.Args[0])
		return wrapped, true
	}
	return nil, false
}

func (f *File) isWriter(e ast.Expr) bool {
	t := f.Info.TypeOf(e)
	if t == nil {
		return false
	}
	write, _, _ := types.LookupFieldOrMethod(t, true, nil, "Write")
	return syntax.Is[*types.Func](write)
}

func writerOf(t types.Type) report.Via {
	if named := namedOf(t); named != nil && named.Obj().Pkg() != nil {
		return writers[named.Obj().Pkg().Path()+"."+named.Obj().Name()]
	}
	return ""
}

var writers = map[string]report.Via{"strings.Builder": report.Builder, "bytes.Buffer": report.Buffer}

// UsesWriter reports whether a call is given an io.Writer, or is a method of one.
func (op *Op) UsesWriter() bool {
	return op.Call() != nil && slices.ContainsFunc(op.operands(op.Call()), op.isWriter)
}

// Ownerless returns a write for a call that grows a Builder or a Buffer which no line names.
// All of one kind share a variable, since nothing tells whether they are the same.
func (op *Op) Ownerless(via report.Via) *Op {
	write := op.Unwritten(via)
	write.Var, write.Behind = op.variables.get(string(via)), true
	return write
}
