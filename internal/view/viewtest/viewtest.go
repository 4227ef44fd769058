// Package viewtest holds what the tests of pictures share.
package viewtest

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/render/html"
	"github.com/slicelab/slicelab/internal/render/plot"
	"github.com/slicelab/slicelab/internal/render/text"
	"github.com/slicelab/slicelab/internal/serve/export"
	"github.com/slicelab/slicelab/internal/serve/wire"
	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/sim"
	"github.com/slicelab/slicelab/sim/typeexpr"
)

// Host is the default target of a request under test, whatever runs it.
var Host = sim.Target{Go: 26, Arch: "amd64"}

// Type returns the element that an expression names.
func Type(expr string) view.Element { return view.Element{From: view.FromExpr, Expr: expr} }

// Try gives a picture a request or a result.
func Try(tb testing.TB, p *view.Picture, given any) (view.Answer, error) {
	env := view.Env{Host: Host, ParseType: typeexpr.Parse, Progress: func(string) {}}
	return view.Gallery{p}.Answer(tb.Context(), env, given)
}

// Shown is an answer in one look, under test.
type Shown struct {
	view.Answer
	Look view.Look
	tb   testing.TB
}

// Ask is [Try] for what must succeed.
func Ask(tb testing.TB, p *view.Picture, given any) Shown {
	tb.Helper()
	a, err := Try(tb, p, given)
	if err != nil {
		tb.Fatal(err)
	}
	return Shown{Answer: a, tb: tb}
}

// As returns the answer in another look.
func (s Shown) As(look view.Look) Shown {
	s.Look = look
	return s
}

// Doc returns the document.
func (s Shown) Doc() doc.Doc { return testenv.Must(s.Answer.Doc(s.Look)) }

// Output returns what a notebook would get.
func (s Shown) Output() wire.Output { return testenv.Must(export.Output(s.Answer, s.Look)) }

// Says fails the test unless the text holds each of the phrases.
func (s Shown) Says(phrases ...string) Shown {
	s.tb.Helper()
	return s.holds(text.Render(s.Doc()), phrases)
}

// HasFacts fails the test unless the JSON holds each of the fragments.
func (s Shown) HasFacts(fragments ...string) Shown {
	s.tb.Helper()
	return s.holds(string(testenv.Must(json.Marshal(s.Result))), fragments)
}

func (s Shown) holds(text string, parts []string) Shown {
	s.tb.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			s.tb.Errorf("no %q in:\n%.4000s", part, text)
		}
	}
	return s
}

// SVG returns the still picture, as a page shows it.
func (s Shown) SVG() []byte {
	d := s.Doc()
	switch b := testenv.Must(d.Picture()); {
	case b.Chart != nil:
		return testenv.Must(plot.Figure(b.Chart, d)).SVG
	case b.Stepper != nil:
		return html.SVG(b.Stepper.Highlight().Still)
	default:
		return html.SVG(b.Scene)
	}
}

// Golden compares the still picture with testdata/name.svg, and checks that the output is not blank.
func (s Shown) Golden(name string) Shown {
	s.tb.Helper()
	testenv.Golden(s.tb, name+".svg", s.SVG())
	if out := s.Output(); !strings.Contains(out.HTML, `<img alt="`) || strings.Contains(out.HTML, `alt=""`) ||
		!strings.Contains(out.Text, s.Doc().Label) {
		s.tb.Errorf("%s lacks a still picture, alt text or a label", name)
	}
	return s
}

// Markup is text that would break out of HTML, SVG or a template.
const Markup = "<b>\"{{.}}\x00\xff"

// KeepsMarkupAsText fails the test unless [Markup], which the answer must hold, stays text in every form.
func (s Shown) KeepsMarkupAsText() {
	s.tb.Helper()
	if out := s.Output(); strings.Contains(out.HTML, "<b>\"") || !strings.Contains(out.Text, `<b>"{{.}}\x00\xff`) {
		s.tb.Errorf("the markup is not shown as text:\n%s", out.Text)
	}
	for _, svg := range [][]byte{s.SVG(), testenv.Must(plot.File(s.Doc(), "svg"))} {
		var err error
		for parser := xml.NewDecoder(bytes.NewReader(svg)); err == nil; {
			_, err = parser.Token()
		}
		if !errors.Is(err, io.EOF) || bytes.Contains(svg, []byte("<b>")) {
			s.tb.Errorf("%v in %s", err, svg)
		}
	}
}

// Bytes is about what an output adds to a notebook.
func Bytes(out wire.Output) int {
	return len(out.HTML) + len(out.Text) + len(out.Result) + len(out.PNG)*4/3
}

// Benchmark times working out and drawing an answer.
func Benchmark(b *testing.B, name string, ask func(testing.TB) Shown) {
	b.Run(name, func(b *testing.B) {
		b.ReportAllocs()
		var out wire.Output
		for b.Loop() {
			out = ask(b).Output()
		}
		b.ReportMetric(float64(Bytes(out))/1000, "KB-out")
	})
}
