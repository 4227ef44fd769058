// Package gotool runs the go command that is on PATH.
package gotool

import (
	"context"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/slicelab/slicelab/internal/gocode/proc"
)

// Output runs go in dir, with env added to the environment. If go fails, the
// error holds what it printed.
func Output(ctx context.Context, dir string, env []string, args ...string) ([]byte, error) {
	cmd := proc.Command(ctx, "go", args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	return proc.Output(cmd)
}

// The packages that people mean where several share a name, and those common
// enough to be worth not asking the go command about.
var likely = []string{
	"bufio", "bytes", "cmp", "encoding/binary", "encoding/json", "errors", "fmt", "io", "log", "maps", "math",
	"math/rand", "os", "reflect", "runtime", "runtime/pprof", "slices", "sort", "strconv", "strings", "sync",
	"sync/atomic", "testing", "text/scanner", "text/template", "time", "unicode", "unicode/utf8", "unsafe",
}

var standard = sync.OnceValues(func() ([]byte, error) {
	return Output(context.Background(), os.TempDir(), []string{"GOWORK=off"}, "list", "-find", "std")
})

// StandardPath returns the import path of the standard package with that name,
// or "" if there is none.
func StandardPath(name string) (string, error) {
	named := func(p string) bool {
		return path.Base(p) == name && !strings.Contains(p, "internal") && !strings.HasPrefix(p, "vendor/")
	}
	if i := slices.IndexFunc(likely, named); i >= 0 {
		return likely[i], nil
	}
	list, err := standard()
	for p := range strings.FieldsSeq(string(list)) {
		if named(p) {
			return p, nil
		}
	}
	return "", err
}
