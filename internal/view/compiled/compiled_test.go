package compiled

import (
	"regexp"
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/request"
	"github.com/slicelab/slicelab/internal/view/viewtest"
	"github.com/slicelab/slicelab/kernelext/trace"
)

func TestALineShowsItsVerdictAndCalls(t *testing.T) {
	viewtest.Ask(t, Picture(), request.Compiled{Source: "s := make([]byte, len(os.Args))\nos.Stdout.Write(s)"}).
		Says("does not escape", "makeslice")
}

const loop = "var s []*int\nfor range 100 {\n\ts = append(s, nil)\n}\nprintln(s)"

func TestJumpsCanBeFollowed(t *testing.T) {
	shown := viewtest.Ask(t, Picture(), request.Compiled{Source: loop})
	c := shown.Result.(trace.Compilation)
	text := functionText(c.Functions[0], c.Lines)
	for _, jump := range regexp.MustCompile(`(?m)^.{6}J[A-Z]+ (\S+)`).FindAllStringSubmatch(text, -1) {
		if !strings.Contains(text, "\n"+jump[1]+":") {
			t.Errorf("%s leads nowhere in:\n%s", jump[0], text)
		}
	}
	if _, tail, _ := strings.Cut(
		text,
		"\n// the stack check's tail",
	); !strings.Contains(tail, "morestack") ||
		!strings.Contains(text, "// to line 3") {
		t.Errorf("no tail, or no jump to line 3, in:\n%s", text)
	}
	if first := strings.Join(c.Lines[0].Assembly, "\n"); strings.Contains(first, "morestack") ||
		strings.Contains(first, "TEXT") {
		t.Errorf("line 1 has the stack check:\n%s", first)
	}
}

func TestAnotherArchitecture(t *testing.T) {
	shown := viewtest.Ask(t, Picture(), request.Compiled{Source: loop, Targets: view.Targets{Arch: []string{" I386"}}}).
		Says(" 386 ", "growslice")
	if html := shown.Output().HTML; !strings.Contains(html, "MOVL") || strings.Contains(html, "MOVQ") {
		t.Error("the assembly is not that of 386")
	}
}

func TestRefusals(t *testing.T) {
	for cause, q := range map[string]request.Compiled{
		"unknown architecture":   {Source: loop, Targets: view.Targets{Arch: []string{"vax"}}},
		"go command that is on":  {Source: loop, Targets: view.Targets{Go: []string{"1.21"}}},
		"line 2: cannot use":     {Source: "s := 1\ns = \"x\""},
		"line 1: undefined: max": {Source: "println(maximum)"},
	} {
		_, err := viewtest.Try(t, Picture(), q)
		testenv.WantError(t, err, cause)
	}
}
