package sandbox

import (
	"encoding/json"
	"flag"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"math/rand"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/live"
	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/sim"
)

var all = flag.Bool("all", false, "compare thousands of programs, and some on each toolchain of SLICELAB_TOOLCHAINS")

// outcome is what testdata/harness.go.txt reports of a program.
type outcome struct {
	Lines [][]struct {
		Len, Cap int64
		Nil      bool
		Cells    []string
	}
	Stdout, Panic string
}

func TestProgramsAgreeWithTheToolchain(t *testing.T) {
	for i, toolchain := range testenv.Toolchains(t) {
		count := map[bool]int{false: 200, true: 2000}[*all]
		if i > 0 && !*all {
			break
		} else if i > 0 {
			count = 100
		}
		t.Run(toolchain.Release.String(), func(t *testing.T) {
			target := sim.Target{Go: toolchain.Release, Arch: runtime.GOARCH}
			programs := generate(t, target, count, i == 0)
			reports, panics := json.NewDecoder(strings.NewReader(runReally(t, toolchain, programs))), 0
			for _, p := range programs {
				var actual outcome
				if err := reports.Decode(&actual); err != nil {
					t.Fatal(err)
				}
				if fault := disagreement(p, testenv.Must(Run(p.code(), target)), actual); fault != "" {
					t.Errorf("%s, in:\n%s", fault, p.code())
				}
				panics += min(len(actual.Panic), 1)
			}
			if panics < count/10 || panics > count/2 {
				t.Errorf("%d of %d programs panic", panics, count)
			}
		})
	}
}

// generate keeps most panics out, so that programs get far. What the sandbox says does not compile, must not.
func generate(t *testing.T, target sim.Target, count int, checkRefusals bool) (programs []program) {
	random, imports := rand.New(rand.NewSource(int64(target.Go))), importer.Default()
	for len(programs) < count {
		g := generator{random, elemTypes[random.Intn(len(elemTypes))]}
		p := program{lines: []string{g.write(prelude)}, quiet: len(programs)%5 == 4}
		for len(p.lines) < 9 {
			line := g.write("$statement")
			if p.quiet && strings.HasPrefix(line, "fmt") {
				continue
			}
			r := testenv.Must(Run(p.code()+"\n"+line, target))
			if r.Problem != nil && r.Problem.Kind == Invalid && checkRefusals && compiles(r.Code, imports) {
				t.Fatalf("%+v, in:\n%s", r.Problem, r.Code)
			}
			if r.Problem == nil && r.Panic == "" {
				p.lines = append(p.lines, line)
			} else if r.Problem == nil && random.Intn(12) == 0 {
				p.lines = append(p.lines, line)
				break
			}
		}
		programs = append(programs, p)
	}
	return programs
}

func compiles(code string, imports types.Importer) bool {
	files, ok := token.NewFileSet(), true
	file := testenv.Must(parser.ParseFile(files, "", "package p; import (`fmt`; `slices`); func _() {"+code+"\n}", 0))
	config := types.Config{Importer: imports, Error: func(err error) { ok = ok && strings.Contains(err.Error(), "and not used") }}
	_, _ = config.Check("p", files, []*ast.File{file}, nil) // Error has seen it
	return ok
}

func runReally(t *testing.T, toolchain testenv.Toolchain, programs []program) string {
	var functions, names strings.Builder
	for i, p := range programs {
		functions.WriteString(p.function(i))
		fmt.Fprintf(&names, "p%d, ", i)
	}
	harness := string(testenv.Must(os.ReadFile("testdata/harness.go.txt")))
	if toolchain.Release >= 21 {
		harness = strings.Replace(harness, `"os"`, `"os"; "slices"`, 1)
	}
	file := filepath.Join(t.TempDir(), "main.go")
	testenv.WriteFile(t, file, harness+functions.String()+"var programs = []func(){"+names.String()+"}\n")
	return toolchain.Run(t, runtime.GOARCH, file)
}

func disagreement(p program, r Result, actual outcome) string {
	offHeap := false
	for i, variables := range actual.Lines {
		var headers []live.Header
		var last Step
		for _, s := range r.Steps {
			if s.Line == i+1 {
				// A folded call is not listed, and may have had a stack buffer too.
				last, offHeap = s, offHeap || s.Folded > 0 || slices.ContainsFunc(s.Calls, func(c Call) bool { return c.OffHeap != nil })
			}
		}
		if p.quiet && offHeap {
			return ""
		}
		for _, h := range last.Headers {
			if !p.quiet || slices.Contains([]string{"a", "b", "c", "y", "z"}, h.Name) {
				headers = append(headers, h)
			}
		}
		if last.Line == 0 || len(headers) < len(variables) {
			if strings.HasPrefix(p.lines[i], "for") { // with no round
				continue
			}
			return fmt.Sprintf("line %d has %d headers, and really %d", i+1, len(headers), len(variables))
		}
		for j, v := range variables {
			h := headers[j]
			if h.Cap != v.Cap || !p.quiet && (h.Len != v.Len || h.Kind == "slice" && (h.Data == 0) != v.Nil) {
				return fmt.Sprintf("after line %d, %+v is really %+v", i+1, h, v)
			}
			for _, a := range last.Arrays {
				for _, c := range a.Cells {
					if b, err := strconv.ParseUint(c.Value, 16, 8); err == nil && a.Hex {
						c.Value = fmt.Sprint(b)
					}
					if at := c.Index - h.Offset/a.CellSize; a.Name == h.Array && at >= 0 && at < int64(len(v.Cells)) && v.Cells[at] != c.Value {
						return fmt.Sprintf("after line %d, %s[%d] is %s, and really %s", i+1, h.Name, at, c.Value, v.Cells[at])
					}
				}
			}
		}
	}
	if p.quiet && slices.ContainsFunc(r.Steps[len(r.Steps)-1].Calls, func(c Call) bool { return c.OffHeap != nil }) {
		return ""
	}
	if strconv.Quote(r.Stdout) != actual.Stdout || r.Panic != actual.Panic && !slices.Contains(r.OtherPanics, actual.Panic) || r.Panic != "" && r.PanicLine != len(actual.Lines)+1 {
		return fmt.Sprintf("it gives %q and %q on line %d, and really %s and %q after line %d", r.Stdout, r.Panic, r.PanicLine, actual.Stdout, actual.Panic, len(actual.Lines))
	}
	return ""
}
