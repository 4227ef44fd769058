package sites

import (
	"slices"
	"strings"

	"github.com/slicelab/slicelab/kernelext/profile/internal/heap"
	"github.com/slicelab/slicelab/kernelext/profile/internal/ladder"
	"github.com/slicelab/slicelab/kernelext/profile/internal/sliceindex"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// Lines is what each line of a module allocates, by itself or by growing a slice in a library.
type Lines map[report.Place]ladder.Blocks

// Charge returns the cost of each line.
func Charge(p *heap.Profile, x *sliceindex.Index) Lines { return linesOf(charge(p, x).spots) }

func linesOf(spots []*spot) Lines {
	lines := Lines{}
	for _, s := range spots {
		if s.direct {
			lines[s.place()] = lines[s.place()].Join(s.blocks)
		}
	}
	return lines
}

// Sum returns the cost of some lines, each counted once.
func (l Lines) Sum(places []report.Place) (sum report.Cost) {
	for _, place := range slices.Compact(slices.SortedFunc(slices.Values(places), comparePlaces)) {
		sum = sum.Plus(l[place].Total())
	}
	return sum
}

// ByTest returns what each test or benchmark of a run allocates at each line, in any way.
func ByTest(p *heap.Profile, x *sliceindex.Index) map[string]Lines {
	m, tests := match(p, x), map[string]Lines{}
	for _, s := range p.Samples {
		runner := slices.IndexFunc(s.Stack, func(f *heap.Frame) bool { return f.Function == "testing.tRunner" || f.Function == "testing.(*B).runN" })
		if runner < 1 || !m.own(s.Stack[runner-1]) {
			continue
		}
		name, _, _ := strings.Cut(s.Stack[runner-1].Name(), ".") // a subtest counts with its test
		test := s.Stack[runner-1].Package() + " " + name
		if tests[test] == nil {
			tests[test] = Lines{}
		}
		place := m.place(s.Stack[slices.IndexFunc(s.Stack, m.own)])
		tests[test][place] = tests[test][place].Add(s.Block, s.Cost)
	}
	return tests
}
