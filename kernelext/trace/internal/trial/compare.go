package trial

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"

	"github.com/slicelab/slicelab/internal/gocode/noise"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/trace/internal/program"
)

// differ reports whether the runs of one kind always print something that those of the other never do.
func differ(written, cured []program.Run, anyOrder bool) bool {
	text := func(r program.Run) string { return program.Masked(r.Output) }
	before, after := xslices.Map(written, text), xslices.Map(cured, text)
	return noise.Departs(before, after, anyOrder) || noise.Departs(after, before, anyOrder)
}

var (
	chancyCalls = regexp.MustCompile(
		`^(rand\.|maphash\.|time\.(Now|Since|Until|After|AfterFunc|Tick|NewTi)|` +
			`maps\.(All|Keys|Values)|os\.(Getp|CreateTemp|MkdirTemp)|\w+\.Go$|sync\.Range|reflect\.Map)`,
	)
	costCalls = regexp.MustCompile(
		`^(testing\.(AllocsPerRun|Benchmark)|runtime\.ReadMemStats|metrics\.Read|` +
			`(unsafe\.)?SliceData|reflect\.(Unsafe)?Pointer|(unsafe\.)?Pointer)$`,
	)
	capCalls = regexp.MustCompile(`^(cap|\w+\.(Cap|Available))$`)
)

// IsChancy reports whether a program may print something else each time.
func IsChancy(f *syntax.File) bool {
	return f.Uses(chancyCalls) || f.Has(func(n ast.Node) bool {
		loop, ranges := n.(*ast.RangeStmt)
		return ranges && syntax.Is[*types.Map](f.Underlying(loop.X)) || syntax.Is[*ast.GoStmt](n) ||
			syntax.Is[*ast.SelectStmt](n)
	})
}

// noticesCopies reports whether a program could tell a copy from the original even where no element is lost.
func noticesCopies(f *syntax.File) bool {
	return f.Uses(costCalls) || f.Has(func(n ast.Node) bool {
		test, ok := n.(*ast.BinaryExpr)
		return ok && (test.Op == token.EQL || test.Op == token.NEQ) &&
			slices.ContainsFunc([]ast.Expr{test.X, test.Y}, func(e ast.Expr) bool {
				return f.Addressed(e) != nil && f.InElement(f.Addressed(e))
			})
	})
}
