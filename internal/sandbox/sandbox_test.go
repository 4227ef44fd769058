package sandbox

import (
	"encoding/json"
	"fmt"
	"go/importer"
	"math/rand"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/sim"
)

var amd64 = sim.Target{Go: 26, Arch: "amd64"}

func TestAProblemKeepsTheStepsBeforeIt(t *testing.T) {
	imports := importer.Default()
	for kind, lines := range map[ProblemKind][]string{
		Syntax: {"t := s[1:", "for {", "}", "}\nfunc f() {", `w := "open`, "s = append(s, 1"},
		Invalid: {"append(s, 1)", "s := s", "t = s", `s[0] = "a"`, "s[-1] = 0", "_ = s[2:1]", "_ = make([]int, 2, 1)", "x := nil", "_ = s == s", "b := []byte{256}", "var u uint = -1",
			`w := "ab"; w[0] = 1`, "var r [2]int; r[2] = 1", "var r [2]int; r = append(r, 1)", "s[0] /= 0", "break", "copy := s; copy(s, s)", "x := clear(s)", "s = append(s, s)",
			"if false { s = 1 }", "a, b := s", "var f float64; s[0] = f", "var i int8; _ = slices.Delete(s, i, 1)", "s[0]", "_ = [2]int{1, 2}[:]"},
		Outside: {"go clear(s)", "_ = time.Second", "c := make(chan int)", "_ = unsafe.Sizeof(s)", "_ = reflect.TypeOf(s)", "x := 2i", "os.Exit(1)", "select {}"},
		TooDeep: {"var f func(); f = func() { f() }; f()", "t := []any{nil}; t[0] = t; fmt.Println(t)",
			"var a any; for range 5000 { a = [1]any{a} }; _ = a == a"},
		TooMuchWork: {"for {}", "for i := 0; i >= 0; i++ { s[0] = i }", "for { s = append(s, s...) }", "t := make([]int, 1<<40); t[1<<39] = 1",
			"s = slices.Repeat(s, 1<<40)", `for w := "a"; ; w += w {}`, `_ = strings.Repeat("a", 1<<40)`, "var a [1 << 30]int; _ = a == a",
			"for { defer clear(s) }"},
		TooMuchOutput: {"fmt.Println(make([]int, 1<<40))", "for { fmt.Println(s) }", `fmt.Printf("%999999d", 1)`},
	} {
		for _, line := range lines {
			r := testenv.Must(Run("s := []int{1, 2}\n"+line, amd64))
			if r.Problem == nil || r.Problem.Kind != kind || r.Problem.Line != 2 || len(r.Steps) == 0 ||
				len(r.Steps) > maxSteps+1 {
				t.Errorf("%s: %+v after %d steps, want %s", line, r.Problem, len(r.Steps), kind)
			} else if kind == Invalid &&
				compiles(r.Code, imports) {
				t.Errorf("%s compiles", line)
			}
		}
	}
}

func TestEachReleaseHasItsOwnGo(t *testing.T) {
	for _, c := range []struct {
		target     sim.Target
		code, want string
	}{
		{sim.Target{Go: 21, Arch: "amd64"}, "s := []int{0, 1, 2}; slices.Delete(s, 1, 2); fmt.Println(s)", "[0 2 2]\n"},
		{sim.Target{Go: 22, Arch: "amd64"}, "s := []int{0, 1, 2}; slices.Delete(s, 1, 2); fmt.Println(s)", "[0 2 0]\n"},
		{sim.Target{Go: 17, Arch: "amd64"}, "fmt.Println(cap(append(make([]int, 512), 1)))", "1024\n"},
		{sim.Target{Go: 12, Arch: "amd64"}, "var s []int; s[0] = 1", "panic: runtime error: index out of range"},
		{sim.Target{Go: 26, Arch: "386"}, "n := 1<<31 - 1; n++; fmt.Println(n, cap(append([]int{}, 1)))", "-2147483648 8\n"},
		{sim.Target{Go: 20, Arch: "amd64"}, "clear([]int{1})", "clear requires go1.21 or later"},
		{sim.Target{Go: 21, Arch: "amd64"}, "slices.Concat([]int{1})", "slices.Concat needs Go 1.22 or later"},
	} {
		r := testenv.Must(Run(c.code, c.target))
		if got := r.Stdout + r.Panic; got != c.want && (r.Problem == nil || r.Problem.Detail != c.want) {
			t.Errorf("%v: %s gives %q, %+v", c.target, c.code, got, r.Problem)
		}
	}
}

