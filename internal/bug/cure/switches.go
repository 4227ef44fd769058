package cure

import (
	"context"
	_ "embed" // for the hook's source
	"fmt"
	"go/ast"
	"go/types"
	"go/version"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/gocode/gotool"
	"github.com/slicelab/slicelab/internal/gocode/load"
)

//go:embed hook/hook.go
var hookSource []byte

const hookName = "_slicelabHook"

// Switched returns the files of an overlay in which each site is behind a switch.
// Line numbers stay. With no [Setting], the program runs as written.
// Any sites in cured are cured for good, as by [Cured].
func Switched(m *load.Module, sites []*Site, cured ...*Site) (map[string][]byte, error) {
	if version.Compare("go"+m.Target.Go.String(), "go1.21") < 0 {
		return nil, fmt.Errorf("trying a cure needs Go 1.21 or later on PATH, not Go %v", m.Target.Go)
	}
	path, dir := m.NewPackage("slicelabhook")
	var edits []edit.Edit
	for file, sites := range byFile(sites) {
		edits = append(append(edits, edit.In(file).AllowGenerics()...), edit.In(file).Import(hookName, path))
		for _, site := range sites {
			edits = append(edits, site.switched()...)
		}
	}
	files := Cured(cured...)
	for _, site := range cured {
		if slices.ContainsFunc(sites, func(s *Site) bool { return s.File == site.File }) {
			edits = append(edits, site.Edit())
		}
	}
	maps.Copy(files, edit.InPlace(edits...))
	files[filepath.Join(dir, "hook.go")] = hookSource
	return files, nil
}

// Switchable returns the files whose sites can have switches. Those are all but
// the few in the standard library that the switches themselves are built on.
func Switchable(ctx context.Context, m *load.Module) ([]*load.File, error) {
	isStandard := func(f *load.File) bool { return f.Package.Module == nil }
	if !slices.ContainsFunc(m.Files, isStandard) {
		return slices.Clone(m.Files), nil
	}
	out, err := gotool.Output(ctx, m.Dir, m.Env, "list", "-deps", "syscall")
	beneath := strings.Fields(string(out))
	return slices.DeleteFunc(slices.Clone(m.Files), func(f *load.File) bool { return slices.Contains(beneath, f.Package.PkgPath) }), err
}

func byFile(sites []*Site) map[*load.File][]*Site {
	files := map[*load.File][]*Site{}
	for _, site := range sites {
		files[site.File] = append(files[site.File], site)
	}
	return files
}

func (s *Site) switched() []edit.Edit {
	f := edit.In(s.File)
	move := fmt.Sprintf("if %[1]s.Shares(%[2]d, %[3]s) { %[3]s = %[1]s.Moved(%[3]s) }", hookName, s.ID, s.sliceOnOneLine())
	switch {
	case s.before != nil:
		return []edit.Edit{f.Insert(s.before.Pos(), move+"; ")}
	case s.after != nil:
		return []edit.Edit{f.Insert(s.after.End(), "; "+move)}
	case s.Call != nil:
		return s.switchedAppend()
	case s.Kind == Piece:
		return []edit.Edit{f.Wrap(s.Expr, s.hook("Clip"), ")")}
	}
	return []edit.Edit{f.Wrap(s.Expr, s.hook("Clone"), ")")}
}

func (s *Site) sliceOnOneLine() string { return types.ExprString(s.Expr) + s.field }

func (s *Site) hook(name string) string { return fmt.Sprintf("%s.%s(%d, ", hookName, name, s.ID) }

// switchedAppend leaves the built-in append in place where it can, so that the
// compiler still gives the slice its stack buffer.
func (s *Site) switchedAppend() []edit.Edit {
	f, call := edit.In(s.File), s.Call
	instead := func(text string) edit.Edit { return f.Replace(call.Pos(), call.Lparen+1, text) }
	switch {
	case call.Ellipsis.IsValid():
		name := "Spread"
		if load.IsString(f.Info.TypeOf(call.Args[1])) {
			name = "SpreadString"
		}
		return []edit.Edit{instead(s.hook(name)), f.Replace(call.Ellipsis, call.Ellipsis+3, "")}
	case s.readsSliceLate():
		return []edit.Edit{instead(fmt.Sprintf("%s.Like(%s).Append(%d, ", hookName, s.sliceOnOneLine(), s.ID))}
	}
	return []edit.Edit{f.Wrap(s.Expr, s.hook("Onto"), fmt.Sprintf(", %d)", len(call.Args)-1))}
}

// readsSliceLate reports whether an element comes from a call that could change the slice.
func (s *Site) readsSliceLate() (late bool) {
	for _, arg := range s.Call.Args[1:] {
		for n := range ast.Preorder(arg) {
			if call, ok := n.(*ast.CallExpr); ok {
				fun := s.File.Info.Types[call.Fun]
				late = late || !fun.IsType() && !fun.IsBuiltin()
			}
		}
	}
	return late && isPure(s.Expr)
}
