package profile_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/kernelext/profile"
	"github.com/slicelab/slicelab/kernelext/profile/report"
	"github.com/slicelab/slicelab/sim"
)

func TestEveryKindOfSite(t *testing.T) {
	t.Parallel()
	dir := module(t, "kinds")
	binary, saved := filepath.Join(t.TempDir(), "kinds.test"), filepath.Join(t.TempDir(), "heap.pprof")
	command(t, dir, "go", "test", "-vet=off", "-o", binary, "-memprofilerate=1", "-memprofile", saved)
	r := run(t, profile.Options{Dir: dir})
	t.Run("in a run", func(t *testing.T) { checkKinds(t, r, text(dir, "kinds.go")) })
	t.Run("in a saved profile", func(t *testing.T) {
		checkKinds(t, run(t, profile.Options{Dir: dir, From: saved}), text(dir, "kinds.go"))
	})
	t.Run("losses", func(t *testing.T) {
		for line, want := range map[int]report.Loss{
			32: {Kind: report.Rounding, Bytes: 900 * 15, Has: 48, Needs: 33},
			36: {Kind: report.UnusedRoom, Bytes: 100 * 510 * 8, Has: 512, Needs: 2},
			47: {Kind: report.OffStack, Bytes: 100 * 2688, Needs: 336},
			63: {Kind: report.Rounding, Bytes: 100 * 63, Has: 576, Needs: 513},
		} {
			if want.Source = sim.Simulated; testenv.Must(r.Site(fmt.Sprint("kinds.go:", line))).Losses[0] != want {
				t.Errorf("line %d: want %+v in %+v", line, want,
					testenv.Must(r.Site(fmt.Sprint("kinds.go:", line))).Losses)
			}
		}
	})
	t.Run("initialisers are counted", func(t *testing.T) {
		i := slices.IndexFunc(r.Sites, func(s report.Site) bool { return s.Function == "init" && s.Via == report.Make })
		if want := (report.Cost{Allocations: 300, Bytes: 300 << 10}); i < 0 || r.Sites[i].Cost != want ||
			r.Sites[i].InUse != want {
			t.Errorf("there is no such site of %+v", want)
		}
	})
	t.Run("a reslice elsewhere hides no ladder", func(t *testing.T) {
		if s := siteOf(t, r, "List.Add"); s.Ladder.Unread != "" || s.Ladder.Slices != 101 || s.Advice.Cap != 64 {
			t.Errorf("got %+v and %+v", s.Ladder, s.Advice)
		}
	})
	t.Run("each caller has its advice", func(t *testing.T) {
		if c := siteOf(t, r, "With").Callers; len(c) != 2 || c[0].Advice.Cap != 32 || c[1].Advice.Cap != 8 {
			t.Errorf("got %+v", c)
		}
	})
	t.Run("benchmarks count what -benchmem counts", func(t *testing.T) {
		const times = 20
		var want int64
		for _, m := range regexp.MustCompile(`(\d+) B/op`).FindAllStringSubmatch(command(t, dir, binary, "-test.run=^$",
			"-test.bench=.", "-test.benchmem", "-test.benchtime=20x"), -1) {
			want += times * testenv.Must(strconv.ParseInt(m[1], 10, 64))
		}
		// The runtime may allocate a thread's few KiB at any time. One fixture would be 1 MiB.
		got := run(t, profile.Options{Dir: dir, Args: []string{"-bench=.", "-benchtime=20x"}})
		if max(got.Total.Bytes-want, want-got.Total.Bytes) > 32<<10 || got.Kinds[0].Via != report.Make ||
			got.Kinds[0].Cost != (report.Cost{Allocations: 4 * times, Bytes: times * (4096 + 2*1536 + 5376)}) {
			t.Errorf("got %+v, where -benchmem has %d B", got.Kinds, want)
		}
	})
}

