package trace

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/slicelab/slicelab/internal/bug"
	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/render/text"
	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/internal/view/request"
	"github.com/slicelab/slicelab/internal/view/viewtest"
	"github.com/slicelab/slicelab/kernelext/trace"
)

func ask(tb testing.TB, code string) viewtest.Shown {
	return viewtest.Ask(tb, Picture(), request.Trace{Source: code})
}

func TestGolden(t *testing.T) {
	ask(t, "a := []int64{1, 2}\nb := append(a, 3)\nb[0] = 9\nfmt.Println(a, b)").Golden("trace")
}

func TestNoFindingSaysWhatWasLookedFor(t *testing.T) {
	shown := ask(t, "header := make([]byte, 4)\nfmt.Println(append(header, 1))").
		Says("0 findings, 1 note", "Note, line 2 (step 2): The make", "That may be meant",
			"No finding. The program ran twice").HasFacts(`"findings":[]`)
	fold := shown.Doc().Blocks[3].Fold
	for _, kind := range shown.Result.(Report).Checked {
		if sought := bug.Named(kind).Summary; !strings.Contains(fold.Blocks[0].Text, sought) ||
			strings.Contains(text.Render(shown.Doc()), sought) {
			t.Errorf("%s is not in the fold, or is in the text form", kind)
		}
	}
}

func firstAlert(d doc.Doc) doc.Frame {
	frames := framesOf(d)
	return frames[slices.IndexFunc(frames, func(f doc.Frame) bool { return f.Alerts != nil })]
}

func TestWorkerPoolShowsTheBufferAndItsJob(t *testing.T) {
	t.Parallel()
	alert := firstAlert(ask(t, `jobs, done := make(chan []byte, 2), make(chan bool)
buf := make([]byte, 3)
for _, word := range []string{"one", "two"} {
copy(buf, word)
jobs <- buf
}
close(jobs)
go func() {
for job := range jobs { fmt.Println(string(job)) }
done <- true
}()
<-done`).Doc())
	if alert.Line != 4 || alert.Fix != 5 || !strings.Contains(alert.Scene.Plain, "buf: len 3, cap 3, at A") ||
		!strings.Contains(alert.Scene.Plain, "buf (line 5): len 3, cap 3, at A") ||
		!strings.Contains(alert.Alerts[0],
			"The harm is done at line 4. The line to fix is line 5.") {
		t.Errorf("at line %d, to fix %d: %q\n%s", alert.Line, alert.Fix, alert.Alerts, alert.Scene.Plain)
	}
}

const inAConstructor = `type order struct{ items []string }
func newOrder(base []string, dish string) order {
	return order{
		items: append(base, dish),
	}
}
base := append(make([]string, 0, 4), "fork")
a := newOrder(base, "soup")
b := newOrder(base, "pie")
fmt.Println(a, b)`

func TestFindingShowsItsEvidenceAndItsLine(t *testing.T) {
	shown := ask(t, inAConstructor).
		Says("overwrite, line 4", "main's a.items[1]", "- items: append(base, dish),",
			"+ items: append(slices.Clip(base), dish),",
			"as written: {[fork pie]} {[fork pie]}", "as fixed:   {[fork soup]} {[fork pie]}", "ran 3 times").
		HasFacts(`"message":"This append had spare`, `"cure":"Make the append copy`)
	alert := firstAlert(shown.Doc())
	if alert.Line != 4 || alert.Named.Text != "a.items (main)" ||
		alert.Caption != "newOrder, after the append on line 4" || alert.Focus.Fill != doc.Yellow ||
		!strings.Contains(alert.Scene.Plain, `"pie"`) {
		t.Errorf("the alert is at line %d, %q, with the focus %+v", alert.Line, alert.Caption, alert.Focus)
	}
	checkArraysKeepTheirPlaces(t, shown.Doc())
}

func TestFindingsCanBeHeldBack(t *testing.T) {
	d := viewtest.Ask(t, Picture(), request.Trace{Source: inAConstructor, HoldBack: true}).Doc()
	if shown := text.Render(d); regexp.MustCompile(`overwrite|finding|after the append`).MatchString(shown) {
		t.Errorf("it is given away:\n%s", shown)
	}
	if fold := d.Blocks[len(d.Blocks)-1].Fold; !strings.Contains(fold.Blocks[0].Alert, "overwrite, line 4") ||
		fold.Open {
		t.Errorf("%+v", fold)
	}
}

func TestPanicAndDifferentOutputsAreToldFirst(t *testing.T) {
	d := ask(t, "s := []int{os.Getpid()}\nfmt.Println(s)\ns[len(s)] = 1").Doc()
	if !strings.Contains(d.Blocks[0].Alert, "line 3, in s[len(s)] = 1: panic: runtime error") ||
		!strings.Contains(d.Blocks[1].Alert, "printed something other than") {
		t.Error(text.Render(d))
	}
}

