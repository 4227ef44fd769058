// Package since tells which functions have changed since a commit, and which tests can reach them.
package since

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/proc"
)

// Base is the Go files that differ from a commit: by absolute path, the text that each had then.
// Edits that are not committed count, and so do submodules. A new file was empty.
type Base map[string]string

// Find takes the last commit that HEAD has in common with ref, so that what has
// happened on another branch does not count.
func Find(ctx context.Context, dir, ref string) (Base, error) {
	top, err := git(ctx, dir, "rev-parse", "--show-toplevel")
	if err != nil {
		return nil, fmt.Errorf("a comparison with %s needs a git repository: %w", ref, err)
	}
	commit, err := git(ctx, top, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	if err != nil {
		return nil, fmt.Errorf("git knows no commit %q here: a shallow clone must fetch it first", ref)
	}
	// A shallow clone hides the parents of HEAD from merge-base, but the commit still names them.
	if head, _ := git(ctx, top, "cat-file", "commit", "HEAD"); !strings.Contains(head, "\nparent "+commit+"\n") {
		if commit, err = git(ctx, top, "merge-base", commit, "HEAD"); err != nil {
			return nil, fmt.Errorf("git finds no commit that HEAD and %s have in common. "+
				"In a shallow clone, run: git fetch --unshallow", ref)
		}
	}
	b := Base{}
	return b, b.add(ctx, top, commit)
}

// add compares one repository with a commit. With none, all of it is new.
func (b Base) add(ctx context.Context, top, commit string) error {
	list := []string{"diff", "--name-only", "--no-renames", "--ignore-submodules=none", "-z", commit, "--"}
	if commit == "" {
		list = []string{"ls-files", "-z"}
	}
	differing, err := git(ctx, top, list...)
	if err != nil {
		return fmt.Errorf("%s cannot be compared with commit %s, which a shallow clone must fetch first: %w",
			top, commit, err)
	}
	untracked, err := git(ctx, top, "ls-files", "--others", "--exclude-standard", "-z")
	for name := range strings.SplitSeq(differing+untracked, "\x00") {
		path, object := filepath.Join(top, name), commit+":"+name
		_, noRepository := os.Stat(filepath.Join(path, ".git"))
		switch {
		case name == "" || err != nil:
		case noRepository == nil:
			old, _ := git(ctx, top, "rev-parse", "--verify", "--quiet", object)
			err = b.add(ctx, path, old)
		case filepath.Ext(name) != ".go":
		case commit == "":
			b[path] = ""
		default:
			b[path], _ = git(ctx, top, "cat-file", "blob", object)
		}
	}
	return err
}

func git(ctx context.Context, dir string, args ...string) (string, error) {
	cmd := proc.Command(ctx, "git", args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GIT_OPTIONAL_LOCKS=0")
	out, err := proc.Output(cmd)
	return strings.TrimSuffix(string(out), "\n"), err
}
