package syntax

import (
	"go/ast"
	"go/types"
	"path"
	"strings"
	"sync"

	"golang.org/x/tools/go/types/typeutil"
)

// Effect is a set of things that a library's function does with a slice.
type Effect int

// The effects. Unless it says otherwise, each is on the first argument.
const (
	Appends  Effect = 1 << iota // adds to it as append does, and returns the result
	Fills                       // writes into a slice that it is given
	Decodes                     // fills what its last argument points at, as far as the input says
	Resizes                     // moves its elements, and returns it with another length
	Reorders                    // moves its elements, and returns nothing
	Copies                      // returns a new array
	Grows                       // returns a slice for which it may have allocated
	Collects                    // appends what an iterator yields, one by one
	Cuts                        // returns pieces of it
	Keeps                       // may hold on to any argument
	Streams                     // by its interface's contract, holds on to none
	Prints                      // prints its arguments
)

// library is what the standard library does with slices. A method goes by its package
// and its name. Rows that start with "*." are conventions, which other modules keep too.
var library = map[Effect]string{
	Appends: "*.Append* *.Sum *.Seal *.Expand*",
	Fills: "*.Read *.ReadAt *.ReadFull *.ReadAtLeast *.ReadFrom* *.Put?* *.Encode *.EncodeRune *.Decode " +
		"*.XORKeyStream *.CryptBlocks *.FillBytes",
	Decodes: "*.Unmarshal *.Decode",
	Resizes: "slices.Delete* slices.Compact* slices.Insert slices.Replace",
	Reorders: "slices.Sort slices.SortFunc slices.SortStableFunc slices.Reverse sort.Ints sort.Strings " +
		"sort.Float64s sort.Slice sort.SliceStable sort.Sort sort.Stable rand.Shuffle",
	Copies: "slices.Clone slices.Concat slices.Collect slices.Repeat slices.Sorted* bytes.Clone " +
		"bytes.Join bytes.Repeat strings.Clone",
	Grows: "slices.AppendSeq slices.Clone slices.Collect slices.Concat slices.Grow slices.Insert " +
		"slices.Repeat slices.Replace slices.Sorted*",
	Collects: "slices.AppendSeq slices.Collect slices.Sorted*",
	Cuts: "strings.Cut* strings.Split* strings.Fields* strings.Trim* strings.Lines bytes.Cut* bytes.Split* " +
		"bytes.Fields* bytes.Trim* bytes.Lines " +
		"regexp.Find* regexp.Split path.Base path.Ext path.Split filepath.Base filepath.Ext filepath.Split*",
	Keeps:   "*.New* *.With* *.Store* *.Put* *.Push* *.Set* reflect.ValueOf",
	Streams: "*.Read *.ReadAt *.ReadFull *.Write *.WriteAt *.PutUint[0-9]* *.Uint[0-9]*",
	Prints:  "fmt.Print* fmt.Fprint* log.Print* slog.Debug slog.Info slog.Warn slog.Error",
}

var effects sync.Map // by name

// EffectsOf returns what the table says of a function or method of any package, also the program's own.
func EffectsOf(fn *types.Func) (all Effect) {
	if fn == nil || fn.Pkg() == nil {
		return 0
	}
	name := "_." + fn.Name()
	if IsStandard(fn.Pkg()) || strings.HasPrefix(fn.Pkg().Path(), "golang.org/x/exp/") {
		name = fn.Pkg().Name() + "." + fn.Name()
	}
	if known, ok := effects.Load(name); ok {
		return known.(Effect)
	}
	for effect, patterns := range library {
		for pattern := range strings.FieldsSeq(patterns) {
			if matches, _ := path.Match(pattern, name); matches {
				all |= effect
			}
		}
	}
	effects.Store(name, all)
	return all
}

// IsStandard reports whether a package's path is like those of the standard library.
// That of a module without a dot is too.
func IsStandard(p *types.Package) bool {
	first, _, _ := strings.Cut(p.Path(), "/")
	return !strings.Contains(first, ".")
}

// Does reports whether n calls a function of another package that has one of some effects.
func (f *File) Does(n ast.Node, some Effect) bool {
	fn := f.FuncCalled(n)
	return fn != nil && !f.IsOwn(fn.Pkg()) && EffectsOf(fn)&some != 0
}

// FuncCalled returns the function or method that n calls by name, or nil.
func (f *File) FuncCalled(n ast.Node) (fn *types.Func) {
	if call, ok := n.(*ast.CallExpr); ok {
		fn, _ = typeutil.Callee(f.Info, call).(*types.Func)
	}
	return fn
}

// Prints reports whether n is a call that prints its arguments.
func (f *File) Prints(n ast.Node) bool { return f.Does(n, Prints) || f.Calls(n, "print", "println") }

// Appends reports whether n is an append, or a library's function that appends to its first argument.
func (f *File) Appends(n ast.Node) bool {
	call, ok := n.(*ast.CallExpr)
	if !ok || len(call.Args) == 0 || !f.IsSlice(call.Args[0]) || !f.IsSlice(call) {
		return false
	}
	return f.Calls(n, "append") ||
		f.Does(n, Appends) && types.Identical(f.Info.TypeOf(call), f.Info.TypeOf(call.Args[0]))
}

// Resizes reports whether n is slices.Delete or one of its kin.
func (f *File) Resizes(n ast.Node) bool {
	return f.Does(n, Resizes) && f.IsSlice(n.(*ast.CallExpr).Args[0])
}

// IsFresh reports whether e has an array that nothing else can hold, or has none.
func (f *File) IsFresh(e ast.Expr) bool {
	origin := f.Origin(e)
	return Is[*ast.CompositeLit](origin) || f.Info.Types[origin].IsNil() || f.Calls(origin, "make", Conversion) ||
		f.Does(origin, Copies)
}

// IsClipped reports whether e is s[i:j:j] or slices.Clip(s).
func (f *File) IsClipped(e ast.Expr) bool {
	cut, ok := ast.Unparen(e).(*ast.SliceExpr)
	return ok && cut.Slice3 && f.Text(cut.High) == f.Text(cut.Max) || f.Calls(ast.Unparen(e), "slices.Clip")
}
