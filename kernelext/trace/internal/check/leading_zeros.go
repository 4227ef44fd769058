package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"strings"

	"github.com/slicelab/slicelab/kernelext/trace/internal/code"
	"github.com/slicelab/slicelab/kernelext/trace/internal/probe"
)

// leadingZeros is a make that was given a length where a capacity was meant. The
// cure changes the output of padding too, so the source has to tell them apart.
var leadingZeros = &Check{Kind: "leading-zeros", Judge: func(p *Pass) {
	var runs []*zeros
	byMake := map[ast.Node]*zeros{}
	for s := range p.sighted(probe.AfterZeros) {
		if byMake[s.OtherNode] == nil {
			byMake[s.OtherNode] = &zeros{p, s, s.OtherNode.(*ast.CallExpr), s.Node.(*ast.CallExpr)}
			runs = append(runs, byMake[s.OtherNode])
		}
		byMake[s.OtherNode].Count = max(byMake[s.OtherNode].Count, s.Count)
	}
	for _, z := range runs {
		if !p.saw(z.made, probe.ZerosFilled) && !z.areUsed() {
			p.report(z.Sighting, Suspect{Belief: z.belief(), Other: z.made, Len: z.Len, Cure: z.cure()})
		}
	}
}}

// zeros is a make and the first append behind its zeros.
type zeros struct {
	*Pass
	Sighting
	made, appended *ast.CallExpr
}

// areUsed reports whether the program writes or indexes the slice as if the zeros were its own.
func (z *zeros) areUsed() bool {
	return z.reaches(z.made, func(e ast.Expr) bool {
		before := e.Pos() < z.appended.End() && z.FuncAt(e) == z.FuncAt(z.made)
		return z.fills(e) && (before || !z.isRoom()) || !z.isRoom() && z.indexes(e) && (before || z.Len == 1)
	})
}

// length returns the length of the make, by way of a variable that has one value.
func (z *zeros) length() ast.Expr {
	if v := z.Named(z.made.Args[1]); v != nil && len(z.Values(v)) == 1 && z.Info.Types[z.Values(v)[0]].Value == nil {
		return z.Values(v)[0]
	}
	return z.made.Args[1]
}

func (z *zeros) subtracts() bool {
	return code.Contains(z.length(), func(n ast.Node) bool {
		op, ok := n.(*ast.BinaryExpr)
		return ok && (op.Op == token.REM || op.Op == token.SUB && z.Info.Types[op.Y].Value == nil)
	})
}

// isRoom reports whether the length is the number of elements that are going to be appended.
func (z *zeros) isRoom() bool {
	length, loop := z.Text(z.length()), z.LoopAround(z.appended)
	if z.subtracts() {
		return false
	}
	if z.appended.Ellipsis.IsValid() && loop == nil {
		return strings.Contains(length, "len("+z.Text(z.appended.Args[1])+")")
	}
	return strings.Contains(strings.ToLower(length), "len(") || z.Count == z.Len && z.Len > 1 || z.bounds(loop)
}

// bounds reports whether a variable in the length also limits the loop.
func (z *zeros) bounds(loop ast.Node) bool {
	var limit ast.Expr
	switch loop := loop.(type) {
	case *ast.RangeStmt:
		limit = loop.X
	case *ast.ForStmt:
		if cond, ok := loop.Cond.(*ast.BinaryExpr); ok {
			limit = cond.Y
		}
	}
	return limit != nil && z.Info.Types[limit].Value == nil && z.Same(limit, z.made.Args[1])
}

var paddingName = regexp.MustCompile(`(?i)pad|zero|blank|silen|reserv|delay|shift|indent|margin|offset|head|lead|sentinel|dummy|warm|gap|lag`)

// bufferSize is the least number of zeros that is taken for a buffer and not for a header.
const bufferSize = 64

func (z *zeros) belief() Belief {
	names := z.Text(z.made.Args[1]) + " " + z.FuncOf(z.made).Name
	elem, _ := z.Underlying(z.made).(*types.Slice).Elem().Underlying().(*types.Basic)
	numeric, constant := elem != nil && elem.Info()&types.IsString == 0, z.Info.Types[z.made.Args[1]].Value != nil
	if target := z.AssignedTo(z.made); target != nil {
		names += " " + z.Text(target)
	}
	switch sized := strings.Contains(z.Text(z.length()), "len("); {
	case z.isRoom() && (sized || !paddingName.MatchString(names)):
		return Likely
	case len(z.made.Args) == 3 && !z.Same(z.made.Args[1], z.made.Args[2]), z.subtracts(), paddingName.MatchString(names), z.Parent(z.made) == z.appended:
		return Meant
	case !numeric, z.Len >= bufferSize && z.Count <= z.Len:
		return Likely
	case constant && z.Len > 1 && z.Count <= z.Len && !z.appended.Ellipsis.IsValid() && elem.Kind() != types.Byte:
		return Likely
	}
	return Meant
}

func (z *zeros) cure() *Cure {
	if length := z.made.Args[1]; len(z.made.Args) == 3 {
		return z.edited(z.made, z.Replace(length.Pos(), length.End(), "0"))
	}
	return z.edited(z.made, z.Insert(z.made.Args[1].Pos(), "0, "))
}
