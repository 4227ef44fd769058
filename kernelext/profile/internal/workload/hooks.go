package workload

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

const (
	profileEnv   = "SLICELAB_HEAP_PROFILE"
	collectorEnv = "SLICELAB_COLLECTOR_LIST"
)

// profilingEnv tells the hook where to save, and makes a program count from its start.
func (w *Workload) profilingEnv(profile, collector string) []string {
	env := []string{collectorEnv + "=" + collector}
	if w.Kind == report.Program {
		env = append(env, profileEnv+"="+profile, "GODEBUG="+os.Getenv("GODEBUG")+",memprofilerate=1")
	}
	return env
}

// The hook's package. What a test links imports no more than package testing does, or there could be a cycle.
const (
	saverOfTests = `package slicelabheap

func Save(code int) int {
	listCollector()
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
	listCollector()
	return code
}
`
	// The collector's own blocks are charged to whichever line sets it to work. A
	// profile hides the frames that tell them apart, but the runtime's records have them.
	collectorLister = `package slicelabheap

import (
	"fmt"
	"os"
	"runtime"
	"strings"
)

func listCollector() {
	runtime.MemProfileRate = 0
	var records []runtime.MemProfileRecord
	n, fits := runtime.MemProfile(nil, true)
	for ; !fits; n, fits = runtime.MemProfile(records, true) {
		records = make([]runtime.MemProfileRecord, n+100)
	}
	var list strings.Builder
	for _, r := range records[:n] {
		frames, collecting := runtime.CallersFrames(r.Stack()), false
		f, _ := frames.Next()
		for ; strings.HasPrefix(f.Function, "runtime.") || strings.HasPrefix(f.Function, "internal/runtime/"); f, _ = frames.Next() {
			collecting = collecting || strings.HasPrefix(f.Function, "runtime.gc")
		}
		if collecting && f.PC != 0 {
			fmt.Fprintln(&list, f.PC, r.AllocObjects, r.AllocBytes)
		}
	}
	os.WriteFile(os.Getenv("` + collectorEnv + `"), []byte(list.String()), 0600)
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

// profiling returns a version of the module that calls the hook as it ends: when
// main or TestMain returns, or the module calls os.Exit.
func (w *Workload) profiling(files map[string][]byte) map[string][]byte {
	path, dir := w.Module.NewPackage("slicelabheap")
	edited := map[string][]byte{filepath.Join(dir, "collector.go"): []byte(collectorLister)}
	testing := w.Kind != report.Program
	if !testing {
		edited[filepath.Join(dir, "save.go")] = []byte(saverOfPrograms)
	} else {
		edited[filepath.Join(dir, "save.go")] = []byte(saverOfTests)
		for _, p := range w.packages {
			if !w.mayHaveTestMain(p) {
				edited[filepath.Join(p.Dir, "slicelab_main_test.go")] = fmt.Appendf(nil, testMain, p.Name, path)
			}
		}
	}
	maps.Copy(edited, files)
	for _, original := range w.Module.Files {
		f := *original
		if f.IsTest() != testing {
			continue
		}
		if text, ok := files[f.Path]; ok {
			f.Source, f.Fset = text, token.NewFileSet()
			if f.Syntax, _ = parser.ParseFile(f.Fset, f.Path, text, parser.SkipObjectResolution); f.Syntax == nil {
				continue
			}
		}
		if edits := exits(&f); len(edits) > 0 {
			edited[f.Path] = edit.Apply(f.Source, append(edits, edit.In(&f).Import("slicelabheap", path)))
		}
	}
	for _, f := range w.Module.Files {
		text, ok := edited[f.Path]
		if !ok {
			text = f.Source
		}
		if plain := withoutLineDirectives(text, f.Source); plain != nil {
			edited[f.Path] = plain
		}
	}
	return edited
}

// withoutLineDirectives makes those of the user's file ordinary comments, so that a
// profile gives the file's own lines. It returns nil if there are none.
func withoutLineDirectives(source, users []byte) (plain []byte) {
	if !bytes.Contains(users, []byte("//line ")) && !bytes.Contains(users, []byte("/*line ")) {
		return nil
	}
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(source))
	s.Init(file, source, nil, scanner.ScanComments)
	plain = slices.Clone(source)
	for pos, tok, text := s.Scan(); tok != token.EOF; pos, tok, text = s.Scan() {
		if tok == token.COMMENT && strings.HasPrefix(text[2:], "line ") && bytes.Contains(users, []byte(text)) {
			plain[file.Offset(pos)+2] = 'L'
		}
	}
	return plain
}

// mayHaveTestMain reports whether the name is taken in a package's tests, or some of them could not be read.
func (w *Workload) mayHaveTestMain(p *packages.Package) bool {
	return slices.ContainsFunc(w.Module.Unread, load.IsTestFile) || slices.ContainsFunc(w.Module.Files, func(f *load.File) bool {
		return f.IsTest() && f.Package.Dir == p.Dir && f.Types.Scope().Lookup("TestMain") != nil
	})
}

func exits(f *load.File) (edits []edit.Edit) {
	ast.Inspect(f.Syntax, func(n ast.Node) bool {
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
		return true
	})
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
