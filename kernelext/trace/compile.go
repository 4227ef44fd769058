package trace

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/sim"
)

var (
	escapeVerdict = regexp.MustCompile(`escape|^moved to heap|^leaking param|^zero-copy`)
	memoryCall    = regexp.MustCompile(`(?i)slice|^memmove|^memclr|^newobject|^mallocgc|^concat|^convT`)
)

// Compilation is what the compiler made of a snippet.
type Compilation struct {
	Source sim.Source     `json:"source"`
	Target sim.Target     `json:"target"`
	Lines  []CompiledLine `json:"lines"`
}

// CompiledLine is one line of source.
type CompiledLine struct {
	Line     int      `json:"line"`
	Code     string   `json:"code"`
	Verdicts []string `json:"verdicts,omitempty"` // of escape analysis
	Calls    []string `json:"calls,omitempty"`    // to the runtime, for memory
	Assembly []string `json:"assembly,omitempty"`
}

// Compile builds code, in any form that [Run] takes, and reports what the
// compiler made of each line. The code is not run.
func Compile(ctx context.Context, code string) (Compilation, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, maxBuildTime, errSlowBuild)
	defer cancel()
	w, err := load(ctx, code, Options{})
	if err != nil {
		return Compilation{}, err
	}
	defer w.remove()
	r, err := w.report(ctx)
	if err != nil {
		return Compilation{}, err
	}
	c := Compilation{Source: sim.Measured, Target: w.Target}
	for i, text := range strings.Split(strings.TrimRight(w.code, " \t\n"), "\n") {
		c.Lines = append(c.Lines, r.describe(i+1, text))
	}
	return c, nil
}

func (r *report) describe(line int, code string) CompiledLine {
	l := CompiledLine{Line: line, Code: code}
	for _, v := range r.verdicts {
		// The list of a variadic call is in nobody's source.
		if v.line == line && escapeVerdict.MatchString(v.text) && !strings.HasPrefix(v.text, "... argument") && !slices.Contains(l.Verdicts, v.text) {
			l.Verdicts = append(l.Verdicts, v.text)
		}
	}
	for _, f := range r.functions {
		for _, i := range f.instructions {
			if i.line != line || strings.TrimSpace(code) == "" {
				continue
			}
			l.Assembly = append(l.Assembly, i.text)
			if call := i.runtimeCall(); memoryCall.MatchString(call) && !slices.Contains(l.Calls, call) {
				l.Calls = append(l.Calls, call)
			}
		}
	}
	return l
}
