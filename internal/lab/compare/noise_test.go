package compare_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// inMapOrder returns 0 to n-1 as a map would: a small one only starts at another of its 8 slots.
func inMapOrder(rng *rand.Rand, n int) []int {
	keys := rng.Perm(n)
	if start := rng.IntN(8); n <= 8 {
		slices.Sort(keys)
		if start < n {
			keys = append(keys[start:], keys[:start]...)
		}
	}
	return keys
}

func TestAListInMapOrderHoldsTheSameItems(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	each := func(format, between string) func([]int) string {
		return func(keys []int) string {
			var items []string
			for _, k := range keys {
				items = append(items, fmt.Sprintf(format, k))
			}
			return strings.Join(items, between)
		}
	}
	for name, show := range map[string]func([]int) string{
		"Println": func(keys []int) string { return fmt.Sprint(keys) }, "Go syntax": func(keys []int) string { return fmt.Sprintf("keys=%#v.", keys) },
		"quoted": each(`"k%d"`, ", "), "lines with commas": each(`"k%d": true`, ",\n"), "words between": each("k%d", " or\n"), "structs": each("{k%d %[1]d}", " "),
	} {
		for _, n := range []int{5, 100} {
			run := func() []object { return printed("%s", show(inMapOrder(rng, n))) }
			for range 3 {
				wantChange(t, check(run(), run), "", name, n)
			}
			other := inMapOrder(rng, n)
			other[n/2] = 777
			wantChange(t, check(printed("%s", show(other)), run), "became", name, n)
		}
	}
	run := func() []object { return printed("%v", inMapOrder(rng, 20000)) }
	if r := check(run(), run); r.Changes != nil || r.Runs > 3 {
		t.Errorf("20,000 keys: %.200v", r)
	}
}

func TestValuesKeepTheirKeysInAnyOrder(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for _, format := range []string{"k%d %d\n%.0s", "k%d: len %d at %s\n", "%[3]s k%[1]d -> [%[2]d]\n", "k%d=%d %.0s", "k%d %d0-01-02\n%.0s", "{k%d %d %s} ", "k%d %d, %.0s"} {
		for _, n := range []int{2, 3, 30} {
			program := func(values ...int) []object {
				var text strings.Builder
				for _, k := range inMapOrder(rng, n) {
					fmt.Fprintf(&text, format, k, 100+append(values, k)[min(k, 2)], fmt.Sprint(rng.Float64(), "ms"))
				}
				return printed("%s", text.String())
			}
			run := func() []object { return program(0, 1) }
			wantChange(t, check(run(), run), "", format, n)
			wantChange(t, check(program(1, 0), run), "became", format, n)
		}
	}
}

func TestNoiseHidesNeitherEqualityNorNil(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	for _, format := range []string{"%#x %#x", "a=%-20s|\nb=%-20s|", "&{%d 1 1}\n&{%d 1 1}", "%x, %x", "%#x\x00%#x"} {
		format := strings.ReplaceAll(format, "%-20s", "%#-20x")
		programs := map[string]func(a, b int64) []any{
			"shared": func(a, _ int64) []any { return []any{a, a} },
			"apart":  func(a, b int64) []any { return []any{a, b} },
			"nil":    func(a, _ int64) []any { return []any{a, 0} },
		}
		run := func(name string, base int64) []object {
			stdout, stderr, _ := strings.Cut(
				fmt.Sprintf(format, programs[name](base+rng.Int64N(1<<24), base+rng.Int64N(1<<24))...),
				"\x00",
			)
			return append(printed("%s", stdout), object{"output_type": "stream", "name": "stderr", "text": stderr})
		}
		for was := range programs {
			for is := range programs {
				want := map[bool]string{false: "became"}[was == is]
				wantChange(t, check(run(was, 0xc000000000), func() []object { return run(is, 0x3a7100000000) }), want,
					format, was, is)
			}
		}
	}
	wantChange(t,
		check(printed("rolled 3, kept 5"), func() []object { return printed("rolled %d, kept %[1]d", rng.IntN(6)) }),
		"became")
}
