package trial

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/kernelext/trace/internal/program"
)

// features counts what can be compared between runs: each word, each line, and unless the order of lines is free, the whole.
func features(r program.Run, anyOrder bool) map[string]int {
	text, counts := program.Masked(r.Output), map[string]int{}
	for line := range strings.Lines(text) {
		counts["line "+line]++
	}
	for _, word := range wordOfOutput.FindAllString(text, -1) {
		counts["word "+word]++
	}
	if !anyOrder {
		counts[text]++
	}
	return counts
}

var wordOfOutput = regexp.MustCompile(`[\pL\pN_.-]+`)

// differ reports whether some feature is the same in all runs of one kind, and
// never so in the other. What merely varies from run to run is no difference.
func differ(written, cured []program.Run, anyOrder bool) bool {
	var sides [2][]map[string]int
	for i, runs := range [][]program.Run{written, cured} {
		for _, r := range runs {
			sides[i] = append(sides[i], features(r, anyOrder))
		}
	}
	for _, sample := range []map[string]int{sides[0][0], sides[1][0]} {
		for feature := range sample {
			if separates(feature, sides[0], sides[1]) || separates(feature, sides[1], sides[0]) {
				return true
			}
		}
	}
	return false
}

func separates(feature string, steady, others []map[string]int) bool {
	n := steady[0][feature]
	has := func(counts map[string]int) bool { return counts[feature] == n }
	return !slices.ContainsFunc(steady, func(counts map[string]int) bool { return !has(counts) }) && !slices.ContainsFunc(others, has)
}

var (
	chancyCalls = regexp.MustCompile(`^(rand\.|maphash\.|time\.(Now|Since|Until|After|AfterFunc|Tick|NewTi)|maps\.(All|Keys|Values)|os\.(Getp|CreateTemp|MkdirTemp)|\w+\.Go$|sync\.Range|reflect\.Map)`)
	costCalls   = regexp.MustCompile(`^(testing\.(AllocsPerRun|Benchmark)|runtime\.ReadMemStats|metrics\.Read|(unsafe\.)?SliceData|reflect\.(Unsafe)?Pointer|(unsafe\.)?Pointer)$`)
	capCalls    = regexp.MustCompile(`^(cap|\w+\.(Cap|Available))$`)
)

// IsChancy reports whether a program may print something else each time.
func IsChancy(f *syntax.File) bool {
	return f.Uses(chancyCalls) || f.Has(func(n ast.Node) bool {
		loop, ranges := n.(*ast.RangeStmt)
		return ranges && syntax.Is[*types.Map](f.Underlying(loop.X)) || syntax.Is[*ast.GoStmt](n) || syntax.Is[*ast.SelectStmt](n)
	})
}

// noticesCopies reports whether a program could tell a copy from the original even where no element is lost.
func noticesCopies(f *syntax.File) bool {
	return f.Uses(costCalls) || f.Has(func(n ast.Node) bool {
		test, ok := n.(*ast.BinaryExpr)
		return ok && (test.Op == token.EQL || test.Op == token.NEQ) && slices.ContainsFunc([]ast.Expr{test.X, test.Y}, func(e ast.Expr) bool {
			return f.Addressed(e) != nil && f.InElement(f.Addressed(e))
		})
	})
}
