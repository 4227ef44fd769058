package since

import (
	"fmt"
	"go/ast"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/testenv"
)

const repositories = `
-- app/go.mod --
module app
go 1.22
require lib v0.0.0
replace lib => ./lib
-- app/a.go --
package app
import "lib"
func A() { lib.Outer() }
func B() {}
-- app/a_test.go --
package app
import "testing"
func TestA(*testing.T) { A() }
-- lib/go.mod --
module lib
go 1.22
-- lib/lib.go --
package lib
import "lib/inner"
func Outer() { inner.Inner() }
-- lib/inner/inner.go --
package inner
func Inner() {}
`

func shell(t *testing.T, dir, script string) {
	t.Helper()
	const git = `git() { command git -c user.name=n -c user.email=n@example.com -c protocol.file.allow=always "$@"; }; `
	cmd := exec.Command("sh", "-ec", git+script)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
}

// newApp returns a repository with the branch main, and with lib as a submodule.
func newApp(t *testing.T) string {
	dir := testenv.Must(filepath.EvalSymlinks(testenv.Unpack(t, txtar.Parse([]byte(repositories)))))
	shell(t, dir, `cd lib; git init -qb main; git add .; git commit -qm lib
		cd ../app; git init -qb main; git add .; git commit -qm app; git tag before-lib
		git submodule add -q "$PWD/../lib"; git commit -qm lib; git checkout -qb work`)
	return filepath.Join(dir, "app")
}

// changed returns the functions that have changed, and the tests that reach them.
func changed(t *testing.T, dir, ref string) string {
	base := testenv.Must(Find(t.Context(), dir, ref))
	c := load.Config{Dir: dir, Patterns: []string{"./..."}, Tests: true}
	for path := range base {
		c.Changed = append(c.Changed, path)
	}
	m := testenv.Must(load.Packages(t.Context(), c))
	changes := base.Compare(m.Files)
	var names []string
	for _, decls := range changes {
		for _, decl := range decls {
			names = append(names, decl.(*ast.FuncDecl).Name.Name)
		}
	}
	slices.Sort(names)
	reaching, _ := changes.Tests(m.Files)
	return fmt.Sprint(names, reaching[dir])
}

func TestWhatCountsAsAChange(t *testing.T) {
	const editLib = "cd lib; printf 'package inner\nfunc Inner() { _ = 1 }' > inner/inner.go; "
	for name, c := range map[string]struct{ script, ref, want string }{
		"a moved file":          {"git mv a.go b.go; git commit -qm moved", "main", "[] []"},
		"moved and edited":      {"git mv a.go b.go; echo 'func C() {}' >> b.go", "main", "[C] []"},
		"a copy":                {"mkdir c; printf 'package c\nfunc B() {}' > c/c.go; echo >> a.go", "main", "[B] []"},
		"an edited submodule":   {editLib, "main", "[Inner] [TestA]"},
		"a submodule, moved on": {editLib + "git commit -qam x; cd ..; git commit -qam x", "main", "[Inner] [TestA]"},
		"a new submodule":       {"", "before-lib", "[Inner Outer] [TestA]"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := newApp(t)
			shell(t, dir, c.script)
			if got := changed(t, dir, c.ref); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestAShallowCloneIsNeverComparedWithTheTip(t *testing.T) {
	t.Parallel()
	origin := newApp(t)
	shell(t, origin, `echo 'func New() {}' >> a.go; git commit -qam new
		git checkout -qb merged main; git checkout -q main; sed -i.old '/func B/d' a.go; git commit -qam other
		git checkout -qB merged; git merge -q -X theirs work
		for b in work merged; do git clone -q --recursive --depth 1 --no-single-branch -b $b "file://$PWD" ../$b; done`)
	clone := filepath.Join(origin, "..", "work")
	_, err := Find(t.Context(), clone, "origin/main")
	testenv.WantError(t, err, "no commit that HEAD and origin/main have in common")
	_, command, _ := strings.Cut(err.Error(), "run: ")
	shell(t, clone, command)
	if got := changed(t, clone, "origin/main"); got != "[New] []" {
		t.Error(got)
	}
	// The merge that CI makes of a pull request has the branch as a parent, and needs no history.
	if got := changed(t, filepath.Join(origin, "..", "merged"), "origin/main"); !strings.Contains(got, "New") {
		t.Error(got)
	}
}
