// Package since tells which functions have changed since a commit, and which tests can reach them.
package since

import (
	"context"
	"fmt"
	"go/ast"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/gocode/proc"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// Base is the commit that a working tree is compared with.
type Base struct{ top, commit string }

// Find returns the last commit that HEAD has in common with ref, so that what has
// happened on another branch does not count.
func Find(ctx context.Context, dir, ref string) (b Base, err error) {
	if b.top, err = git(ctx, dir, "rev-parse", "--show-toplevel"); err != nil {
		return b, fmt.Errorf("a comparison with %s needs a git repository: %w", ref, err)
	}
	b.top = strings.TrimSuffix(b.top, "\n")
	if b.commit, err = git(ctx, b.top, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}"); err != nil {
		return b, fmt.Errorf("git knows no commit %q here: a shallow clone must fetch it first", ref)
	}
	b.commit = strings.TrimSpace(b.commit)
	if common, err := git(ctx, b.top, "merge-base", b.commit, "HEAD"); err == nil { // a shallow clone has none
		b.commit = strings.TrimSpace(common)
	}
	return b, context.Cause(ctx)
}

func git(ctx context.Context, dir string, args ...string) (string, error) {
	cmd := proc.Command(ctx, "git", args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GIT_OPTIONAL_LOCKS=0")
	out, err := proc.Output(cmd)
	return string(out), err
}

// Changes are the declarations that differ from a base, by file.
type Changes map[*load.File][]ast.Decl

// Compare counts what is not yet committed too, and new files.
func (b Base) Compare(ctx context.Context, files []*load.File) (Changes, error) {
	differing, err := git(ctx, b.top, "diff", "--name-only", "--no-renames", "-z", b.commit, "--")
	if err != nil {
		return nil, err
	}
	untracked, err := git(ctx, b.top, "ls-files", "--others", "--exclude-standard", "-z")
	if err != nil {
		return nil, err
	}
	names, changes := strings.Split(differing+untracked, "\x00"), Changes{}
	for _, f := range files {
		if name, err := filepath.Rel(b.top, f.Path); err == nil && slices.Contains(names, filepath.ToSlash(name)) {
			old, _ := git(ctx, b.top, "cat-file", "blob", b.commit+":"+filepath.ToSlash(name)) // a new file was empty
			changes[f] = changed(f, old)
		}
	}
	return changes, context.Cause(ctx)
}

// changed returns the declarations whose text the old file does not have. So one that has only moved is the same.
func changed(f *load.File, old string) (decls []ast.Decl) {
	unix := strings.NewReplacer("\r\n", "\n")
	old = unix.Replace(old + "\n")
	for _, decl := range f.Syntax.Decls {
		if text := unix.Replace(f.Text(decl)); !strings.HasPrefix(text, "import") && !strings.Contains(old, "\n"+text) {
			decls = append(decls, decl)
		}
	}
	return decls
}

// Hold reports whether a node is in a declaration that has changed.
func (c Changes) Hold(f *load.File, n ast.Node) bool {
	return slices.ContainsFunc(c[f], func(d ast.Decl) bool { return syntax.Within(d, n.Pos()) })
}

// Functions counts those that have changed.
func (c Changes) Functions() (n int) {
	for _, decls := range c {
		for _, decl := range decls {
			if _, ok := decl.(*ast.FuncDecl); ok {
				n++
			}
		}
	}
	return n
}
