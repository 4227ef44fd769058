package callsite

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/slicelab/slicelab/internal/testenv"
)

func TestFindingTheCall(t *testing.T) {
	const usual = `import "PATH"`
	for _, c := range []struct{ imports, line, want string }{
		{usual, "kernelext.Inspect(a)", "[a]"},
		{`import k "PATH"`, "k.Inspect[[]int] (a /* , b */)", "[a]"},
		{`import ("fmt"; . "PATH")`, "Inspect(a); ast.Inspect(b)", "[a]"},
		{`import ("go/ast"; "PATH")`, "ast.Inspect(b); Inspect(c); kernelext.Inspect(été)", "[été]"},
		{`import kernelext "other"`, "kernelext.Inspect(a)", "[]"},
		{usual, "kernelext.Inspect(m[\"),\"+string(',')]) // kernelext.Inspect(b)", `[m["),"+string(',')]]`},
		{usual, "print(`kernelext.Inspect(b)`); kernelext.Inspect(a)", "[a]"},
		{usual, "kernelext.Inspect(a); b := []int{1}; kernelext.Inspect(b)", "[a]"},
		{usual, "if ok { kernelext.Inspect(a) } else { kernelext.Inspect(b) }", "[]"},
		{usual, "switch { case ok: kernelext.Inspect(a); default: kernelext.Inspect(b) }", "[]"},
		{usual, "go kernelext.Inspect(a)", "[]"},
		{usual, "kernelext.Inspect(a, b)", "[]"},
		{usual, "kernelext.Inspect(", "[]"},
	} {
		source := fmt.Sprintf("package main\n%s\nfunc main() {\n%s\n", strings.Replace(c.imports, "PATH", helpers, 1),
			c.line)
		for _, saved := range []string{source, "\uFEFF" + strings.ReplaceAll(source, "\n", "\r\n")} {
			line := callsOnLine{calls: findCalls(scan(saved), "Inspect", 4)}
			found, _ := line.running(1)
			if got := fmt.Sprint(found.names(1)); got != c.want {
				t.Errorf("%s gives %s, want %s", c.line, got, c.want)
			}
		}
	}
}

func TestSourceThatMayHaveChangedIsNotUsed(t *testing.T) {
	file := filepath.Join(t.TempDir(), "main.go")
	testenv.WriteFile(t, file, "package main")
	built := testenv.Must(os.Stat(testenv.Must(os.Executable()))).ModTime()
	for after, want := range map[time.Duration]string{-time.Minute: "package main", time.Minute: ""} {
		if err := os.Chtimes(file, built, built.Add(after)); err != nil {
			t.Fatal(err)
		}
		if got := sourceAsBuilt(file); got != want {
			t.Errorf("written %v after the build: read %q", after, got)
		}
	}
	if got := sourceAsBuilt("callsite.go") + sourceAsBuilt(file+".gone"); got != "" {
		t.Errorf("read %.20q from a trimmed path or a file that is gone", got)
	}
}
