package rows

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/serve/export"
	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/form"
	"github.com/slicelab/slicelab/internal/view/viewtest"
	"github.com/slicelab/slicelab/sim"
)

func show(tb testing.TB, slice any, columns view.Columns) viewtest.Shown {
	answer := testenv.Must(form.Answer(tb.Context(), view.Gallery{Picture()}, view.Env{}, testenv.Must(Of(slice))))
	shown := viewtest.Ask(tb, Picture(), testenv.Must(Of([]point{})))
	shown.Answer = answer
	return shown.As(view.Look{Columns: columns})
}

func saved(s viewtest.Shown, format string) string {
	return string(testenv.Must(export.Encode(s.Answer, s.Look, format)))
}

func chartOf(s viewtest.Shown) *doc.Chart { return testenv.Must(s.Doc().Picture()).Chart }

type point struct {
	Name string
	X, Y float64
}

var (
	table  = view.Columns{}
	line   = view.Columns{X: "X", Y: "Y"}
	byName = view.Columns{X: "X", Y: "Y", By: "Name"}
	bars   = view.Columns{X: "Name", Y: "Y"}
	heat   = view.Columns{X: "X", Y: "Name", Value: "Y"}
)

func TestFieldsBecomeColumns(t *testing.T) {
	type inner struct{ N, hidden int }
	type other struct{ N, M int }
	type node struct {
		inner
		*other
		lower  time.Duration
		At     time.Time
		Addr   netip.Addr
		Big    *big.Int
		Day    time.Weekday
		Err    error
		Any    any
		Ptr    *float32
		Huge   uint64
		OK     bool
		Tags   []string
		Steps  []sim.Step
		Elem   *sim.Elem
		Next   *node
		Run    func()
		Secret string `json:"-"`
		mu     sync.Mutex
	}
	full := &node{
		inner:  inner{1, 2},
		other:  &other{3, 4},
		lower:  1500,
		At:     time.Date(2020, 1, 2, 3, 4, 5, 0, time.UTC),
		Addr:   netip.IPv6Loopback(),
		Big:    big.NewInt(7),
		Day:    time.Monday,
		Err:    errors.New("=bad"),
		Any:    -2.5,
		Ptr:    new(float32(0.1)),
		Huge:   math.MaxUint64,
		OK:     true,
		Tags:   []string{"a", "b"},
		Steps:  make([]sim.Step, 3),
		Elem:   &sim.Elem{Size: 8},
		Secret: "no",
	}
	full.Next = full
	full.mu.Lock()
	defer full.mu.Unlock()
	s := show(t, []*node{full, nil, {}}, table)
	want := `inner.N,hidden,other.N,M,lower,At,Addr,Big,Day,Err,Any,Ptr,Huge,OK,Tags,len(Steps),Elem.Size,Elem.Pointers,Elem.Name,Elem.Inferred
1,2,3,4,1500,2020-01-02T03:04:05Z,::1,7,Monday,'=bad,-2.5,0.1,18446744073709551615,true,[a b],3,8,false,,false
,,,,,,,,,,,,,,,,,,,
0,0,,,0,0001-01-01T00:00:00Z,,,Sunday,,,,0,false,[],0,,,,
`
	if diff := cmp.Diff(want, saved(s, "csv")); diff != "" {
		t.Error(diff)
	}
	s.Says("3 rows of rows.node", "1.5 µs", "18,446,744,073,709,551,615").
		HasFacts(`[{"inner.N":1,`, `"Huge":18446744073709551615,"OK":true`, `"Err":"=bad"`, `{"inner.N":null,`)
}

func TestALoneColumnKeepsEveryRowAndShowsNoAddress(t *testing.T) {
	rows := []struct{ N **int }{{new(new(7))}, {}, {new(*int)}}
	if got := saved(show(t, rows, table), "csv"); got != "N\n7\n\"\"\n\"\"\n" {
		t.Errorf("the CSV is %q", got)
	}
}

