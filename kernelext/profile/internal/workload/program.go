package workload

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path/filepath"

	"github.com/slicelab/slicelab/internal/instrument"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

const profileEnv = "SLICELAB_HEAP_PROFILE"

// profilingEnv makes a program count from its start, and tells it where to save.
func (w *Workload) profilingEnv(saved string) []string {
	if w.Kind != report.Program {
		return nil
	}
	return []string{profileEnv + "=" + saved, "GODEBUG=" + os.Getenv("GODEBUG") + ",memprofilerate=1"}
}

const saver = `// Package slicelabheap saves a program's heap profile.
package slicelabheap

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
	return code
}
`

// The first collection starts goroutines, and is charged to whichever line set it off.
const collectFirst = "package %s\n\nimport slicelabruntime \"runtime\"\n\nfunc init() { slicelabruntime.GC() }\n"

// profiling returns a version of the module that is fit to be profiled.
func (w *Workload) profiling(files map[string][]byte) map[string][]byte {
	added := map[string][]byte{}
	maps.Copy(added, files)
	for _, p := range w.packages {
		switch {
		case p.Module != nil && !p.Module.Main: // an overlay cannot add to the module cache
		case w.Kind == report.Program:
			added[filepath.Join(p.Dir, "slicelab_collect.go")] = fmt.Appendf(nil, collectFirst, p.Name)
		default:
			added[filepath.Join(p.Dir, "slicelab_collect_test.go")] = fmt.Appendf(nil, collectFirst, p.Name+"_test")
		}
	}
	if w.Kind == report.Program {
		return w.saving(added)
	}
	return added
}

// saving makes the program save its profile when main returns or the module calls os.Exit.
func (w *Workload) saving(files map[string][]byte) map[string][]byte {
	path, dir := w.Module.NewPackage("slicelabheap")
	edited := map[string][]byte{filepath.Join(dir, "save.go"): []byte(saver)}
	maps.Copy(edited, files)
	for _, original := range w.Module.Files {
		f := *original
		if text, ok := files[f.Path]; ok {
			f.Source, f.Fset = text, token.NewFileSet()
			if f.Syntax, _ = parser.ParseFile(f.Fset, f.Path, text, parser.SkipObjectResolution); f.Syntax == nil {
				continue
			}
		}
		if edits := exits(&f); len(edits) > 0 && !f.IsTest() {
			edited[f.Path] = instrument.Apply(f.Source, append(edits, f.Import("slicelabheap", path)))
		}
	}
	return edited
}

func exits(f *instrument.File) (edits []instrument.Edit) {
	ast.Inspect(f.Syntax, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncDecl:
			if f.Syntax.Name.Name == "main" && n.Name.Name == "main" && n.Recv == nil {
				edits = append(edits, f.Insert(n.Body.Lbrace+1, " defer slicelabheap.Save(0);"))
			}
		case *ast.CallExpr:
			if len(n.Args) == 1 && f.Text(n.Fun) == "os.Exit" {
				edits = append(edits, f.Wrap(n.Args[0], "slicelabheap.Save(", ")"))
			}
		}
		return true
	})
	return edits
}
