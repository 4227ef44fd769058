package edit

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/slicelab/slicelab/internal/gocode/load"
)

// Root returns the folder in which a patch of these files applies: dir, or the
// nearest one above it that holds them all, as in a workspace. No tool takes a path
// with "..".
func Root(dir string, files ...*load.File) string {
	for _, f := range files {
		for !f.Downloaded && !filepath.IsLocal(relative(dir, f.Path)) && dir != filepath.Dir(dir) {
			dir = filepath.Dir(dir)
		}
	}
	return dir
}

// Diff returns edits in any files as one unified diff, with paths from a [Root].
func Diff(root string, edits ...Edit) string {
	files := byFile(edits)
	slices.SortFunc(files, func(a, b []Edit) int { return cmp.Compare(a[0].File.Path, b[0].File.Path) })
	var diff strings.Builder
	for _, edits := range files {
		f := edits[0].File
		name := filepath.ToSlash(relative(root, f.Path))
		if f.Downloaded {
			name = f.Name
		}
		diff.WriteString(udiff.Unified(header("a/"+name), header("b/"+name), string(f.Source), string(written(edits))))
	}
	return diff.String()
}

// header writes a name as git does, which patch reads too.
func header(name string) string {
	if escaped := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\t", `\t`, "\n", `\n`).Replace(name); escaped != name {
		return `"` + escaped + `"`
	}
	if strings.Contains(name, " ") {
		return name + "\t"
	}
	return name
}

// Command returns the shell command that applies a patch file, for a user who is in
// the folder from. The file's path is taken as that user gave it.
func Command(from, root, patch string) string {
	if patch = ShellWord(unlikeFlag(patch)); ShellPath(from, root) == "." {
		return "git apply " + patch
	}
	return "git -C " + ShellPath(from, root) + " apply < " + patch
}

// ShellPath writes a path for a shell that is in the folder from.
func ShellPath(from, path string) string {
	if resolved, err := filepath.EvalSymlinks(from); err == nil {
		from = resolved
	}
	return ShellWord(unlikeFlag(relative(from, path)))
}

func unlikeFlag(path string) string {
	if strings.HasPrefix(path, "-") {
		return "./" + path
	}
	return path
}

var plainWord = regexp.MustCompile(`^[\w./@+=:,-]+$`)

// ShellWord quotes a word for a shell, if it needs that.
func ShellWord(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

func relative(dir, path string) string {
	if rel, err := filepath.Rel(dir, path); err == nil {
		return rel
	}
	return path
}