func TestMillionAppendsMakeASmallOutput(t *testing.T) {
	shown := ask(
		t,
		"var s []int\nfor i := range 1_000_000 {\ns = append(s, i)\n}\nfmt.Println(len(s))",
	).HasFacts(`"notices":["Findings are looked for`)
	if size := viewtest.Bytes(shown.Output()); size > 500_000 {
		t.Errorf("%d B of output", size)
	}
}

func TestResultOfTheFirstReleaseIsDrawn(t *testing.T) {
	var r trace.Result
	if err := json.Unmarshal(
		[]byte(
			`{"source":"measured","target":{"go":"1.26","arch":"amd64"},"code":"f()","stdout":"","exit":-1,"stopped":"it ran too long",
		"steps":[{"line":1,"kind":"stopped","func":"main","headers":[],"arrays":[],"message":"Stopped here."}],
		"findings":[{"kind":"overwrite","line":1,"step":0,"message":"It wrote.","cure":"Clip it."}]}`,
		),
		&r,
	); err != nil {
		t.Fatal(err)
	}
	viewtest.Ask(t, Picture(), r).Says("overwrite, line 1 (step 1): It wrote. Clip it.", "stopped: it ran too long")
}

func TestDifferingLines(t *testing.T) {
	same, long := strings.Repeat("same\n", 20), strings.Repeat("x", 200)
	for _, c := range [][4]string{
		{same + "a\n" + same, same + "b\n" + same, "a", "b"},
		{long + "a", long + "b", "…" + long[:25] + "a", "…" + long[:25] + "b"},
		{"ok\na", "ok\nb\nc", "ok|a", "ok|b|c"},
	} {
		if a, b := differingLines(c[0], c[1]); strings.Join(a, "|") != c[2] || strings.Join(b, "|") != c[3] {
			t.Errorf("got %q and %q, want %q", a, b, c[2:])
		}
	}
}

// BenchmarkAgainstGoRun interleaves the two, with the source changed each time.
func BenchmarkAgainstGoRun(b *testing.B) {
	source, file := string(testenv.Must(os.ReadFile("testdata/thirty-lines.go.txt"))), filepath.Join(b.TempDir(),
		"main.go")
	for _, noCures := range []bool{true, false} {
		b.Run(fmt.Sprint("cures=", !noCures), func(b *testing.B) {
			ask(b, source)
			var plain, traced time.Duration
			for b.Loop() {
				changed := fmt.Sprintf("%s\nfunc init() { print(%d) }\n", source, time.Now().UnixNano()%1e11)
				testenv.WriteFile(b, file, changed)
				start := time.Now()
				testenv.Must(exec.Command("go", "run", file).Output())
				plain, start = plain+time.Since(start), time.Now()
				viewtest.Ask(b, Picture(), request.Trace{Source: changed, NoCures: noCures}).Output()
				traced += time.Since(start)
			}
			b.ReportMetric(float64(traced)/float64(plain), "×go-run")
		})
	}
}

func TestDeletionIsTheLineThatIsMarked(t *testing.T) {
	t.Parallel()
	alert := firstAlert(ask(t,
		"s := []int{2, 2, 3}\nfor i := range s {\nif i < len(s) && s[i] == 2 {\ns = append(s[:i], s[i+1:]...)\n}\n"+
			"}\nfmt.Println(s)").Doc())
	if alert.Line != 4 || alert.Fix != 2 || strings.Contains(alert.Alerts[0], "line 3") ||
		strings.Contains(alert.Alerts[0], "`") {
		t.Errorf("at line %d, to fix %d: %q", alert.Line, alert.Fix, alert.Alerts)
	}
}

func TestChangedFieldOfALongStructShows(t *testing.T) {
	t.Parallel()
	frames := framesOf(ask(t, `type user struct{ name, mail string; age int }
users := slices.Repeat([]user{{"Wilhelmina", "wilhelmina@example.com", 30}}, 4)
users[2].age = 31`).Doc())
	if !slices.ContainsFunc(frames[1].Scene.Labels, func(l doc.Label) bool { return l.Text == "{…31}" }) {
		t.Errorf("%+v", frames[1].Scene.Labels)
	}
}

func TestExpectedOutputIsCompared(t *testing.T) {
	t.Parallel()
	ask(t, "s := []int{1}\nt := s[:1]\nt[0] = 2\nfmt.Println(s)\n// Output: [3]").
		Says("the output is not as expected", "no fix that was tried",
			"expected: [3]", "printed:  [2]", "Note, line 2", "as fixed:   [1]")
}
