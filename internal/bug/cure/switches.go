package cure

import (
	"context"
	_ "embed"
	"fmt"
	"go/ast"
	"go/types"
	"go/version"
	"path/filepath"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/gocode/gotool"
	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

//go:embed hook/hook.go
var hookSource []byte

const hookName, hookPackage = "_slicelabHook", "slicelabhook"

// Switches returns the edits that put each site behind a switch, for an [Overlay].
// Line numbers stay. With no [Setting], the program runs as written.
func Switches(m *load.Module, sites []*Site) []edit.Edit {
	return WithImport(m, slices.Concat(xslices.Map(sites, (*Site).switched)...), hookName, hookPackage)
}

// WithImport adds to some edits the import, under a name, of a package that an overlay adds to the module.
func WithImport(m *load.Module, edits []edit.Edit, name, pkg string) []edit.Edit {
	path, _ := m.NewPackage(pkg)
	return append(edits, edit.ImportsFor(edits, name, path)...)
}

// Overlay returns the files for edits that hold switches, or call other generic functions.
func Overlay(m *load.Module, edits []edit.Edit) (map[string][]byte, error) {
	if err := CheckToolchain(m); err != nil {
		return nil, err
	}
	_, dir := m.NewPackage(hookPackage)
	for _, f := range edit.Files(edits) {
		edits = slices.Concat(edits, f.AllowGenerics())
	}
	files := edit.InPlace(edits...)
	files[filepath.Join(dir, "hook.go")] = hookSource
	return files, nil
}

// CheckToolchain refuses one that is too old to build the switches.
func CheckToolchain(m *load.Module) error {
	if version.Compare("go"+m.Target.Go.String(), "go1.21") < 0 {
		return fmt.Errorf("trying a fix needs Go 1.21 or later on PATH, not Go %v", m.Target.Go)
	}
	return nil
}

// Above returns the files that can import code which imports these standard packages.
// Those are all but the few in the standard library that these are built on.
func Above(ctx context.Context, m *load.Module, imports ...string) ([]*load.File, error) {
	isStandard := func(f *load.File) bool { return f.Package.Module == nil }
	if !slices.ContainsFunc(m.Files, isStandard) {
		return slices.Clone(m.Files), nil
	}
	out, err := gotool.Output(ctx, m.Dir, m.Env, append([]string{"list", "-deps"}, imports...)...)
	beneath := strings.Fields(string(out))
	return xslices.Filter(m.Files, func(f *load.File) bool { return !slices.Contains(beneath, f.Package.PkgPath) }), err
}

func (s *Site) switched() []edit.Edit {
	switch {
	case s.isStatement():
		return []edit.Edit{
			s.beside(fmt.Sprintf("if %[1]s.Shares(%[2]d, %[3]s) { %[3]s = %[1]s.Moved(%[3]s) }", hookName,
				s.ID, s.sliceOnOneLine())),
		}
	case s.Call != nil:
		return s.switchedAppend()
	case s.Kind == Piece:
		return []edit.Edit{s.Through(s.hook("Clip"))}
	}
	return []edit.Edit{s.Through(s.hook("Clone"))}
}

// Through passes the site's slice through a call, which is given up to its last argument.
func (s *Site) Through(call string) edit.Edit {
	if s.isStatement() {
		return s.beside(call + s.sliceOnOneLine() + ")")
	}
	return edit.In(s.File).Wrap(s.Expr, call, ")")
}

// isStatement reports whether the fix is a statement beside the site, and not a call around its slice.
func (s *Site) isStatement() bool { return s.before != nil || s.after != nil }

func (s *Site) beside(statement string) edit.Edit {
	if s.before != nil {
		return edit.In(s.File).LinesBefore(s.before.Pos(), statement)
	}
	return edit.In(s.File).LinesAfter(s.after, statement)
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
		if !s.syntax().IsSlice(call.Args[1]) {
			name = "SpreadString"
		}
		return []edit.Edit{instead(s.hook(name)), f.Replace(call.Ellipsis, call.Ellipsis+3, "")}
	case s.readsSliceLate():
		return []edit.Edit{instead(fmt.Sprintf("%s.Like(%s).Append(%d, ", hookName, s.sliceOnOneLine(), s.ID))}
	}
	return []edit.Edit{f.Wrap(s.Expr, s.hook("Onto"), fmt.Sprintf(", %d)", len(call.Args)-1))}
}

// readsSliceLate reports whether an element comes from a call that could change the slice.
func (s *Site) readsSliceLate() bool {
	calls := func(arg ast.Expr) bool {
		return syntax.Contains(arg, func(n ast.Node) bool { return syntax.IsFuncCall(s.File.Info, n) })
	}
	return slices.ContainsFunc(s.Call.Args[1:], calls) && s.syntax().Repeatable(s.Expr) &&
		!syntax.Is[*ast.SliceExpr](s.Expr)
}
