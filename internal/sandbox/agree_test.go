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

	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/sim"
)

var arch = flag.String("arch", runtime.GOARCH, "that programs are compared on")

var seed = flag.Int64("seed", 0, "of the generated programs")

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

func TestEachStepAgreesWithTheToolchain(t *testing.T) {
	eachToolchain(t, func(t *testing.T, toolchain testenv.Toolchain, target sim.Target, count int) {
		programs := generate(t, target, count, target.Go == sim.Host().Go)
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

// generate keeps most panics out, so that programs get far. What the sandbox says does not compile, must not.
func generate(t *testing.T, target sim.Target, count int, checkRefusals bool) (programs []watched) {
	random, imports := rand.New(rand.NewSource(*seed+int64(target.Go))), importer.Default()
	for len(programs) < count {
		g := generator{random, elemTypes[random.Intn(len(elemTypes))]}
		p := watched{g.write(prelude)}
		for len(p) < 9 {
			longer := append(slices.Clip(p), g.write("$statement"))
			r := testenv.Must(Run(longer.code(), target))
			if r.Problem != nil && r.Problem.Kind == Invalid && checkRefusals && compiles(r.Code, imports) {
				t.Fatalf("%+v, in:\n%s", r.Problem, r.Code)
			}
			if r.Problem == nil && r.Panic == "" {
				p = longer
			} else if r.Problem == nil && random.Intn(12) == 0 {
				p = longer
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
	config := types.Config{
		Importer: imports,
		Error:    func(err error) { ok = ok && strings.Contains(err.Error(), "and not used") },
	}
	_, _ = config.Check("p", files, []*ast.File{file}, nil) // Error has seen it
	return ok
}

func runReally(t *testing.T, toolchain testenv.Toolchain, programs []watched) string {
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
	return toolchain.Run(t, *arch, file)
}

func disagreement(p watched, r Result, actual outcome) string {
	for i, variables := range actual.Lines {
		var last Step
		for _, s := range r.Steps {
			if s.Line == i+1 {
				last = s
			}
		}
		headers := last.Headers
		if last.Line == 0 || len(headers) < len(variables) {
			if strings.HasPrefix(p[i], "for") { // which changed nothing
				continue
			}
			return fmt.Sprintf("line %d has %d headers, and really %d", i+1, len(headers), len(variables))
		}
		for j, v := range variables {
			h := headers[j]
			if h.Cap != v.Cap || h.Len != v.Len || h.Kind == "slice" && (h.Data == 0) != v.Nil {
				return fmt.Sprintf("after line %d, %+v is really %+v", i+1, h, v)
			}
			for _, a := range last.Arrays {
				for _, c := range a.Cells {
					if b, err := strconv.ParseUint(c.Value, 16, 8); err == nil && a.Hex {
						c.Value = fmt.Sprint(b)
					}
					if at := c.Index - h.Offset/a.CellSize; a.Name == h.Array && at >= 0 && at < int64(len(v.Cells)) &&
						v.Cells[at] != c.Value {
						return fmt.Sprintf("after line %d, %s[%d] is %s, and really %s", i+1, h.Name, at, c.Value,
							v.Cells[at])
					}
				}
			}
		}
	}
	isOther := slices.ContainsFunc(r.Doubts, func(d Doubt) bool { return d.Panic == actual.Panic })
	if strconv.Quote(r.Stdout) != actual.Stdout || r.Panic != actual.Panic && !isOther ||
		r.Panic != "" && r.PanicLine != len(actual.Lines)+1 {
		return fmt.Sprintf("it gives %q and %q on line %d, and really %s and %q after line %d",
			r.Stdout, r.Panic, r.PanicLine, actual.Stdout, actual.Panic, len(actual.Lines))
	}
	return ""
}
