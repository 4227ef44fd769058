package syntax

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"
)

// Conversion is what [File.Callee] calls one.
const Conversion = "a conversion"

// Callee names what n calls: "append", "fmt.Println", "bufio.Bytes" for a method,
// or [Conversion]. It is "" for the program's own functions and function values.
func (f *File) Callee(n ast.Node) string {
	call, ok := n.(*ast.CallExpr)
	if !ok {
		return ""
	}
	if f.Info.Types[call.Fun].IsType() {
		return Conversion
	}
	switch object := typeutil.Callee(f.Info, call).(type) {
	case *types.Builtin:
		return object.Name()
	case *types.Func:
		if object.Pkg() != nil && !f.IsOwn(object.Pkg()) {
			return object.Pkg().Name() + "." + object.Name()
		}
	}
	return ""
}

// Calls reports whether n is a call to one of these.
func (f *File) Calls(n ast.Node, names ...string) bool {
	return Is[*ast.CallExpr](n) && slices.Contains(names, f.Callee(n))
}

// CallsOwn reports whether n may call the program's own code.
func (f *File) CallsOwn(n ast.Node) bool {
	return Contains(n, func(n ast.Node) bool { return f.Calls(n, "") })
}

// CallsLibraryMethod reports whether n calls a method of another package.
func (f *File) CallsLibraryMethod(n ast.Node) bool {
	return strings.Contains(f.Callee(n), ".") && f.FuncCalled(n).Signature().Recv() != nil
}

// IsFuncCall reports whether n calls a function: it is no conversion, and no built-in.
func IsFuncCall(info *types.Info, n ast.Node) bool {
	call, ok := n.(*ast.CallExpr)
	return ok && !info.Types[call.Fun].IsType() && !info.Types[call.Fun].IsBuiltin()
}

// CollectsGarbage reports whether n is a call that collects garbage.
func (f *File) CollectsGarbage(n ast.Node) bool {
	return f.Calls(n, "runtime.GC", "debug.FreeOSMemory")
}

// Uses reports whether the program names one of these, given as "fmt.Scan" or "cap".
func (f *File) Uses(names *regexp.Regexp) bool {
	answer, known := f.uses.Load(names)
	if !known {
		answer = f.mentionsAny(names)
		f.uses.Store(names, answer)
	}
	return answer.(bool)
}

func (f *File) mentionsAny(names *regexp.Regexp) bool {
	for object := range f.mentions {
		name := object.Name()
		if object.Pkg() != nil {
			name = object.Pkg().Name() + "." + name
		}
		if !f.IsOwn(object.Pkg()) && names.MatchString(name) {
			return true
		}
	}
	return false
}
