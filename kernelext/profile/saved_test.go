package profile_test

import (
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	pprof "github.com/google/pprof/profile"

	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/kernelext/profile"
	"github.com/slicelab/slicelab/kernelext/profile/report"
	"github.com/slicelab/slicelab/sim"
)

func TestSavedProfile(t *testing.T) {
	t.Parallel()
	dir := module(t, "idioms")
	binary, exact := filepath.Join(t.TempDir(), "idioms.test"), filepath.Join(t.TempDir(), "exact.pprof")
	command(t, dir, "go", "test", "-c", "-o", binary, ".")
	// With a collector at work, its own blocks would be in the counts, here or there by chance.
	command(t, dir, "env", "GOGC=off", binary, "-test.memprofilerate=1", "-test.memprofile", exact)
	parsed := testenv.Must(pprof.ParseData(testenv.Must(os.ReadFile(exact))))
	r := run(t, profile.Options{Dir: dir, From: exact})

	t.Run("counts are pprof's", func(t *testing.T) {
		flat, ours := flatByLine(parsed, dir), map[report.Place]report.Cost{}
		for _, s := range r.Sites {
			for _, l := range s.Lines {
				if _, seen := ours[l.Place]; s.Via == report.Append && !seen {
					ours[l.Place] = l.Other
				}
				if s.Via == report.Append {
					ours[l.Place] = ours[l.Place].Plus(l.Cost)
				}
			}
		}
		for place, cost := range ours {
			if cost != flat[place] {
				t.Errorf("%v: %+v, but pprof has %+v", place, cost, flat[place])
			}
		}
		if len(ours) < 15 || len(r.Notices) > 0 {
			t.Errorf("%d lines, and the notices %+v", len(ours), r.Notices)
		}
	})
	t.Run("the element of an append is not its growth", func(t *testing.T) {
		if l := siteOf(t, r, "Squares").Lines[0]; l.Other.Allocations < 35_000 || l.Allocations > 1800 {
			t.Errorf("got %+v", l)
		}
	})
	t.Run("lengths that it lacks give bounds", func(t *testing.T) {
		const measured = 618_624
		if a := siteOf(t, r, "Answer").Advice; a.Action != report.Reserve || a.Bytes == nil || a.Bytes.Low > measured ||
			a.Bytes.High < measured {
			t.Errorf("got %+v", a)
		}
	})
	t.Run("trimmed paths, not gzipped", func(t *testing.T) {
		trimmed := parsed.Copy()
		for _, f := range trimmed.Function {
			f.Filename = strings.Replace(f.Filename, dir, "example.com/idioms", 1)
		}
		if got := run(t, profile.Options{Dir: dir, From: save(t, trimmed)}); got.Growth != r.Growth ||
			len(got.Notices) > 0 {
			t.Errorf("got %+v and %+v, want %+v", got.Growth, got.Notices, r.Growth)
		}
	})
	t.Run("a trade", func(t *testing.T) {
		traded := run(t, profile.Options{Dir: dir, From: exact, Trade: 100})
		if a := siteOf(t, traded, "Order.Note").Advice; a.Cap != 2 ||
			a.Saves != (report.Cost{Allocations: 80, Bytes: -640}) {
			t.Errorf("got %+v", a)
		}
	})
	t.Run("a line was added since", func(t *testing.T) {
		got := run(t, profile.Options{Dir: module(t, "idioms", "func Flatten", "// Flatten joins rows.\nfunc Flatten"),
			From: exact})
		if len(got.Notices) != 1 || got.Notices[0].File != "idioms.go" ||
			!slices.Contains(got.Notices[0].Functions, "Flatten") {
			t.Errorf("the notices are %+v", got.Notices)
		}
		if siteOf(t, got, "Names").Cost != siteOf(t, r, "Names").Cost ||
			slices.ContainsFunc(got.Sites, func(s report.Site) bool { return s.File == "idioms.go" && s.Line > 52 }) {
			t.Error("the sites above the line should stay, and those below it go")
		}
	})
	t.Run("another module", func(t *testing.T) {
		_, err := profile.Run(t.Context(), profile.Options{Dir: module(t, "sharing"), From: exact})
		testenv.WantError(t, err, "is not a profile of example.com/sharing")
	})
	t.Run("too few samples", func(t *testing.T) {
		sampled := filepath.Join(t.TempDir(), "sampled.pprof")
		command(t, dir, binary, "-test.memprofile", sampled)
		for _, s := range run(t, profile.Options{Dir: dir, From: sampled}).Sites {
			if s.Advice.Action != report.Leave || s.Sampled.Bytes.Low >= s.Bytes || s.Sampled.Bytes.High <= s.Bytes {
				t.Errorf("%v has %+v and the advice %+v", s.Place, s.Sampled, s.Advice)
			}
		}
	})
	t.Run("many samples", func(t *testing.T) {
		sampled := filepath.Join(t.TempDir(), "sampled.pprof")
		command(t, dir, binary, "-test.memprofilerate=4096", "-test.memprofile", sampled)
		if a := siteOf(t, run(t, profile.Options{Dir: dir, From: sampled}),
			"Answer").Advice; a.Predicted.Allocations < 50 || a.Predicted.Allocations > 600 {
			t.Errorf("200 slices are predicted to take %+v", a.Predicted)
		}
	})
	t.Run("files that are no heap profile", func(t *testing.T) {
		whole := string(testenv.Must(os.ReadFile(exact)))
		cpu := &pprof.Profile{SampleType: []*pprof.ValueType{{Type: "samples"}, {Type: "cpu"}}}
		var bomb bytes.Buffer
		zipper := testenv.Must(gzip.NewWriterLevel(&bomb, gzip.BestSpeed))
		for range 129 {
			testenv.Must(zipper.Write(make([]byte, 1<<20)))
		}
		zipper.Close()
		for content, cause := range map[string]string{bomb.String(): "holds over 128 MiB", "": "is empty",
			whole[:len(whole)/2]: "is cut short", "<html>": "not a pprof profile",
			text("", save(t, cpu)): "is a CPU profile"} {
			file := filepath.Join(t.TempDir(), "heap.pprof")
			testenv.WriteFile(t, file, content)
			_, err := profile.Run(t.Context(), profile.Options{Dir: dir, From: file})
			testenv.WantError(t, err, cause)
			_, err = profile.Run(t.Context(), profile.Options{Dir: dir, Base: file})
			testenv.WantError(t, err, cause)
		}
	})
	t.Run("a huge file", func(t *testing.T) {
		file := filepath.Join(t.TempDir(), "huge.json")
		testenv.WriteFile(t, file, "{")
		if err := os.Truncate(file, 1<<34); err != nil {
			t.Fatal(err)
		}
		_, reading := report.Read(file)
		_, asBase := profile.Run(t.Context(), profile.Options{Dir: dir, Base: file})
		testenv.WantError(t, reading, "holds over 128 MiB")
		testenv.WantError(t, asBase, "holds over 128 MiB")
	})
}

