package footprint

import (
	"fmt"
	"go/parser"
	"go/token"
	"strings"
	"testing"

	pprof "github.com/google/pprof/profile"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/serve/export"
	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/internal/view/viewtest"
	"github.com/slicelab/slicelab/kernelext/inspect"
)

type (
	user struct {
		admin      bool
		name, mail string
		active     bool
		events     []int64
		banned     bool
	}
	server struct {
		users          []*user
		pending, queue [][]byte
		onClose        func() int
	}
)

var kept *server

func leaky() *server {
	log := make([]byte, 200_000)
	kept = &server{onClose: func() int { return len(log) }}
	for i := range 4000 {
		kept.users = append(kept.users, new(user))
		if line := strings.Repeat("x", 40_000); i < 100 {
			*kept.users[i] = user{
				admin:  true,
				active: true,
				banned: true,
				name:   line[:7],
				mail:   line[10:30],
				events: make([]int64, 2, 2048),
			}
			kept.pending, kept.queue = append(kept.pending, make([]byte, 8192)), append(kept.queue, make([]byte, 4096))
		}
	}
	kept.pending, kept.queue = kept.pending[:1], kept.queue[99:]
	return kept
}

func show[T any](t *testing.T, name string, v T) viewtest.Shown {
	return viewtest.Ask(t, Picture(), testenv.Must(inspect.FootprintNamed(name, v)))
}

func TestEachLossHasItsCure(t *testing.T) {
	shown := show(t, "srv", leaky()).Golden("server").Says(
		"2 paths hold the same blocks, of 3.9 MiB in all, and use 2.6 KiB of them. To free about 3.9 MiB, "+
			"make every change below.",
		"srv.users[*].mail  2 KiB  clone the piece with strings.Clone", "srv.users[*].name  700 B  clone the piece "+
			"with strings.Clone",
		"To free about 1.6 MiB, reserve less, or keep a copy", "srv.pending has pointers past its len, "+
			"which still hold 792 KiB",
		"To free about 396 KiB, clear the elements that you cut off", "3.9 MiB of srv.users[*].mail is shared: "+
			"srv.users[*].name can reach it too",
		"Counted but not entered, so all taken as used: srv.onClose (a closure, 200 KiB)", "pages")
	if html := shown.Output().HTML; !strings.Contains(html, `title="4,095,300 B"`) {
		t.Error("no cell has the exact bytes as its tooltip")
	}
	show(
		t,
		"users",
		make([]user, 1000),
	).Says("which take 80 B each and could take 64 B", "reorder the fields: name, mail, events, admin, active, banned")
	show(t, "n", 7).Says("None: all that it reaches")
}

func TestTilesFillEveryLevel(t *testing.T) {
	file := testenv.Must(parser.ParseFile(token.NewFileSet(), "treemap.go", nil, parser.ParseComments))
	shown := show(t, "file", file)
	levels := testenv.Must(shown.Doc().Picture()).Scene.Levels
	for i, l := range levels {
		covered := 0
		for _, a := range l.Areas {
			if covered += a.W * a.H; min(a.W, a.H) < 3 || a.Opens > 0 && levels[a.Opens].Above != i {
				t.Errorf("level %d has %+v", i, a)
			}
		}
		if covered != mapWidth*mapHeight {
			t.Errorf("the tiles of %s cover %d px", l.Name, covered)
		}
		for _, text := range l.Scene.Labels {
			if text.X+doc.TextWidth(text.Text, text.Size) > l.Scene.Width {
				t.Errorf("%q is cut off", text.Text)
			}
		}
	}
	if size := viewtest.Bytes(shown.Output()); len(levels) < 10 || size > 300_000 {
		t.Errorf("%d levels in %d B", len(levels), size)
	}
}

func TestPprofHasEveryPathUnderItsParents(t *testing.T) {
	shown := show(t, "srv", leaky())
	p := testenv.Must(
		pprof.ParseData(testenv.Must(export.Encode(shown.Answer, shown.Look, export.FormatOf("heap.pb.gz")))),
	)
	var total int64
	var stack []string
	for _, s := range p.Sample {
		total += s.Value[0]
	}
	for _, at := range p.Sample[0].Location {
		stack = append(stack, at.Line[0].Function.Name)
	}
	if got := fmt.Sprint(stack); total != shown.Result.(inspect.Retained).Bytes ||
		got != "[srv.users[*].mail srv.users[*] srv.users srv]" {
		t.Errorf("%d B, first at %s", total, got)
	}
}

func TestAnEditedFootprintIsRefused(t *testing.T) {
	r := testenv.Must(inspect.Footprint(leaky()))
	r.Paths[0].Parent = r.Paths[0].Path
	_, err := viewtest.Ask(t, Picture(), r).Answer.Doc(viewtest.Shown{}.Look)
	testenv.WantError(t, err, "not a whole footprint")
}

func TestTextStaysText(t *testing.T) { show(t, viewtest.Markup, leaky()).KeepsMarkupAsText() }
