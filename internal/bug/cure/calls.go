package cure

import (
	"go/ast"
	"go/types"
	"regexp"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

var (
	inPlace = regexp.MustCompile(`^(slices\.(Delete|Insert|Compact|Replace|Reverse|Sort|SortStable)(Func)?|sort\.(Ints|Strings|Float64s|Slice|SliceStable|Sort|Stable))$`)
	copying = regexp.MustCompile(`^(slices\.(Clone|Concat|Collect|Repeat|Sorted.*)|bytes\.(Clone|Join|Repeat)|strings\..*)$`)
	// Methods of these names fill their argument, or by contract do not keep it.
	streaming = regexp.MustCompile(`^(Read|ReadAt|ReadFull|Write|WriteAt|PutUint\d+|Uint\d+)$`)
	keeping   = regexp.MustCompile(`^(New|With|Store|Put|Push|Set|ValueOf)`)
)

func (f *finder) builtin(call *ast.CallExpr) string {
	if b, ok := typeutil.Callee(f.Info, call).(*types.Builtin); ok {
		return b.Name()
	}
	return ""
}

// callee returns a function as "slices.Delete", and a method or a variable as "".
func (f *finder) callee(call *ast.CallExpr) string {
	fn, ok := typeutil.Callee(f.Info, call).(*types.Func)
	if !ok || fn.Pkg() == nil || fn.Signature().Recv() != nil {
		return ""
	}
	return strings.TrimPrefix(fn.Pkg().Path(), "golang.org/x/exp/") + "." + fn.Name()
}

func (f *finder) worksInPlace(call *ast.CallExpr) bool { return inPlace.MatchString(f.callee(call)) }

// appendsForCaller reports whether a call is to the likes of strconv.AppendInt.
func (f *finder) appendsForCaller(call *ast.CallExpr) bool {
	fn, ok := typeutil.Callee(f.Info, call).(*types.Func)
	return ok && fn.Pkg() != nil && !f.isInModule(fn.Pkg()) && strings.HasPrefix(fn.Name(), "Append") &&
		f.isSlice(call) && f.isSlice(call.Args[0]) && types.Identical(sliceOf(f.Info.TypeOf(call)), sliceOf(f.Info.TypeOf(call.Args[0])))
}

// lends reports whether a call is to a method whose source is not at hand, and
// which may return a buffer that it will use again.
func (f *finder) lends(call *ast.CallExpr) bool {
	fn, ok := typeutil.Callee(f.Info, call).(*types.Func)
	return ok && fn.Signature().Recv() != nil && fn.Pkg() != nil && !f.isInModule(fn.Pkg()) && !strings.HasPrefix(fn.Name(), "Append")
}

func (f *finder) isInModule(p *types.Package) bool {
	if f.Package != nil && f.Package.Module != nil {
		return strings.HasPrefix(p.Path()+"/", f.Package.Module.Path+"/") || p == f.Types
	}
	return p == f.Types
}

// mayKeep reports whether a call might keep or change a slice that it is given.
func (f *finder) mayKeep(call *ast.CallExpr) bool {
	switch fn := typeutil.Callee(f.Info, call).(type) {
	case *types.Builtin:
		return false
	case *types.Func:
		if fn.Pkg() != nil && !f.isInModule(fn.Pkg()) && !strings.Contains(fn.Pkg().Path(), ".") { // the standard library
			return keeping.MatchString(fn.Name())
		}
		return !streaming.MatchString(fn.Name())
	}
	return !f.Info.Types[call.Fun].IsType()
}

// mayShare reports whether the result of a call is worth a site of some kind. An
// append has its own, and so has what a function of this module returns.
func (f *finder) mayShare(call *ast.CallExpr, kind Kind) bool {
	switch {
	case f.builtin(call) != "" || f.isConversion(call) || f.worksInPlace(call):
		return false
	case strings.HasPrefix(f.callee(call), "bytes."):
		return true
	}
	return kind == Stored || kind == Written || kind == InPlace || kind == Ranged
}

func (f *finder) isConversion(call *ast.CallExpr) bool {
	return len(call.Args) == 1 && f.Info.Types[call.Fun].IsType()
}

// isNew reports whether e makes an array, or has none.
func (f *finder) isNew(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.CompositeLit:
		return true
	case *ast.CallExpr:
		switch {
		case f.isConversion(e):
			return !f.isSlice(e.Args[0]) || f.isNew(e.Args[0])
		case f.builtin(e) == "append":
			return f.isNew(e.Args[0]) || isClipped(f.File, e.Args[0])
		}
		return f.builtin(e) == "make" || copying.MatchString(f.callee(e))
	}
	return f.Info.Types[e].IsNil()
}

// origin strips from e whatever may keep its array: cuts, appends and conversions.
func (f *finder) origin(e ast.Expr) ast.Expr {
	switch e := ast.Unparen(e).(type) {
	case *ast.SliceExpr:
		return f.origin(e.X)
	case *ast.CallExpr:
		if !f.isNew(e) && len(e.Args) > 0 && (f.builtin(e) == "append" || f.isConversion(e) || f.worksInPlace(e)) {
			return f.origin(e.Args[0])
		}
	}
	return ast.Unparen(e)
}
