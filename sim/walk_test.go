package sim_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/sim"
)

func sourceOf(c testenv.Toolchain, s sim.Symbol) string {
	return string(testenv.Must(os.ReadFile(filepath.Join(c.Root, "src", s.File))))
}

// bodyOf returns the source of a function or method.
func bodyOf(t *testing.T, c testenv.Toolchain, s sim.Symbol) string {
	t.Helper()
	name := strings.NewReplacer("(*", "(b *", ").", ") ").Replace(s.Name)
	_, rest, found := strings.Cut(sourceOf(c, s), "\nfunc "+name+"(")
	if !found {
		t.Fatalf("Go %v: %s has no func %s", c.Release, s.File, s.Name)
	}
	body, _, _ := strings.Cut(rest, "\n}\n")
	return body
}

func tableOf(t *testing.T, c testenv.Toolchain, s sim.Symbol) []string {
	t.Helper()
	found := regexp.MustCompile(`\nvar ` + s.Name + ` = .*\{(.*)\}`).FindStringSubmatch(sourceOf(c, s))
	if found == nil {
		t.Fatalf("Go %v: %s has no table %s", c.Release, s.File, s.Name)
	}
	return strings.Split(found[1], ", ")
}

func TestLookupsReadTheRealTables(t *testing.T) {
	for _, c := range testenv.Toolchains(t) {
		target, tables := sim.Target{Go: c.Release, Arch: "amd64"}, map[string][]string{}
		entry := func(s sim.Symbol, index int64) int64 {
			if tables[s.Name] == nil {
				tables[s.Name] = tableOf(t, c, s)
			}
			return number(tables[s.Name][index])
		}
		for n := int64(1); n <= sim.MaxSmallSize-8; n++ {
			l := testenv.Must(target.Round(n, n%2 == 0)).Lookup
			if class := entry(l.Classes, l.Index); class != int64(l.Class) || entry(l.Sizes, class) != l.Size {
				t.Fatalf("Go %v, %d B: %+v, but the table has class %d", c.Release, n, l, class)
			}
		}
	}
}

func TestWalksNameRealCalls(t *testing.T) {
	for _, c := range testenv.Toolchains(t) {
		target := sim.Target{Go: c.Release, Arch: "amd64"}
		calls := func(caller sim.Symbol, callees ...sim.Symbol) {
			body := bodyOf(t, c, caller)
			for _, callee := range callees {
				if callee.Name != "" && callee != caller && !strings.Contains(body, callee.Name) {
					t.Errorf("Go %v: %s does not use %s", c.Release, caller.Name, callee.Name)
				}
			}
		}
		for _, w := range []sim.Walk{
			testenv.Must(target.Append(word, 4, 4, 1)).Walk(), testenv.Must(target.Append(word, 400, 400, 1)).Walk(),
			testenv.Must(target.AppendAt(sim.Returned, word, 0, 0, 1)).Walk(), testenv.Must(target.Make(word, 0, 100)).Walk(),
			testenv.Must(target.Write(sim.ViaBuffer, 0, 0, 100)).Walk(), testenv.Must(target.Grow(sim.ViaBuilder, 0, 0, 100)).Walk(),
		} {
			calls(w.Entry, w.Guesser, w.Lookup.In, w.Malloc)
			for _, s := range []sim.Symbol{w.Library, w.Guesser, w.Malloc} {
				if s.Name != "" {
					calls(s)
				}
			}
			if w.Lookup.In != w.Malloc { // mallocgc leaves its lookup to helpers
				calls(w.Lookup.In, w.Lookup.Classes, w.Lookup.Sizes)
			}
		}
		guesser := testenv.Must(target.Append(word, 4, 4, 1)).Walk().Guesser
		calls(guesser, sim.Symbol{Name: "doublecap"})
	}
}

func TestWalkOf264Bytes(t *testing.T) {
	w := testenv.Must(sim.Target{Go: 17, Arch: "amd64"}.Append(sim.Elem{Size: 24, Pointers: true}, 5, 5, 6)).Walk()
	if l := w.Lookup; w.Branch != sim.BranchOther || l.Bytes != 264 || l.Index != 33 ||
		l.Classes.Name != "size_to_class8" ||
		l.Class != 19 ||
		l.Size != 288 ||
		l.Classes.URL != "https://github.com/golang/go/blob/go1.17/src/runtime/sizeclasses.go" {
		t.Errorf("%+v", w)
	}
}

func TestBranchesAndWays(t *testing.T) {
	for size, want := range map[int64]sim.Branch{1: sim.BranchByte, 4: sim.BranchWord, 8: sim.BranchShift, 12: sim.BranchOther} {
		if w := testenv.Must(sim.Target{Go: 26, Arch: "386"}.Append(sim.Elem{Size: size}, 0, 0, 1)).
			Walk(); w.Branch != want {
			t.Errorf("%d B: %s, want %s", size, w.Branch, want)
		}
	}
	for n, want := range map[int64]sim.Way{0: "", 15: sim.ByPacking, 80: sim.ByFunction, 81: sim.ByTables, 32761: sim.ByPages} {
		if w := testenv.Must(sim.Target{Go: 27, Arch: "amd64"}.Make(sim.Byte, 0, n)).Walk(); w.Lookup.Way != want {
			t.Errorf("make of %d B: %s, want %s", n, w.Lookup.Way, want)
		}
	}
	if url := testenv.Must(go126.Round(8, false)).Lookup.In.URL; !strings.Contains(url, "/go1.26.0/") {
		t.Error(url)
	}
}