func BenchmarkRun(b *testing.B) {
	for b.Loop() {
		testenv.Must(
			Run("s := []int{1, 2, 3, 4}\nt := s[1:3]\nfor i := range 1000 {\nt = append(t, i)\n}\ng := [][]int{s, "+
				"t}\nfmt.Println(s)",
				amd64),
		)
	}
}

func TestAPastedProgramRuns(t *testing.T) {
	r := testenv.Must(
		Run(
			"\uFEFFpackage main\r\n\r\nimport (\r\n\t\"fmt\"\r\n)\r\n\r\nfunc main() {\r\n\ts := []int{1} // one\r\n"+
				"\tfmt.Println(s)\r\n}\r\n",
			amd64,
		),
	)
	if r.Stdout != "[1]\n" || r.Problem != nil || r.Steps[0].Line != 8 {
		t.Errorf("%+v", r)
	}
	if r = testenv.Must(Run("s := `a\nimport \"b\"\n%%`\nfmt.Println(s)", amd64)); r.Stdout != "a\nimport \"b\"\n%%\n" {
		t.Errorf("a string was changed to %q", r.Stdout)
	}
	_, err := Run(strings.Repeat(" ", MaxSource+1), amd64)
	testenv.WantError(t, err, "the limit is")
	for _, deep := range []string{"(", "x+", "[]", "{;"} {
		_, err = Run(strings.Repeat(deep, 5000), amd64)
		testenv.WantError(t, err, "nests too deeply")
	}
}

func TestWhatSurroundsAPastedProgramPlaysNoPart(t *testing.T) {
	for _, code := range []string{
		"/* A licence\n */\npackage main\nfunc main() { fmt.Println(1) }\n// Output: 1",
		"package main\nimport (\n\t\"fmt\" // (to print)\n)\nfunc main() { fmt.Println(1) }",
		"package main; import \"fmt\"; func main() { fmt.Println(1) }",
		"import _ \"embed\"\nfunc main () {\n\tfmt.Println(1)\n}",
		"```go\nfmt.Println(1)\n```\n",
	} {
		if r := testenv.Must(Run(code, amd64)); r.Stdout != "1\n" || r.Problem != nil {
			t.Errorf("%q gives %q, %+v", code, r.Stdout, r.Problem)
		}
	}
}

func TestVariablesMayBeDeclaredInAGroup(t *testing.T) {
	r := testenv.Must(Run("var (\n\ts = []int{1, 2}\n\tt = s[:1]\n\tn int\n)\nfmt.Println(t, cap(t), n)", amd64))
	if r.Stdout != "[1] 2 0\n" || r.Problem != nil {
		t.Errorf("%q, %+v", r.Stdout, r.Problem)
	}
}

func TestOfManySyntaxErrorsTheFirstIsGiven(t *testing.T) {
	r := testenv.Must(Run("s := []int{1}\n"+strings.Repeat("var = 1\n", 30), amd64))
	if len(r.Steps) != 1 || r.Problem == nil || r.Problem.Kind != Syntax || r.Problem.Line != 2 {
		t.Errorf("%+v after %d steps", r.Problem, len(r.Steps))
	}
}

// A reader passes through every prefix of a program, and many slips.
func TestHalfTypedProgramsAreAnswered(t *testing.T) {
	g := generator{rand.New(rand.NewSource(1)), "int"}
	for range 1500 {
		first, line := g.write(prelude), g.write("$statement")
		at := g.Intn(len(line))
		code := first + "\n" + line[:at] + line[min(at+[]int{1, 3, len(line)}[g.Intn(3)], len(line)):]
		if r := testenv.Must(Run(code, amd64)); len(r.Steps) == 0 || r.Problem != nil && r.Problem.Line != 2 {
			t.Errorf("%+v after %d steps, in:\n%s", r.Problem, len(r.Steps), code)
		}
	}
}