func TestWhatIsNotRowsIsRefused(t *testing.T) {
	for cause, given := range map[string]any{
		"a <nil>: give a slice of structs":  nil,
		"a []int: give a slice of structs":  []int{1},
		"a rows.point: give a slice":        point{},
		"a time.Time has 0 exported fields": []time.Time{{}},
		"has 0 exported":                    []struct{}{{}},
		"the limit for 1 column is 1,000,0": make([]struct{ N byte }, maxRows+1),
	} {
		_, err := Of(given)
		testenv.WantError(t, err, cause)
	}
	for cause, columns := range map[string]view.Columns{
		`no column "x": use one of Name, X, Y`:            {X: "x", Y: "Y"},
		`no column "Who": use one of Name, X, Y`:          {X: "X", Y: "Y", By: "Who"},
		"Name does not hold numbers; those that do: X, Y": {X: "X", Y: "Name"},
	} {
		_, err := show(t, []point{{}}, columns).Answer.Doc(view.Look{Columns: columns})
		testenv.WantError(t, err, cause)
	}
}

func TestRowsThatShareAnXAreAMedianAndARange(t *testing.T) {
	rows := []point{{"b", 2, 9}, {"a", 0.5, -1}, {"b", 2, 1}, {"b", -3, 4}, {"b", 2, 2}, {"a", 0.5, -2}}
	s := show(t, rows, byName).Says("Y against X, by Name", "their median, with a band").Golden("lines")
	want := []doc.Series{
		{Name: "b", Style: doc.Joined, Points: []doc.Point{{X: -3, Y: 4, Range: doc.Range{Low: 4, High: 4}},
			{X: 2, Y: 2, Range: doc.Range{Low: 1, High: 9}, Tip: "the median of 3 rows, from 1 to 9"}}},
		{Name: "a", Style: doc.Joined, Points: []doc.Point{
			{X: 0.5, Y: -1.5, Range: doc.Range{Low: -2, High: -1}, Tip: "the median of 2 rows, from -2 to -1"}}},
	}
	if diff := cmp.Diff(want, chartOf(s).Series); diff != "" {
		t.Error(diff)
	}
	s.As(view.Look{Columns: byName, Log: true}).Says("negative values stays linear")

	got := chartOf(s.As(view.Look{Columns: bars}).Says("whisker").Golden("bars")).Bars
	if len(got) != 2 || got[0].Name != "b" || got[0].Value != 3 || got[0].High != 9 || got[1].Value != -1.5 {
		t.Errorf("bars: %+v", got)
	}
	grid := chartOf(s.As(view.Look{Columns: heat}).Golden("heat")).Heat
	if fmt.Sprint(grid.Columns, grid.Rows, grid.Key) != "[-3 0.5 2] [b a] [4 2.625 1.25 -0.125 -1.5]" ||
		len(grid.Cells) != 3 {
		t.Errorf("heat map: %+v", grid)
	}
}

func TestAnyNumbersAreDrawnOrNamed(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	for says, rows := range map[string][]point{
		"There are no rows":     nil,
		"Not drawn: 1 row ":     {{"a", 1, nan}},
		"Not drawn: 2 rows ":    {{"a", 1, inf}, {"b", 2, -math.MaxFloat64}, {"c", 3, 0}},
		"1e-300":                {{"a", 1e-300, 1e-300}, {"b", 2e-300, 5e-324}},
		"-1e+300":               {{"a", -1e300, -1e300}, {"b", 1e300, 1e300}},
		"-7":                    {{"a", -7, -7}},
		"1.7e+18":               {{"a", 1.7e18, 1.7e18}, {"b", 1.7e18 + 256, 1.7e18 + 256}},
		`<b>"{{.}}\x00\xff`:     {{viewtest.Markup, 0, 0}, {"", 0, 0}},
		"0.3":                   {{"a", 0.3, 0.3}, {"b", math.Nextafter(0.3, 1), math.Nextafter(0.3, 1)}},
		"100,000,000,000,000  ": {{"a", 1e14, 1e-9}, {"b", 0, 1e14}},
	} {
		for _, columns := range []view.Columns{table, byName, bars, heat} {
			for _, log := range []bool{false, true} {
				s := show(t, rows, columns).As(view.Look{Columns: columns, Log: log})
				if columns == table && strings.HasPrefix(says, "Not drawn") || rows == nil && columns == table {
					continue
				}
				if svg := saved(s.Says(says), "svg"); strings.Contains(svg, "NaN") || strings.Contains(svg, "Inf") {
					t.Errorf("%v as %v is drawn off the page", rows, columns)
				}
				if out := s.Output(); strings.Contains(out.Text, "measured") || strings.Contains(out.HTML, `<b>"`) {
					t.Errorf("%v as %v: %s", rows, columns, out.Text)
				}
			}
		}
	}
	show(t, []point{{"a", nan, 1}, {"a", 1, inf}}, line).Says("2 rows whose X or Y is NaN").
		HasFacts(`"X":"NaN"`, `"Y":"+Inf"`)
	show(t, []point{{viewtest.Markup, 1, 1}}, heat).KeepsMarkupAsText()
}

