package profile

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/render/interactive"
	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/request"
	"github.com/slicelab/slicelab/internal/view/viewtest"
	"github.com/slicelab/slicelab/kernelext/profile/report"
	"github.com/slicelab/slicelab/sim"
)

// till is the report on the module of the lesson, with its patch.
func till() report.Report { return testenv.Must(report.Read("testdata/till.json")) }

func TestPicture(t *testing.T) {
	shown := viewtest.Ask(t, Picture(), till()).Golden("sites").
		Says("the timed part of the benchmarks", "threw away 4.2 MiB of it", "double it", "reserve len(b.Items)",
			"start at cap 37",
			"leave it: costs bytes", "98% never used", "518,848    518,848", "Passed with it: 1 test in 1 package",
			"a slice of len 1 would take 888 B", "median of 6 rounds", "+++ b/till.go").
		HasFacts(`{"file":"till.go","line":14,"allocations":6100,"bytes":1819200,`)
	if page := shown.Output().HTML; !strings.Contains(page, `title="1,819,200 B"`) ||
		!strings.Contains(page, "The option Trade(bytes)") || strings.Contains(page, "--trade") ||
		!strings.Contains(page, "not slices") {
		t.Error("the page lacks exact bytes as a tooltip, or advises a flag in place of an option")
	}
}

func TestReportsOfEarlierReleasesAreShownWhole(t *testing.T) {
	for file, says := range map[string][]string{
		"f53afac-till": {"threw away 4.3 MiB", "double it", "reserve len(b.Items)", "start at cap 37",
			"14      b.Items = append(b.Items, it)", "Passed with it: the tests in 1 package"},
		"783cdd5-till": {"till BenchmarkLunch allocates more", "another benchmark gets worse", "98% never used",
			"median of 2 rounds"},
		"783cdd5-kinds": {"could stay on the stack", "called from", "read it at its size"},
		"783cdd5-leaky": {"within the noise", "stays in use", "With 95% confidence"},
	} {
		saved := testenv.Must(report.Read("../../../kernelext/profile/report/testdata/" + file + ".json"))
		page := viewtest.Ask(t, Picture(),
			saved).HasFacts(fmt.Sprintf(`"bytes":%d,`, saved.Sites[0].Bytes)).Output().HTML
		for _, want := range says {
			if !strings.Contains(page, want) {
				t.Errorf("%s lacks %q", file, want)
			}
		}
	}
}

func TestWhatCostsMostIsOpenedAndNothingElse(t *testing.T) {
	r := till()
	r.Proof = nil
	r.Sites[3].Bytes, r.Sites[4].Allocations, r.Sites[1].InUse.Bytes = 5<<20, 1<<20, 1<<20
	for want, rank := range map[string]func(*report.Report){
		"At till.go:36 in": func(*report.Report) {},
		"At till.go:18 in": func(r *report.Report) { r.ByAllocations = true },
		"At till.go:24 in": func(r *report.Report) { r.Live = true },
	} {
		ranked := r
		rank(&ranked)
		if text := viewtest.Ask(t, Picture(), ranked).Says(want).Output().Text; strings.Count(text, "That took") != 1 ||
			len(strings.Fields(text)) > 400 {
			t.Errorf("the text is\n%s", text)
		}
	}
	r.Comparison = &report.Comparison{File: "main.json"}
	if text := viewtest.Ask(t, Picture(), r).Says("Since main.json").Output().Text; strings.Contains(text, "till.go") {
		t.Errorf("a comparison folds nothing:\n%s", text)
	}
	testenv.Must(viewtest.Ask(t, Picture(), r).Doc().Picture())
}

func TestPrintedCommandAppliesThePatch(t *testing.T) {
	lesson := testenv.Must(filepath.Abs("../../../notebooks/15-profile"))
	t.Chdir(t.TempDir())
	if err := os.CopyFS("the till", os.DirFS(lesson)); err != nil {
		t.Fatal(err)
	}
	q := request.Profile{Tests: view.Tests{Dir: "the till", TestFlags: []string{"-bench=Day", "-benchtime=1x"}},
		Patch: "it's.patch", Rounds: -1}
	blocks := viewtest.Ask(t, Picture(), q).Says("run this in a cell").Doc().Blocks
	command, inCell := strings.CutPrefix(blocks[len(blocks)-1].Code, "!")
	out, err := exec.Command("sh", "-c", command).CombinedOutput()
	if patched := testenv.Must(os.ReadFile("the till/till.go")); err != nil || !inCell ||
		!strings.Contains(string(patched), "slices.Grow") {
		t.Errorf("%s: %v, %s", command, err, out)
	}
}

