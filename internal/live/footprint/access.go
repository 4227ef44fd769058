package footprint

import (
	"cmp"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
)

// access says whether the user's code can assign to a slot. The zero value
// means as to what holds it: so it is with an element, or a library's exported field.
type access uint8

const (
	own     access = iota + 1 // a field of the user's type, or the value that was passed
	private                   // an unexported field of a library's type
)

// ownModules is the modules that are built from folders, and not from a released version.
var ownModules = sync.OnceValue(func() []string {
	paths := []string{"main"}
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, m := range build.Deps {
			if cmp.Or(m.Replace, m).Version == "(devel)" {
				paths = append(paths, m.Path)
			}
		}
		paths = append(paths, build.Main.Path)
	}
	return paths
})

// isOwn reports whether the user can edit a package.
func isOwn(pkg string) bool {
	pkg = strings.TrimSuffix(pkg, "_test")
	isIn := func(module string) bool { return strings.HasPrefix(pkg+"/", module+"/") }
	return pkg != "" && slices.ContainsFunc(ownModules(), isIn)
}
