package bench

import (
	"bytes"
	"math"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/testenv"
)

func fromNil(n int) (s []int) {
	for i := range n {
		s = append(s, i)
	}
	return s
}

func fromNilToo(n int) (s []int) {
	for i := range n {
		s = append(s, i)
	}
	return s
}

//go:noinline
func reserved(n int) []int {
	s := make([]int, 0, n)
	for i := range n {
		s = append(s, i)
	}
	return s
}

// BenchmarkRates runs a table of four cases at five sizes in each iteration. Two
// cases are the same code, and one does another's work twice. Use -benchtime 20x.
func BenchmarkRates(b *testing.B) {
	sizes := []int{10, 100, 1000, 10_000, 100_000}
	cases := []Case{
		Func("nil", fromNil), Func("nil too", fromNilToo), Func("make", reserved),
		Func("make twice", func(n int) []int { reserved(n); return reserved(n) }),
	}
	var alarms, found float64
	for b.Loop() {
		verdicts := testenv.Must(Run(b.Context(), sizes, cases, Options{})).Verdicts
		if slices.ContainsFunc(verdicts, func(v Verdict) bool { return v.Faster[0] == 'n' && v.Slower[0] == 'n' }) {
			alarms++
		}
		for _, v := range verdicts {
			if v.Faster == "make" && v.Slower == "make twice" {
				found++
			}
		}
	}
	b.ReportMetric(alarms/float64(b.N), "false-alarms/table")
	b.ReportMetric(found/float64(b.N*len(sizes)), "found/2x")
}

// A contest is two functions, as Run takes them and as go test does.
type contest struct {
	name  string
	sizes []int
	cases []Case
	loops []func(b *testing.B, n int)
}

func contestOf[I, T any](name string, sizes []int, caseOf func(string, func(int) I, func(I) T) Case,
	setUp func(int) I, pair ...func(I) T,
) contest {
	c := contest{name: name, sizes: sizes}
	for i, f := range pair {
		c.cases = append(c.cases, caseOf([]string{"a", "b"}[i], setUp, f))
		c.loops = append(c.loops, func(b *testing.B, n int) {
			input := setUp(n) // none of these takes longer or shorter on an input that it has changed
			for b.Loop() {
				f(input)
			}
		})
	}
	return c
}

func size(n int) int { return n }

// spin takes about a nanosecond for each round.
func spin(rounds int) (x int) {
	for i := range rounds {
		x = x*31 ^ i
	}
	return x
}

var contests = []contest{
	contestOf("delete", []int{100, 10_000}, With, reserved,
		func(s []int) []int { return slices.Delete(s, len(s)/2, len(s)/2+1) },
		func(s []int) []int {
			for i := len(s) / 2; i < len(s)-1; i++ {
				s[i] = s[i+1]
			}
			return s[:len(s)-1]
		}),
	contestOf("join", []int{10, 1000}, On, size,
		func(n int) string {
			var text strings.Builder
			for range n {
				text.WriteString("go")
			}
			return text.String()
		},
		func(n int) (text string) {
			for range n {
				text += "go"
			}
			return text
		}),
	contestOf("tiny", []int{3}, On, size, func(n int) int { return n + 1 }, spin),
	contestOf("slow", []int{100_000_000}, On, size, func(n int) int { return spin(n / 2) }, spin),
}

// BenchmarkContests is the ordinary benchmark that BenchmarkBesideGoTest runs.
func BenchmarkContests(b *testing.B) {
	for _, c := range contests {
		for i, loop := range c.loops {
			for _, n := range c.sizes {
				b.Run(c.name+"/"+c.cases[i].name+"/"+strconv.Itoa(n), func(b *testing.B) { loop(b, n) })
			}
		}
	}
}

// BenchmarkBesideGoTest compares Run's ratios with those of two runs of go test -bench -count 6. Use -benchtime 1x -v.
func BenchmarkBesideGoTest(b *testing.B) {
	var ours, theirs []float64
	for _, c := range contests {
		goTest := func() Result {
			cmd := exec.Command(os.Args[0], "-test.run=^$", "-test.bench=Contests/"+c.name, "-test.count=6",
				"-test.benchmem")
			return testenv.Must(Read(bytes.NewReader(testenv.Must(cmd.Output()))))
		}
		first, own, second := goTest(), testenv.Must(Run(b.Context(), c.sizes, c.cases, Options{})), goTest()
		for _, n := range c.sizes {
			ratio := func(r Result) float64 { return r.Speedup("a", "b", n).Mid }
			ours = append(ours, math.Abs(math.Log(ratio(own)/math.Sqrt(ratio(first)*ratio(second)))))
			theirs = append(theirs, math.Abs(math.Log(ratio(first)/ratio(second))))
			b.Logf("%s at %d: Run %.2f, go test %.2f and %.2f\n%v\n%v", c.name, n,
				ratio(own), ratio(first), ratio(second), own.Row("b", n), first.Row("b", n))
		}
	}
	median := func(logs []float64) float64 { slices.Sort(logs); return 100 * math.Expm1(logs[len(logs)/2]) }
	b.ReportMetric(median(ours), "%-from-go-test")
	b.ReportMetric(median(theirs), "%-between-go-tests")
}