func TestFiguresOfASite(t *testing.T) {
	r := till()
	r.Sites = []report.Site{testenv.Must(r.Site("till.go:14"))}
	shown := viewtest.Ask(t, Picture(), r)
	shown.As(view.Look{Metric: Ladder}).Golden("ladder").Says("1,000 slices kept")
	shown.As(view.Look{Metric: Starts}).Golden("starts").Says("simulated", "1,075,200")
	_, err := shown.Answer.Doc(view.Look{Metric: "cap"})
	testenv.WantError(t, err, "use sites, ladder or starts")
}

func TestAxesWriteSizesWithTheirUnit(t *testing.T) {
	shown := viewtest.Ask(t, Picture(), till())
	chart := testenv.Must(shown.Doc().Picture()).Chart
	if option := string(testenv.Must(interactive.Option(interactive.Chart(chart)))); !strings.Contains(option,
		`"formatter":"{value} MiB"`) {
		t.Errorf("the live chart has no unit: %s", option)
	}
	if svg := string(shown.SVG()); !strings.Contains(svg, ">2 MiB<") || !strings.Contains(svg, ">3.7 MiB<") {
		t.Error("the drawn chart lacks the unit at a tick or at a bar")
	}
}

func TestCSVHasARowForEachSite(t *testing.T) {
	data := viewtest.Ask(t, Picture(), till()).Doc().Data
	head, row := data[0], data[2]
	for column, want := range map[string]any{"line": 24, "slices": int64(1000), "via": report.Append,
		"verdict": report.Proven, "patchedBytes": int64(518848)} {
		if got := row[slices.Index(head, any(column))]; got != want || len(data) != 6 {
			t.Errorf("%s = %v, want %v, in %d rows", column, got, want, len(data))
		}
	}
}

func TestEverySiteCanBeOpenedAndSmallOnesAreFolded(t *testing.T) {
	r := till()
	for line := range 20 {
		small := r.Sites[4]
		small.Line, small.Bytes, small.Share = 100+line, 16, 0.00001
		r.Sites = append(r.Sites, small)
	}
	shown := viewtest.Ask(t, Picture(), r)
	d, page := shown.Doc(), shown.Output().HTML
	bars := testenv.Must(d.Picture()).Chart.Bars
	if len(bars) != 5 || !strings.Contains(page, ">20 more sites</summary>") ||
		!strings.Contains(page, ">till.go:119 b.Coupons: ") {
		t.Errorf("there are %d bars, and the page lacks a fold", len(bars))
	}
	for _, bar := range bars {
		if !strings.Contains(page, ">"+bar.Name+": ") {
			t.Errorf("the bar %q has no fold to open", bar.Name)
		}
	}
}

func TestNoChangeIsSaidOnlyOfWhatWasRead(t *testing.T) {
	r := till()
	r.Sites, r.Growth.Avoidable, r.Proof = r.Sites[4:], report.Cost{}, nil
	r.Sites[0].Share = 0.5
	viewtest.Ask(t, Picture(), r).Says("leave it: costs bytes")
	r.Sites[0].Ladder.Unread, r.Sites[0].Advice.Reason, r.Growth.Unread = report.Slides, report.LadderUnread, 1
	viewtest.Ask(t, Picture(), r).Says("threw away at least", "At till.go:18",
		"it is not known how long these slices get")
	r = till()
	r.Proof = nil
	viewtest.Ask(t, Picture(), r).Says(`The option Patch("FILE") builds, tests and measures the advice`)
}

func TestWhatIsAliveComesFirst(t *testing.T) {
	r := till()
	r.MuchAlive, r.InUse.Bytes, r.Sites[3].InUse.Bytes, r.Proof = true, 8<<20, 7<<20, nil
	shown := viewtest.Ask(t, Picture(), r).Says("Footprint can show that", "At till.go:36")
	if first := shown.Doc().Blocks[0].Text; !strings.HasPrefix(first, "8 MiB was still in use") {
		t.Errorf("it starts with %q", first)
	}
}

