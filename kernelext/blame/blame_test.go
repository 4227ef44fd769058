package blame_test

import (
	stdcmp "cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/tools/txtar"

	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/kernelext/blame"
)

// unpack writes an archive's files into a new folder, and returns their texts by name.
// The folder has the same path in each run of a test, unless that is taken, since Go's
// build cache finds a package only at the path where it was compiled.
func unpack(t *testing.T, archive *txtar.Archive) (dir string, files map[string]string) {
	dir = filepath.Join(os.TempDir(), "blame-"+strings.ReplaceAll(t.Name(), "/", "-"))
	if os.Mkdir(dir, 0o700) != nil {
		dir = t.TempDir()
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	files = map[string]string{}
	for _, f := range archive.Files {
		files[f.Name] = string(f.Data)
		testenv.WriteFile(t, filepath.Join(dir, f.Name), files[f.Name])
	}
	return dir, files
}

var (
	all  = flag.Bool("all", false, "also search the modules that take long")
	mark = regexp.MustCompile(`// (?:want|note) (.*)`)
)

// marked returns the findings and notes that comments ask for.
func marked(files map[string]string) (want []string) {
	for name, text := range files {
		for i, line := range strings.Split(text, "\n") {
			if mark := mark.FindStringSubmatch(line); mark != nil {
				want = append(want, fmt.Sprintf("%s:%d %s", name, i+1, mark[1]))
			}
		}
	}
	return want
}

func conclusions(r blame.Result) (got []string) {
	for _, f := range r.Findings {
		got = append(got,
			fmt.Sprintf("%s:%d %s%s", f.File, f.Line, f.Kind,
				strings.TrimSuffix(" "+stdcmp.Or(f.Freedom, map[bool]string{true: "latent"}[f.Latent]), " ")))
	}
	for _, n := range r.Notes {
		got = append(got, fmt.Sprintf("%s:%d %s", n.File, n.Line, n.Excuse))
	}
	for _, u := range r.Unexplained {
		got = append(got, fmt.Sprint(u.Name, " ", u.Ended, " ", u.Verdict))
	}
	return got
}

// What each module must show beyond its findings and verdicts.
var facts = map[string]func(blame.Result) (got, want any){
	"kinds": func(r blame.Result) (got, want any) {
		i := slices.IndexFunc(r.Findings, func(f blame.Finding) bool { return f.Func == "Left" })
		return []any{len(r.Findings[0].Tests), r.Findings[i].With[0].Func}, []any{2, "Right"}
	},
	"latent": func(r blame.Result) (got, want any) {
		f := r.Findings[0]
		return []any{f.Spare[0].Func, f.Cured, r.Passed, r.Failed},
			[]any{
				"New",
				"return &Logger{append(l.fields[:len(l.fields):len(l.fields)], field)} // want shared-append latent",
				6,
				0,
			}
	},
	"unruly": func(r blame.Result) (got, want any) {
		return []any{
				len(r.Findings[0].Tests),
				r.Passed,
				r.Findings[0].Tests[0].Output,
			}, []any{
				2,
				2,
				"panic: overwritten",
			}
	},
	"workspace": func(r blame.Result) (got, want any) {
		return []any{r.Packages, r.Tested, r.LeftAlone}, []any{3, 2, []string{"lib/util/native.go"}}
	},
	"unasserted": func(r blame.Result) (got, want any) {
		f := r.Findings[1]
		written := f.Array.Cells[slices.IndexFunc(f.Array.Cells, func(c blame.Cell) bool { return c.Index == f.Array.Cell })]
		return []any{f.Entry, f.Tests, f.Array.Slices[1].Name, written, r.Failed},
			[]any{
				"Parse",
				[]blame.Test{{Package: "example.com/unasserted/lines", Name: "TestLast", Ended: "passed"}},
				"source",
				blame.Cell{Index: 7, Value: `'\n'`, Before: "?"},
				0,
			}
	},
	"elusive": func(r blame.Result) (got, want any) {
		f := r.Findings[0]
		return []any{
				f.Failures,
				f.Odds,
				f.Rounds > f.Failures,
				r.Patch.Cures,
				r.Patch.Passed,
				r.Patch.Outdated,
				strings.Count(r.Patch.Diff, "--- a/"),
			},
			[]any{
				14,
				16384,
				true,
				6,
				5,
				[]string{"ExamplePath_Child"},
				1,
			}
	},
	"unwatched": func(r blame.Result) (got, want any) {
		return []any{
				r.Findings[2].Array.Slices[0].Name,
				r.Untested,
				r.Patch.Cures,
				r.Patch.LeftOut[0].Reason,
				r.Patch.LeftOut[1].Reason,
			},
			[]any{
				"result.Entries[2].Trail",
				[]blame.Place(nil),
				5,
				"hides-write",
				"uses-index",
			}
	},
	"vendored": func(r blame.Result) (got, want any) { return r.Findings[0].Tests[0].Output, "app_test.go:12: [1 3]" },
}

func TestModules(t *testing.T) {
	if *all {
		facts["freedoms"] = func(r blame.Result) (got, want any) { return r.Findings[0].Entry, "Digest" }
		facts["unasserted, renamed"] = func(r blame.Result) (got, want any) { return strings.Contains(r.Findings[0].Entry, "名"), true }
	}
	for name, facts := range facts {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			archive, renamed := strings.CutSuffix(name, ", renamed")
			dir, files := unpack(t, testenv.Must(txtar.ParseFile(filepath.Join("testdata", archive+".txtar"))))
			if renamed {
				rename(t, dir)
			}
			r, err := blame.Run(t.Context(), blame.Options{
				Dir:          dir,
				TestFlags:    strings.Fields(files["flags"]),
				Dependencies: strings.Fields(files["dependencies"]),
				Patch:        name == "elusive" || name == "unwatched",
			})
			if err != nil {
				t.Fatal(err)
			}
			want := append(marked(files),
				strings.FieldsFunc(files["verdicts"], func(r rune) bool { return r == '\n' })...)
			if diff := cmp.Diff(want, conclusions(r), cmpopts.SortSlices(strings.Compare)); diff != "" {
				t.Fatalf("(-want +got):\n%s", diff)
			}
			if diff := cmp.Diff(facts(r)); diff != "" {
				t.Errorf("(-got +want):\n%s", diff)
			}
			for _, f := range r.Findings {
				if f.Array == nil {
					t.Errorf("%s:%d has no picture", f.File, f.Line)
				}
			}
			for name, text := range files {
				if string(testenv.Must(os.ReadFile(filepath.Join(dir, name)))) != text && !renamed {
					t.Errorf("%s was edited", name)
				}
			}
		})
	}
}
