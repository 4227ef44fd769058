package hooks

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"

	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/kernelext/trace/internal/program"
)

// This file places the hooks that only a program with goroutines needs.

var startsGoroutines = regexp.MustCompile(
	`^(\w+\.(Try)?Go|\w+\.AfterFunc|iter\.Pull2?|http\.(Handle|Serve|ListenAndServe)\w*|httptest\.New\w*Server)$`,
)

func isConcurrent(f *syntax.File) bool {
	return f.Uses(startsGoroutines) || f.Has(func(n ast.Node) bool { return syntax.Is[*ast.GoStmt](n) })
}

// keepsItsFrame reports whether a function is never inlined into the user's code.
// A go statement gives it a frame in any case.
func (vs *variables) keepsItsFrame(fn syntax.Func) bool {
	isStarted := func(call ast.Node) bool { return syntax.Is[*ast.GoStmt](vs.Parent(call)) }
	calls := vs.CallsTo(fn)
	return !vs.plain.inlinedFuncs[vs.PlaceOf(fn.Pos())] || isStarted(vs.Parent(fn.Node)) ||
		len(calls) > 0 && !slices.ContainsFunc(calls, func(call *ast.CallExpr) bool { return !isStarted(call) })
}

// mayBeRoot reports whether a function can begin a lane. That takes a defer, which
// would keep it from being inlined, and would keep a named result in memory.
func (vs *variables) mayBeRoot(fn syntax.Func) bool {
	return vs.concurrent && fn.Signature != nil && vs.keepsItsFrame(fn) &&
		!slices.ContainsFunc(slices.Collect(fn.Signature.Results().Variables()), func(v *types.Var) bool {
			return vs.tracked[v] != nil && syntax.SliceOf(v.Type()) != nil
		})
}

// sharedBy returns the variable of an outer function that a closure assigns to at n, or nil.
// Such a variable is in memory already, and other goroutines see it change.
func (vs *variables) sharedBy(n ast.Node) *types.Var {
	e, ok := n.(ast.Expr)
	if !ok || !vs.concurrent || !vs.IsWritten(e) || vs.StorageOf(e) == nil {
		return nil
	}
	v := vs.StorageOf(e)
	for fn := vs.FuncAt(e); fn != nil && !syntax.Within(fn, v.Pos()); fn = vs.Enclosing(fn, syntax.IsFunc) {
		if vs.keepsItsFrame(vs.FuncOf(fn)) {
			return v
		}
	}
	return nil
}

var waiting = regexp.MustCompile(`^(sync|errgroup|semaphore|testing|http|net)\.|^time\.Sleep$|^runtime\.Gosched$`)

// mayBlock reports whether a simple statement is likely to wait for another goroutine.
func (vs *variables) mayBlock(stmt ast.Node) (blocks bool) {
	ast.Inspect(stmt, func(n ast.Node) bool {
		blocks = blocks || isReceive(n) || syntax.Is[*ast.SendStmt](n) || waiting.MatchString(vs.Callee(n))
		return !blocks && !syntax.Is[*ast.BlockStmt](n)
	})
	return blocks
}

func isReceive(n ast.Node) bool {
	op, ok := n.(*ast.UnaryExpr)
	return ok && op.Op == token.ARROW
}

// senseMeeting has an append wait where it is about to read its variable: after the last call or receive among its
// elements.
func (in *instrumenter) senseMeeting(appended *ast.CallExpr) {
	target := in.kinds.AssignedTo(appended)
	if v := in.StorageOf(target); !in.concurrent || v != nil && (in.tracked[v] == nil || !in.tracked[v].byAddress) {
		return
	}
	var last ast.Node
	for _, arg := range appended.Args {
		ast.Inspect(arg, func(n ast.Node) bool {
			call, _ := n.(*ast.CallExpr)
			effect := isReceive(n) || call != nil && in.Info.Types[call.Fun].IsValue() &&
				!syntax.Is[*types.Tuple](in.Info.TypeOf(call)) && in.Info.Types[call].Value == nil
			if effect {
				last = n
			}
			return !effect && !syntax.IsFunc(n)
		})
	}
	if site := in.sensor(appended); last != nil {
		in.wrap(last, "_sl.Meet(_slf, %d, &%s, ", site, in.Text(target))
	} else {
		in.insert(in.StatementOf(appended).Pos(), "_sl.Meet(_slf, %d, &%s, 0); ", site, in.Text(target))
	}
}

// startsGoroutine reports whether a line has a go statement. The plain build may inline
// the function into the statement's wrapper, and then repeats its decisions on that line.
func (in *instrumenter) startsGoroutine(at program.Place) bool {
	return in.Has(func(n ast.Node) bool { return syntax.Is[*ast.GoStmt](n) && in.PlaceOf(n.Pos()) == at })
}