// checkKinds holds each line to the kind and the loss in its comment, and the kinds to their sum.
func checkKinds(t *testing.T, r report.Report, source string) {
	for i, line := range strings.Split(source, "\n") {
		_, comment, _ := strings.Cut(line, " // ")
		via, loss, _ := strings.Cut(comment, ": ")
		s, _ := r.Site(fmt.Sprint("kinds.go:", i+1))
		if string(s.Via) != via || loss != "" && (len(s.Losses) == 0 || string(s.Losses[0].Kind) != loss) {
			t.Errorf("line %d is %q and loses %+v, want %q", i+1, s.Via, s.Losses, comment)
		}
	}
	var all, inUse report.Cost
	bySites := map[report.Via]report.Cost{}
	for _, s := range r.Sites {
		bySites[s.Via] = bySites[s.Via].Plus(s.Cost)
	}
	for _, k := range r.Kinds {
		if all, inUse = all.Plus(k.Cost), inUse.Plus(k.InUse); k.Via.HasSites() && k.Cost != bySites[k.Via] {
			t.Errorf("%+v, but its sites have %+v", k, bySites[k.Via])
		}
	}
	if all != r.Total || inUse != r.InUse || r.MuchAlive {
		t.Errorf("the kinds have %+v and %+v, of %+v and %+v", all, inUse, r.Total, r.InUse)
	}
}

func TestLeaksLeadAServicesProfile(t *testing.T) {
	t.Parallel()
	dir := module(t, "leaky")
	command(t, dir, "go", "run", ".")
	r := run(t, profile.Options{Dir: dir, From: filepath.Join(dir, "heap.pprof"), Live: true})
	var names []string
	var alive int64
	for _, s := range r.Sites[:4] {
		names, alive = append(names, s.Variable), alive+s.InUse.Bytes
	}
	if slices.Sort(names); !slices.Equal(names, []string{"buf", "ev", "payload", "string(b)"}) || !r.MuchAlive ||
		100*alive < 95*r.InUse.Bytes {
		t.Errorf("%q come first, with %d of %d B", names, alive, r.InUse.Bytes)
	}
	ev := r.Sites[slices.IndexFunc(r.Sites, func(s report.Site) bool { return s.Variable == "ev" })]
	if l := ev.Losses[0]; l.Kind != report.UnusedRoom || l.Has != 2048 || l.Needs != 2 {
		t.Errorf("ev loses %+v", ev.Losses)
	}
}

func TestWhatHasNoSiteIsToldApart(t *testing.T) {
	t.Parallel()
	dir := module(t, "unlisted")
	bytesOf := func(r report.Report, via report.Via) int64 {
		if i := slices.IndexFunc(r.Kinds, func(k report.Kind) bool { return k.Via == via }); i >= 0 {
			return r.Kinds[i].Bytes
		}
		return 0
	}
	const library, output = 1 << 20, 32 << 10
	r := run(t, profile.Options{Dir: dir})
	if bytesOf(r, report.Call) < library || bytesOf(r, report.Untold) > 0 || bytesOf(r, report.Testing) < output ||
		bytesOf(r, report.Outside) >= output {
		t.Errorf("a run has %+v", r.Kinds)
	}
	command(t, dir, "go", "test", "-vet=off", "-memprofilerate=1", "-memprofile=heap.pprof")
	r = run(t, profile.Options{Dir: dir, From: filepath.Join(dir, "heap.pprof")})
	if bytesOf(r, report.Untold) < library || bytesOf(r, report.NotSlices) >= library {
		t.Errorf("a saved profile has %+v", r.Kinds)
	}
}

func TestMakeOfAnUnknownElement(t *testing.T) {
	t.Parallel()
	s := testenv.Must(run(t, profile.Options{Dir: module(t, "generic")}).Site("main.go:5"))
	if s.Allocations != 1000 || s.Ladder.Unread != report.UnknownElem || len(s.Losses) > 0 {
		t.Errorf("got %+v", s)
	}
}
