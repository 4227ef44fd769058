package view_test

import (
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/render/csv"
	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/explain"
	"github.com/slicelab/slicelab/internal/view/growth"
	"github.com/slicelab/slicelab/internal/view/history"
	"github.com/slicelab/slicelab/internal/view/strategies"
	"github.com/slicelab/slicelab/internal/view/viewtest"
	"github.com/slicelab/slicelab/sim"
)

var (
	word = view.Element{From: view.FromSize, Size: 8}
	rust = view.Policies{{Name: "rust"}}
)

func double(oldCap, need int64) int64 { return max(2*oldCap, need) }

func TestTheNameOfAPolicyIsNoFormula(t *testing.T) {
	mine := view.Policies{sim.NewPolicy("=1+1", double)}
	s := viewtest.Host.NewSlice(sim.Byte)
	s.Policy = mine[0]
	s.Append(1)
	for p, given := range map[*view.Picture]any{
		growth.Picture():     growth.Request{Element: word, N: 1, Policies: mine},
		explain.Picture():    explain.Request{Element: word, Add: 1, Policies: mine},
		strategies.Picture(): strategies.Request{Element: word, Lengths: []int64{1}, Policies: mine},
		history.Picture():    s,
	} {
		if saved := string(testenv.Must(csv.Render(viewtest.Ask(t, p, given).Doc()))); !strings.Contains(saved,
			",'=1+1") {
			t.Errorf("%s: %s", p.Name, saved)
		}
	}
}

func TestAFunctionIsNotTakenForThePolicyOfItsName(t *testing.T) {
	both := view.Policies{{}, sim.NewPolicy("go", double)}
	viewtest.Ask(t, explain.Picture(), explain.Request{Element: word, Add: 1, Policies: both}).Says("your policy go")
	viewtest.Ask(t, strategies.Picture(), strategies.Request{Element: word, Lengths: []int64{1}, Policies: both}).
		Says("your policy go")
}

func TestALibraryIsNamedByItsElementWhereThatDiffers(t *testing.T) {
	q := growth.Request{Element: viewtest.Type("int"), N: 9, Policies: rust}
	q.Arch = []string{"amd64", "386"}
	viewtest.Ask(t, growth.Picture(), q).Says("Rust Vec (1.95), 8 B elements  ", "Rust Vec (1.95), 4 B elements  ")
}

func TestAnUnknownReleaseIsRefusedWithALibraryToo(t *testing.T) {
	q := growth.Request{Targets: view.Targets{Go: []string{"foo"}}, Element: word, Policies: rust}
	if _, err := viewtest.Try(t, growth.Picture(), q); err == nil || !strings.Contains(err.Error(), `release "foo"`) {
		t.Error(err)
	}
}