func TestWhatDoublesWithEachLineIsRefused(t *testing.T) {
	for first, line := range map[string]string{"type t0 int": "type t%d struct{ a, b t%d }", `const c0 = "ab"`: "const c%d = c%d + c%[2]d"} {
		code := first
		for i := range 60 {
			code += "\n" + fmt.Sprintf(line, i+1, i)
		}
		if r := testenv.Must(Run(code, amd64)); r.Problem == nil || r.Problem.Kind != TooMuchWork {
			t.Errorf("%s: %+v", line, r.Problem)
		}
	}
}

func TestFunctionsMayStandBesideStatements(t *testing.T) {
	for _, code := range []string{
		"var n int\nfunc add() { n++ }\nadd()\nfmt.Println(n)",
		"s := one{1}\ntype one []int\nfunc (o one) first() int { return o[0] }\nfmt.Println(s.first())",
		"import \"fmt\"\nconst k = 1\nfunc f() int { return k }\n%%\nvar sort = f()\nfmt.Println(sort)",
		"func() { fmt.Println(1) }()",
		"//go:build ignore\n\npackage other\nimport f \"fmt\"\nfunc init() { f.Println(1) }\nfunc main() {}",
	} {
		if r := testenv.Must(Run(code, amd64)); r.Stdout != "1\n" || r.Problem != nil {
			t.Errorf("%q gives %q, %+v", code, r.Stdout, r.Problem)
		}
	}
}

func TestEveryPackageOfTheLibraryCompiles(t *testing.T) {
	for _, release := range []sim.Release{sim.Oldest, sim.Newest} {
		l := libraryFor(sim.Target{Go: release, Arch: "386"})
		for path := range strings.FieldsSeq(paths) {
			if _, err := l.Import(path); err != nil {
				t.Error(err)
			}
		}
	}
}

// Whole programs are cut short, or lose a few bytes.
func TestHalfTypedFunctionsAreAnswered(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	for _, file := range testenv.Must(txtar.ParseFile("testdata/programs.txtar")).Files {
		for range map[bool]int{false: 40, true: 600}[*all] {
			code := string(file.Data)
			at := random.Intn(len(code))
			code = code[:at] + code[min(at+[]int{1, 5, len(code)}[random.Intn(3)], len(code)):]
			if r := testenv.Must(Run(code, amd64)); r.Problem != nil && r.Problem.Line > strings.Count(code, "\n")+1 {
				t.Errorf("%+v, in:\n%s", r.Problem, code)
			}
		}
	}
}

func TestAResultSavedInFormat3StillHolds(t *testing.T) {
	var saved Result
	if err := json.Unmarshal(testenv.Must(os.ReadFile("testdata/format-3.json")), &saved); err != nil {
		t.Fatal(err)
	}
	asJSON := func(r Result) (tree any) {
		_ = json.Unmarshal(testenv.Must(json.Marshal(r)), &tree)
		return tree
	}
	if diff := cmp.Diff(asJSON(saved), asJSON(testenv.Must(Run(saved.Code, saved.Target)))); diff != "" {
		t.Errorf("-saved +now:\n%s", diff)
	}
}

func TestTenThousandElementsAreWithinTheLimits(t *testing.T) {
	const code = `var s []int
for i := range 10_000 { s = append(s, i*7919%10007) }
slices.Sort(s)
slices.Reverse(s)
fmt.Println(s[0], slices.Contains(s, -1), len(slices.Compact(s)), len(make([]int, 1<<40)))`
	if r := testenv.Must(Run(code, amd64)); r.Stdout != "10006 false 10000 1099511627776\n" {
		t.Errorf("%q, %+v", r.Stdout, r.Problem)
	}
}
