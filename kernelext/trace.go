package kernelext

import (
	"errors"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/view/request"
)

// Trace runs a Go program, or bare statements, and shows what its slices do
// step by step, with the bugs named. With [Go] or [Arch], its appends grow by
// that target's rules. The code runs with the caller's rights, and several times.
func Trace(src string, options ...Option) { drawTrace("Trace", request.Trace{Source: src}, options) }

// TraceFile is [Trace] for a file, which is built in the module that it lies in, or for a
// folder: its main package, with the module's own packages that it calls. With
// TestFlags("-run", "TestX") it follows that test of the folder's package.
func TraceFile(path string, options ...Option) {
	if path == "" {
		check(errors.New("TraceFile needs the path of a file or a folder"))
	}
	drawTrace("TraceFile", request.Trace{File: path}, options)
}

// TraceFunc is [Trace] for the body of a function literal or a named function. It
// is not called here: its source runs as a program of its own, with the
// declarations that it needs, so it cannot use the local variables around it.
func TraceFunc(f func(), options ...Option) {
	if f == nil {
		check(errors.New("TraceFunc needs a function"))
	}
	code := runtime.FuncForPC(reflect.ValueOf(f).Pointer())
	file, line := code.FileLine(code.Entry())
	drawTrace("TraceFunc", request.Trace{File: file, Line: line}, options)
}

// NoCures has a trace run the program just twice. It then names only the bugs that the traced run shows by itself.
func NoCures() Option {
	return option("NoCures", func(q *request.Trace) { q.NoCures = true })
}

// StartAt has the steps of a trace begin at a function, as "Add" or "Store.Add", or at a line, as "12" or
// "store.go:12".
func StartAt(place string) Option {
	copied := strings.Clone(place)
	return option("StartAt", func(q *request.Trace) { q.From = copied })
}

// FindTheBug has a trace hold back its findings in a fold, for the reader to look first.
func FindTheBug() Option {
	return option("FindTheBug", func(q *request.Trace) { q.HoldBack = true })
}

func drawTrace(helper string, q request.Trace, options []Option) {
	q.BuildFlags = ownBuildFlags()
	draw(helper, &q, options)
}

// ownBuildFlags returns those of this program that change what code does, such as a cell's %goflags.
func ownBuildFlags() (flags []string) {
	info, known := debug.ReadBuildInfo()
	for i := 0; known && i < len(info.Settings); i++ {
		switch s := info.Settings[i]; s.Key {
		case "-race", "-msan", "-asan":
			flags = append(flags, s.Key)
		case "-gcflags", "-tags":
			if users := slices.DeleteFunc(strings.Split(s.Value, ","), isKernelsOwn); len(users) > 0 {
				flags = append(flags, s.Key+"="+strings.Join(users, ","))
			}
		}
	}
	return flags
}

func isKernelsOwn(setting string) bool {
	return setting == "-dwarf=false" || strings.HasPrefix(setting, "slicelab_")
}
