package workload

import (
	"fmt"
	"go/ast"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

const (
	profileEnv  = "SLICELAB_HEAP_PROFILE"
	notesSuffix = ".notes" // after the profile's name, for the counts or else the collector's list
)

// The hook's package. What a test links imports no more than package testing does, or there could be a cycle.
const (
	saverOfTests = `package slicelabheap

func Save(code int) int {
	saveNotes()
	return code
}
`
	saverOfPrograms = `package slicelabheap

import (
	"os"
	"runtime"
	"runtime/pprof"
)

func Save(code int) int {
	runtime.MemProfileRate = 0
	runtime.GC()
	runtime.MemProfileRate = 1
	if f, err := os.Create(os.Getenv("` + profileEnv + `")); err == nil {
		pprof.Lookup("allocs").WriteTo(f, 0)
		f.Close()
	}
	saveNotes()
	return code
}
`
	// A profile hides the runtime's frames, but the runtime's records have them. They
	// tell what made each block, and which blocks are the collector's own.
	collectorLister = `package slicelabheap

import (
	"fmt"
	"os"
	"runtime"
	"strings"
)

// The program's children need not count.
func init() {
	if setting := os.Getenv("GODEBUG"); strings.Contains(setting, ",memprofilerate=") {
		os.Setenv("GODEBUG", setting[:strings.LastIndex(setting, ",memprofilerate=")])
	}
}

// A counting run sets these, before the timers' hook starts.
var (
	pauseCounts func(bool)
	listNotes   = listCollector
)

func saveNotes() {
	runtime.MemProfileRate = 0
	var list strings.Builder
	listNotes(&list)
	os.WriteFile(os.Getenv("` + profileEnv + `")+"` + notesSuffix + `", []byte(list.String()), 0600)
}

func isRuntime(function string) bool {
	return strings.HasPrefix(function, "runtime.") || strings.HasPrefix(function, "internal/runtime/")
}

func listCollector(list *strings.Builder) {
	var records []runtime.MemProfileRecord
	n, fits := runtime.MemProfile(nil, true)
	for ; !fits; n, fits = runtime.MemProfile(records, true) {
		records = make([]runtime.MemProfileRecord, n+100)
	}
	listed := map[uintptr]bool{}
	for _, r := range records[:n] {
		frames, collecting, maker := runtime.CallersFrames(r.Stack()), false, ""
		f, _ := frames.Next()
		for ; isRuntime(f.Function); f, _ = frames.Next() {
			collecting, maker = collecting || strings.HasPrefix(f.Function, "runtime.gc"), f.Function
		}
		if collecting && f.PC != 0 {
			fmt.Fprint(list, "gc ", r.AllocObjects, r.AllocBytes, f.PC)
			for n := 0; n < 16 && f.PC != 0 && !strings.HasPrefix(f.Function, "runtime."); f, _ = frames.Next() {
				fmt.Fprint(list, " ", f.Line)
				n++
			}
			fmt.Fprintln(list)
		} else if !listed[f.PC] && maker != "" {
			listed[f.PC] = true
			fmt.Fprintln(list, f.PC, maker)
		}
	}
}
`
	// Package count reads these lines.
	countLister = `package slicelabheap

import (
	"fmt"
	"strings"

	counter %q
)

func init() {
	pauseCounts = func(paused bool) { counter.Paused = paused }
	listNotes = func(list *strings.Builder) {
		counter.Each(func(id int, r counter.Record, times int64) {
			fmt.Fprintln(list, id, r.Size, r.Len, r.Cap, r.Need, r.NewCap, times)
		})
	}
}
`
	testMain = `package %s_test

import (
	slicelabheap %q
	slicelabtesting "testing"
)

func TestMain(m *slicelabtesting.M) { slicelabheap.Save(m.Run()) }
`
)

var hooksOf = map[report.Work][]string{
	report.Program:    {collectorLister, saverOfPrograms},
	report.Tests:      {collectorLister, saverOfTests},
	report.Benchmarks: {collectorLister, saverOfTests, timerHook},
}

// profiling returns a version of the module with some edits, which calls the hook
// as it ends: when main or TestMain returns, or the module calls os.Exit.
func (w *Workload) profiling(edits []edit.Edit) map[string][]byte {
	path, dir := w.Module.NewPackage("slicelabheap")
	edits = slices.Clone(edits)
	for _, f := range w.Module.Files {
		edits = append(edits, withoutLineDirectives(f)...)
		var hooks []edit.Edit
		if f.IsTest() == (w.Kind != report.Program) {
			hooks = exits(f)
		}
		if w.Kind == report.Benchmarks && f.Package.Imports["testing"] != nil {
			hooks = append(hooks, timers(f)...)
		}
		if len(hooks) > 0 {
			edits = slices.Concat(hooks, edits, []edit.Edit{edit.In(f).Import("slicelabheap", path)})
		}
	}
	edited := edit.InPlace(edits...)
	for i, source := range hooksOf[w.Kind] {
		edited[filepath.Join(dir, fmt.Sprint("hook", i, ".go"))] = []byte(source)
	}
	for _, p := range w.packages {
		if w.Kind != report.Program && !w.mayHaveTestMain(p) {
			edited[filepath.Join(p.Dir, "slicelab_main_test.go")] = fmt.Appendf(nil, testMain, p.Name, path)
		}
	}
	return edited
}

// withoutLineDirectives makes them ordinary comments, so that a profile gives the file's own lines.
func withoutLineDirectives(f *load.File) (edits []edit.Edit) {
	for _, group := range f.Syntax.Comments {
		for _, c := range group.List {
			if strings.HasPrefix(c.Text[2:], "line ") {
				edits = append(edits, edit.In(f).Replace(c.Pos()+2, c.Pos()+3, "L"))
			}
		}
	}
	return edits
}

// mayHaveTestMain reports whether the name is taken in a package's tests, or some of them could not be read.
func (w *Workload) mayHaveTestMain(p *packages.Package) bool {
	declaresIt := func(f *load.File) bool {
		return f.IsTest() && f.Package.Dir == p.Dir && f.Types.Scope().Lookup("TestMain") != nil
	}
	return slices.ContainsFunc(w.Module.Unread, load.IsTestFile) || slices.ContainsFunc(w.Module.Files, declaresIt)
}

func exits(f *load.File) (edits []edit.Edit) {
	for n := range ast.Preorder(f.Syntax) {
		switch n := n.(type) {
		case *ast.FuncDecl:
			if isEntry(f, n) {
				edits = append(edits, edit.In(f).Insert(n.Body.Lbrace+1, " defer slicelabheap.Save(0);"))
			}
		case *ast.CallExpr:
			if len(n.Args) == 1 && f.Text(n.Fun) == "os.Exit" {
				edits = append(edits, edit.In(f).Wrap(n.Args[0], "slicelabheap.Save(", ")"))
			}
		}
	}
	return edits
}

func isEntry(f *load.File, fn *ast.FuncDecl) bool {
	if fn.Recv != nil || fn.Body == nil {
		return false
	}
	if f.IsTest() { // an ordinary test may have the name too
		params := fn.Type.Params.List
		return fn.Name.Name == "TestMain" && len(params) == 1 && strings.HasSuffix(f.Text(params[0].Type), "M")
	}
	return f.Syntax.Name.Name == "main" && fn.Name.Name == "main"
}
