package bug

import (
	"go/ast"
	"go/build"
	"path/filepath"
	"testing"

	"github.com/slicelab/slicelab/internal/bug/probe"
	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/internal/testenv"
)

// The kinds must cope with code that nobody wrote for them. Here every sensor in some large packages reports.
func TestKindsJudgeAnyCode(t *testing.T) {
	for _, name := range []string{"slices", "bufio", "regexp/syntax",
		"encoding/xml", "text/template/parse", "archive/tar"} {
		m := testenv.Must(load.Packages(t.Context(), load.Config{Dir: filepath.Join(build.Default.GOROOT, "src", name),
			Patterns: []string{"."}}))
		m.CheckTogether()
		code := syntax.New(m.Files[0], m.Files[1:]...)
		p := NewPass(code)
		var observations []Observation
		observe := func(what probe.What, n ast.Node, count int) {
			observations = append(observations, Observation{probe.Observation{What: what, Count: count}, n, n})
		}
		for n := range code.Nodes() {
			for _, sensor := range p.Sensors(n) {
				switch sensor {
				case Keep, Rows:
					observe(probe.Changed, n, int(sensor-Keep))
					observe(probe.Repeated, n, 0)
				case Reach:
					observe(probe.Ran, n, 0)
				case Copy:
					observe(probe.CopiedShort, n, 0)
				case Cut:
					observe(probe.Exposed, n, 2)
				case Piece:
					observe(probe.OnlyHolder, n, 0)
				}
			}
			if p.Appends(n) {
				observe(probe.Overwrote, n, 0)
				observe(probe.Changed, n, 0)
				observe(probe.Diverged, n, 0)
			}
		}
		suspects := Suspects(code, observations)
		for _, s := range suspects {
			if Named(s.Kind).Forms[s.Form].Explanation == "" {
				t.Errorf("%s has no form %q", s.Kind, s.Form)
			}
		}
		if len(suspects) == 0 {
			t.Errorf("%s has no suspect among %d observations", name, len(observations))
		}
	}
}
