package trial_test

import (
	"go/ast"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/slicelab/slicelab/internal/bug/cure"
	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/kernelext/blame/internal/trial"
)

func TestACureThatDoesNotBuildIsAnErrorAndNoVerdict(t *testing.T) {
	dir := testenv.Unpack(t, txtar.Parse([]byte(`-- go.mod --
module m
go 1.22
-- m.go --
package m
var count = 1
-- m_test.go --
package m
import "testing"
func TestNothing(*testing.T) {}
`)))
	m := testenv.Must(load.Packages(t.Context(), load.Config{Dir: dir, Tests: true}))
	r := testenv.Must(trial.Start(t.Context(), m, trial.Flags{}, m.Tested))
	defer r.Close()
	number := m.Files[0].Syntax.Decls[0].(*ast.GenDecl).Specs[0].(*ast.ValueSpec).Values[0]
	clonesANumber := &cure.Site{Kind: cure.Stored, File: m.Files[0], Line: 2, Expr: number, Curable: true}
	_, err := r.Run(t.Context(), m.Tested[0], trial.Launch{Version: trial.Version{Diffs: []*cure.Site{clonesANumber}}})
	testenv.WantError(t, err, "a fix for m.go:2 that does not compile, which is its own fault")
}