func TestWhatIsUncertainIsSaid(t *testing.T) {
	r := till()
	s := &r.Sites[0]
	r.Rate, s.Ladder.Unread, s.Starts = 512<<10, report.Skips, nil
	s.Sampled = &report.Sampled{Samples: 7, Bytes: report.Interval{Low: 1000, High: 9000}}
	s.Advice.Trial = &report.Trial{Verdict: report.BreaksTest, Failed: "till TestSiblings"}
	r.Notices = []report.Notice{{Kind: report.OtherSource, File: "till.go", Functions: []string{"Scan"}},
		{Kind: report.OtherTarget, Assumed: &sim.Target{Go: 21, Arch: "386"}, Likely: &r.Target}}
	page := viewtest.Ask(t, Picture(), r).Says("a sample every 512 KiB", "dropped: it breaks a test",
		"makes till TestSiblings fail", "does not match the source of till.go",
		"not look like one from Go 1.21 386").Output().HTML
	if !strings.Contains(page, "1,000 B to 8.8 KiB") ||
		!strings.Contains(page, "does not tell where these slices ended") {
		t.Error("the site does not say what is uncertain")
	}
}

func TestSizesThatRoundAlikeAreToldApart(t *testing.T) {
	r := till()
	r.Comparison = &report.Comparison{File: "main.json", Before: report.Cost{Bytes: 12 << 20},
		After: report.Cost{Bytes: 12<<20 + 300<<10}}
	r.Proof.Before, r.Proof.After = r.Comparison.After, r.Comparison.Before
	viewtest.Ask(t, Picture(), r).Says("from 12 MiB to 12 MiB: 300 KiB more (2.4%)", "That is 300 KiB less (2.4%)")
}

func TestSecondChoiceAndSavedProfileAreExplained(t *testing.T) {
	r := till()
	r.Workload.Kind, r.Kinds[0].Via = report.Saved, report.Untold
	r.Sites[1].Advice.Trial.Failed = "till BenchmarkTea"
	viewtest.Ask(t, Picture(), r).Says("does not say what a block from inside a library holds",
		"bytes before   measured  allocations before  measured", "till BenchmarkTea allocates more")
}

func TestNoSites(t *testing.T) {
	viewtest.Ask(t, Picture(), report.Report{Source: sim.Measured, Target: viewtest.Host, Module: "m",
		Workload: report.Workload{Kind: report.Tests}}).
		Says("No line of these packages allocated").HasFacts(`"sites":[]`)
}

func TestSourceStaysText(t *testing.T) {
	r := till()
	r.Sites[0].Variable, r.Sites[0].Excerpt.Lines[0], r.Proof.Diff = viewtest.Markup, viewtest.Markup, viewtest.Markup
	viewtest.Ask(t, Picture(), r).KeepsMarkupAsText()
}

func TestOnlyPackedCountsMayVary(t *testing.T) {
	r := complete(till())
	exact := noise(r).Varies
	r.Sites[4].Elem = sim.Elem{Size: 8}
	if packed := noise(r).Varies; slices.Contains(exact, "bytes") || !slices.Contains(packed, "bytes") {
		t.Errorf("got %q, and with packed blocks %q", exact, packed)
	}
	for _, key := range exact {
		if key != "other" && key != "comparison" && key != "apply" &&
			!strings.Contains(string(testenv.Must(json.Marshal(r))), `"`+key+`":`) {
			t.Errorf("there is no key %q", key)
		}
	}
}

func TestPatternIsNoPlaceForThePatch(t *testing.T) {
	for _, pattern := range []string{"./...", "...", t.TempDir()} {
		_, err := viewtest.Try(t, Picture(), request.Profile{Patch: pattern})
		testenv.WantError(t, err, "names packages, but the patch needs a file")
	}
}

func TestWhatWasNotCheckedIsSaid(t *testing.T) {
	r := till()
	r.Proof.Tested, r.Proof.Output = nil, &report.Output{Lines: 3, Varying: 1}
	viewtest.Ask(t, Picture(), r).Says("No test has checked the patch", "but for the words in 1 line")
	r.Proof.Output.Uncompared = true
	viewtest.Ask(t, Picture(), r).Says("output was not compared")
}

func TestPatchNeverReplacesInput(t *testing.T) {
	dir := t.TempDir()
	source, saved := filepath.Join(dir, "main.go"), filepath.Join(dir, "heap.pprof")
	for _, file := range []string{source, saved} {
		testenv.WriteFile(t, file, "kept")
		_, err := viewtest.Try(t, Picture(), request.Profile{From: saved, Patch: file})
		testenv.WantError(t, err, "is no place for the patch")
		if string(testenv.Must(os.ReadFile(file))) != "kept" {
			t.Errorf("%s was replaced", file)
		}
	}
}
