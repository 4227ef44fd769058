package sandbox

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"math/rand"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/sim"
)

// These tests compare the Output with that of a plain go run. Nothing is added to a program, so each
// slice escapes or not as it would for a user.

func eachToolchain(t *testing.T, test func(t *testing.T, toolchain testenv.Toolchain, target sim.Target, count int)) {
	for i, toolchain := range testenv.Toolchains(t) {
		count := map[bool]int{false: 200, true: 2000}[*all]
		if i > 0 && !*all {
			break
		} else if i > 0 {
			count = 300
		}
		t.Run(toolchain.Release.String(), func(t *testing.T) {
			test(t, toolchain, sim.Target{Go: toolchain.Release, Arch: *arch}, count)
		})
	}
}

func TestWrittenProgramsPrintWhatGoRunPrints(t *testing.T) {
	archive := testenv.Must(txtar.ParseFile(cmp.Or(os.Getenv("SLICELAB_PROGRAMS"), "testdata/programs.txtar")))
	eachToolchain(t, func(t *testing.T, toolchain testenv.Toolchain, target sim.Target, _ int) {
		var results []Result
		for i, file := range archive.Files {
			r := testenv.Must(Run(numbered(string(file.Data), i), target))
			if r.Problem == nil {
				results = append(results, r)
			} else if target.Go >= 23 || r.Problem.Kind != Invalid && !strings.Contains(r.Problem.Detail, "before Go") {
				t.Errorf("%s: %+v", file.Name, r.Problem)
			}
		}
		compareOutputs(t, toolchain, results)
	})
}

func TestSeededProgramsPrintWhatGoRunPrints(t *testing.T) {
	eachToolchain(t, func(t *testing.T, toolchain testenv.Toolchain, target sim.Target, count int) {
		random := rand.New(rand.NewSource(*seed + int64(target.Go)))
		var results []Result
		for len(results) < count {
			g := generator{random, elemTypes[random.Intn(len(elemTypes))]}
			r := testenv.Must(Run(numbered(g.userProgram(), len(results)), target))
			if r.Problem == nil && (r.Panic == "" || random.Intn(8) == 0) {
				results = append(results, r)
			} else if r.Problem != nil && r.Problem.Kind != Invalid && !strings.Contains(r.Problem.Detail, "before Go") {
				t.Fatalf("%+v, in:\n%s", r.Problem, r.Code)
			}
		}
		compareOutputs(t, toolchain, results)
	})
}

// numbered adds a number to each name that a program declares in its package, but main, so that many fit in one build.
func numbered(code string, number int) string {
	files := token.NewFileSet()
	code = regexp.MustCompile(`(?m)^package main$|^import (".*"|\([^)]*\))`).ReplaceAllString(code, "")
	const start = "package main;"
	file := testenv.Must(parser.ParseFile(files, "", start+code, 0))
	var ends []int
	for n := range ast.Preorder(file) {
		if id, ok := n.(*ast.Ident); ok && id.Name != "main" && id.Obj != nil && file.Scope.Lookup(id.Name) == id.Obj {
			ends = append(ends, files.Position(id.End()).Offset-len(start))
		}
	}
	slices.Sort(ends)
	for _, end := range slices.Backward(ends) {
		code = fmt.Sprint(code[:end], "_", number, code[end:])
	}
	return code
}

const runEach = `
func main() {
	for _, program := range programs {
		func() {
			defer func() {
				if cause := recover(); cause != nil {
					fmt.Print("panic: ", cause)
				}
				fmt.Print("\x01\x02")
			}()
			program()
		}()
	}
}
`

var (
	qualifier = regexp.MustCompile(`\b([a-z0-9]+)\.[A-Z]`)
	address   = regexp.MustCompile(`0x[0-9a-f]{6,}`)
)

// compareOutputs wants the real output to be among the sandbox's, which should seldom be more than one.
func compareOutputs(t *testing.T, toolchain testenv.Toolchain, results []Result) {
	var functions, names, imports strings.Builder
	for i, r := range results {
		functions.WriteString(strings.Replace(r.Code, "func main()", fmt.Sprintf("func main%d()", i), 1) + "\n")
		fmt.Fprintf(&names, "main%d, ", i)
	}
	source := functions.String() + runEach + "var programs = []func(){" + names.String() + "}\n"
	for _, match := range qualifier.FindAllStringSubmatch(source, -1) {
		if line := fmt.Sprintf("import %q\n", standardPath(match[1])); standardPath(match[1]) != "" &&
			!strings.Contains(imports.String(), line) {
			imports.WriteString(line)
		}
	}
	file := filepath.Join(t.TempDir(), "main.go")
	testenv.WriteFile(t, file, "package main\n"+imports.String()+source)
	doubtful, second := 0, 0
	for i, actual := range strings.Split(toolchain.Run(t, *arch, file), "\x01\x02")[:len(results)] {
		r := results[i]
		outputs := []string{numberAddresses(r.Stdout + r.Panic)}
		for j, other := range r.OtherOutputs {
			outputs = append(outputs, numberAddresses(other+r.Doubts[j].Panic))
		}
		at := slices.Index(outputs, numberAddresses(actual))
		if at < 0 {
			t.Errorf("go run prints\n%s\nand the sandbox\n%s\nfor\n%s", actual, strings.Join(outputs, "\nor\n"), r.Code)
		}
		doubtful, second = doubtful+min(len(r.OtherOutputs), 1), second+min(max(at, 0), 1)
	}
	t.Logf("%d of %d programs have several outputs, and for %d the real one is not the first",
		doubtful, len(results), second)
	if doubtful > len(results)/6 {
		t.Errorf("%d of %d programs have several outputs", doubtful, len(results))
	}
}

// numberAddresses keeps only which addresses are equal.
func numberAddresses(output string) string {
	var seen []string
	return address.ReplaceAllStringFunc(output, func(a string) string {
		if !slices.Contains(seen, a) {
			seen = append(seen, a)
		}
		return fmt.Sprint("address", slices.Index(seen, a))
	})
}