type timing struct {
	Policy string
	N      int
	Bytes  int64
	Share  float64
	Time   time.Duration
}

func timings(n int) []timing {
	random, rows := rand.New(rand.NewPCG(1, 2)), make([]timing, n)
	for i := range rows {
		rows[i] = timing{[]string{"go", "1.5x", "rust", "java", "python"}[i%5], i / 5, int64(i * (i%5 + 1)),
			random.Float64(), time.Duration(i + random.IntN(i/4+1))}
	}
	return rows
}

func TestManyRowsGiveASmallPageAndWholeFiles(t *testing.T) {
	rows := timings(100_000)
	rows[54_321].Share = 77
	for says, columns := range map[string]view.Columns{
		"rows of the 100,000: the first":  table,
		"Of 100,000 points":               {X: "N", Y: "Share", By: "Policy"},
		"first 12 of the 20,000 values":   {X: "Policy", Y: "Time", By: "N"},
		"N has 20,000 values, so each sq": {X: "N", Y: "Bytes", Value: "Share"},
	} {
		out := show(t, rows, columns).Output()
		if size := viewtest.Bytes(out); size > 1e6 || !strings.Contains(out.Text, says) {
			t.Errorf("%v: %d B, and no %q in:\n%s", columns, size, says, out.Text)
		}
	}
	s := show(t, rows, view.Columns{X: "N", Y: "Share"})
	if _, ys := chartOf(s).Values(); slices.Max(ys) != 77 {
		t.Error("the peak is not drawn")
	}
	var back []timing
	if err := json.Unmarshal([]byte(saved(s, "json")), &back); err != nil || !slices.Equal(back, rows) {
		t.Errorf("%d rows came back from JSON: %v", len(back), err)
	}
	if lines := strings.Count(saved(s, "csv"), "\n"); lines != len(rows)+1 {
		t.Errorf("the CSV has %d lines", lines)
	}
	stored := s.Output().Result
	rows[54_322].Bytes++
	if show(t, rows, table).Output().Result == stored {
		t.Error("check would miss a change in a row that the page leaves out")
	}
}

func TestLongTextGivesASmallPage(t *testing.T) {
	random, rows := rand.New(rand.NewPCG(1, 2)), make([]point, 2000)
	for i := range rows {
		text := make([]byte, 1000)
		for j := range text {
			text[j] = byte(' ' + random.IntN(95))
		}
		rows[i] = point{string(text), float64(i), random.Float64()}
	}
	s := show(t, rows, line).Says("Long text is cut short")
	if size := viewtest.Bytes(s.Output()); size > 1e6 || len(saved(s, "csv")) < 2e6 {
		t.Errorf("the output has %d B, and the CSV %d", size, len(saved(s, "csv")))
	}
}

func BenchmarkRows(b *testing.B) {
	for _, n := range []int{1000, 100_000} {
		rows := timings(n)
		for name, columns := range map[string]view.Columns{
			"Table": table, "Chart": {X: "N", Y: "Time", By: "Policy"}, "HeatMap": {X: "N", Y: "Policy", Value: "Share"},
		} {
			viewtest.Benchmark(b, fmt.Sprint(name, "/", n),
				func(tb testing.TB) viewtest.Shown { return show(tb, rows, columns) })
		}
	}
	tooMany := make([]timing, maxRows+1)
	b.Run("refusal", func(b *testing.B) {
		for b.Loop() {
			if _, err := Of(tooMany); err == nil {
				b.Fatal("not refused")
			}
		}
	})
}
