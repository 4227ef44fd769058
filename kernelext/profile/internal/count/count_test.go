package count_test

import (
	"flag"
	"go/build"
	"path/filepath"
	"slices"
	"testing"

	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/kernelext/profile/internal/count"
	"github.com/slicelab/slicelab/kernelext/profile/internal/room"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sliceindex"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

var all = flag.Bool("all", false, "probe more packages")

// Every probe and every edit that some packages of the standard library allow must compile, whether it is needed or not.
func TestProbesAndEditsCompile(t *testing.T) {
	packages := []string{"text/tabwriter", "regexp/syntax", "go/doc/comment"}
	if *all {
		packages = append(packages, "go/types", "encoding/json", "encoding/xml", "text/template", "archive/tar",
			"expvar")
	}
	m := testenv.Must(
		load.Packages(t.Context(), load.Config{Dir: filepath.Join(build.Default.GOROOT, "src"), Patterns: packages}),
	)
	m.Files = slices.DeleteFunc(m.Files,
		func(f *load.File) bool { return !slices.Contains(packages, f.Package.PkgPath) })
	probes := count.New()
	var patch []edit.Edit
	for _, f := range sliceindex.New(m.Files) {
		for line := range f.Line(f.Syntax.End()) {
			for _, op := range f.LineAt(line + 1).Ops() {
				switch {
				case op.Via.Grows():
					probes.Variable(op.Var)
					patch = append(patch, editsOf(op, probes)...)
				case op.Via == report.Make || op.Via == report.Concat || op.Via == report.Conversion:
					probes.Making(op)
				}
			}
		}
	}
	if len(probes.Edits) < 100 || len(patch) < 20 {
		t.Fatalf("there are only %d probes and %d edits", len(probes.Edits), len(patch))
	}
	path, dir := m.NewPackage(count.Package)
	counting := edit.InPlace(append(probes.Edits, edit.ImportsFor(probes.Edits, count.Package, path)...)...)
	counting[filepath.Join(dir, "counter.go")] = count.Source
	for name, files := range map[string]map[string][]byte{"probes": counting, "patch": edit.Written(patch...)} {
		o := testenv.Must(m.Overlay(files))
		if out, err := o.Go(t.Context(), "build", packages...); err != nil {
			t.Errorf("%s: %.3000s", name, out)
		}
		o.Close()
	}
}

func editsOf(write *sliceindex.Op, probes *count.Probes) (edits []edit.Edit) {
	if e, _, ok := room.Double(write, 256); ok && write.Via != report.Buffer {
		edits = append(edits, e)
	}
	if loop := room.LoopAround(write); loop != nil && write == write.Var.Writes[0] {
		probes.Loop(loop)
		if e, _, ok := loop.Reserve(); ok {
			edits = append(edits, e)
		}
	}
	return edits
}