func flatByLine(p *pprof.Profile, dir string) map[report.Place]report.Cost {
	flat := map[report.Place]report.Cost{}
	for _, s := range p.Sample {
		leaf := s.Location[0].Line[0]
		place := report.Place{File: strings.TrimPrefix(leaf.Function.Filename, dir+"/"), Line: int(leaf.Line)}
		flat[place] = flat[place].Plus(report.Cost{Allocations: s.Value[0], Bytes: s.Value[1]})
	}
	return flat
}

func save(t testing.TB, p *pprof.Profile) string {
	var data bytes.Buffer
	if err := p.WriteUncompressed(&data); err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(t.TempDir(), "heap.pprof")
	testenv.WriteFile(t, file, data.String())
	return file
}

// climb returns the profile that visit in program.txtar would give on a target.
func climb(t sim.Target) *pprof.Profile {
	visit := &pprof.Function{ID: 1, Name: "main.visit", Filename: "/build/main.go", StartLine: 23}
	at := &pprof.Location{ID: 1, Line: []pprof.Line{{Function: visit, Line: 24}}}
	p := &pprof.Profile{Period: 1, PeriodType: &pprof.ValueType{}, Function: []*pprof.Function{visit},
		Location:   []*pprof.Location{at},
		SampleType: []*pprof.ValueType{{Type: "alloc_objects"}, {Type: "alloc_space"}}}
	for _, s := range testenv.Must(t.Growth(sim.Elem{Size: 3 * t.WordSize(), Pointers: true},
		sim.Workload{N: 30_000})).Steps {
		p.Sample = append(p.Sample, &pprof.Sample{Location: p.Location, Value: []int64{1, s.Bytes},
			NumLabel: map[string][]int64{"bytes": {s.Bytes}}})
	}
	return p
}

func TestSavedProfileOfCodeUnderALineDirective(t *testing.T) {
	t.Parallel()
	p := climb(sim.Host())
	p.Function[0].Filename, p.Function[0].StartLine, p.Location[0].Line[0].Line = "/build/gen/trail.y", 70, 71
	r := run(t,
		profile.Options{Dir: module(t, "program", "func visit", "//line gen/trail.y:70\nfunc visit"), From: save(t, p)})
	if s := siteOf(t, r, "visit"); s.String() != "main.go:25" || len(r.Notices) > 0 {
		t.Errorf("the site is at %v, with the notices %+v", s.Place, r.Notices)
	}
}

func TestOtherTargetIsNoticed(t *testing.T) {
	t.Parallel()
	dir, host := module(t, "program"), sim.Host()
	otherWord := map[int64]string{8: "386", 4: "amd64"}[host.WordSize()]
	for _, made := range []sim.Target{host, {Go: 17, Arch: host.Arch}, {Go: 21, Arch: host.Arch},
		{Go: host.Go, Arch: otherWord}} {
		r := run(t, profile.Options{Dir: dir, From: save(t, climb(made))})
		if r.Target != made || (len(r.Notices) == 0) != (made == host) || r.Sites[0].Ladder.Slices != 1 {
			t.Errorf("a profile of %v was read as %v, with the notices %+v and %+v", made, r.Target, r.Notices,
				r.Sites[0].Ladder)
		}
	}
	r := run(t, profile.Options{Dir: dir, From: save(t, climb(host)), Go: 17})
	if r.Target.Go != 17 || len(r.Notices) != 1 || r.Sites[0].Advice.Action != report.Leave {
		t.Errorf("told a wrong release, it read %v with the notices %+v and the advice %+v", r.Target, r.Notices,
			r.Sites[0].Advice)
	}
}
