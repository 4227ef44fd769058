package trace

import (
	"context"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/listing"
	"github.com/slicelab/slicelab/kernelext/trace/internal/program"
	"github.com/slicelab/slicelab/kernelext/trace/internal/snippet"
	"github.com/slicelab/slicelab/sim"
)

// Compilation is what the compiler made of a snippet.
type Compilation struct {
	Source    sim.Source         `json:"source"`
	Target    sim.Target         `json:"target"`
	Lines     []CompiledLine     `json:"lines"`
	Functions []CompiledFunction `json:"functions,omitempty"`
}

// CompiledLine is one line of source.
type CompiledLine struct {
	Line     int      `json:"line"`
	Code     string   `json:"code"`
	Verdicts []string `json:"verdicts,omitempty"` // of escape analysis
	Calls    []string `json:"calls,omitempty"`    // to the runtime, for memory
	Assembly []string `json:"assembly,omitempty"` // with the labels of Functions
}

// CompiledFunction is a Name and its Instructions in order. Each has an Offset,
// a Text, any Label of its own and Target of a jump, and the Line that it is for.
type CompiledFunction = listing.Function

// Compile builds code, in any form that [Run] takes, and reports what the
// compiler made of each line. The code is not run.
func Compile(ctx context.Context, code string) (Compilation, error) { return CompileFor(ctx, code, "") }

// CompileFor is [Compile] for an architecture, or for the go command's own if that is "".
func CompileFor(ctx context.Context, code, arch string) (Compilation, error) {
	env, err := crossCompiling(arch)
	if err != nil {
		return Compilation{}, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, maxBuildTime, errSlowBuild)
	defer cancel()
	p, err := program.Load(ctx, code, program.Config{Env: env})
	if err != nil {
		return Compilation{}, err
	}
	defer p.Close()
	output, err := p.CompilerOutput(ctx)
	if err != nil {
		return Compilation{}, err
	}
	c := Compilation{Source: sim.Measured, Target: p.Module.Target, Functions: listing.Parse(output, snippet.FileName)}
	for i, text := range strings.Split(strings.TrimRight(p.Snippet.Code, " \t\n"), "\n") {
		c.Lines = append(c.Lines, CompiledLine{Line: i + 1, Code: text})
	}
	c.addVerdicts(output)
	c.addAssembly()
	return c, nil
}

func crossCompiling(name string) (env []string, err error) {
	if name == "" {
		return nil, nil
	}
	switch arch, err := sim.ParseArch(name); arch {
	case runtime.GOARCH:
		return []string{"GOARCH=" + arch}, nil
	case "wasm":
		return []string{"GOARCH=wasm", "GOOS=js"}, nil
	default: // only Linux has all the others
		return []string{"GOARCH=" + arch, "GOOS=linux", "CGO_ENABLED=0"}, err
	}
}

var (
	// Far along a line there is no column.
	escapeVerdict = regexp.MustCompile(
		`(?m)^(?:\S.*/)?` + snippet.FileName +
			`:(\d+)(?::\d+)?: ((?:.*escape|moved to heap|leaking param|zero-copy).*)`,
	)
	memoryCall = regexp.MustCompile(`(?i)slice|^memmove|^memclr|^newobject|^mallocgc|^concat|^convT`)
)

// line returns nil for a number that has no code, as in what was added to the snippet.
func (c Compilation) line(number int) *CompiledLine {
	if number < 1 || number > len(c.Lines) || strings.TrimSpace(c.Lines[number-1].Code) == "" {
		return nil
	}
	return &c.Lines[number-1]
}

func (c Compilation) addVerdicts(output string) {
	for _, m := range escapeVerdict.FindAllStringSubmatch(output, -1) {
		number, _ := strconv.Atoi(m[1])
		// The list of a variadic call is in nobody's source.
		if l := c.line(number); l != nil && !strings.HasPrefix(m[2], "... argument") &&
			!slices.Contains(l.Verdicts, m[2]) {
			l.Verdicts = append(l.Verdicts, m[2])
		}
	}
}

func (c Compilation) addAssembly() {
	for _, f := range c.Functions {
		for _, i := range f.Instructions {
			l := c.line(i.Line)
			if l == nil {
				continue
			}
			if i.Label != "" {
				l.Assembly = append(l.Assembly, i.Label+":")
			}
			l.Assembly = append(l.Assembly, i.Text)
			if call := i.RuntimeCall(); memoryCall.MatchString(call) && call != "printslice" &&
				!slices.Contains(l.Calls, call) {
				l.Calls = append(l.Calls, call)
			}
		}
	}
}
