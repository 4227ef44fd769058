package bug

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/bug/intent"
	"github.com/slicelab/slicelab/internal/bug/probe"
	"github.com/slicelab/slicelab/internal/gocode/syntax"
)

// leadingZeros is a make that was given a length where a capacity was meant. The
// cure changes the output of padding too, so the source has to tell them apart.
var leadingZeros = &Kind{
	Name:    "leading-zeros",
	Summary: "an append behind the zeros of a make",
	Lesson:  "07-make",
	Forms: map[string]Wording{
		"": {"The make on {other} gave the slice len {len}, so this append adds after zeros that were never written.",
			"Use make([]T, 0, n) to reserve room, or assign to the elements by index."},
		"buffer": {"bytes.NewBuffer takes its argument as contents, so what is written comes after the zeros of this make.",
			"Use make([]byte, 0, n) to reserve room."},
	},
	Watch: func(p *Pass, n ast.Node) Sensor { return sensorIf(p.zeroedBuffer(n) != nil, Reach) },
	Judge: func(p *Pass) {
		p.judgeAppends()
		for s := range p.sighted(probe.Ran) {
			if made := p.zeroedBuffer(s.Node); made != nil {
				suspect := Suspect{Form: "buffer", Evidence: Seen, Cure: p.emptied(made)}
				if intent.Padding.In(p.Text(s.Node)) {
					suspect.Evidence = MayBeMeant
				}
				p.report(s, suspect)
			}
		}
	},
}

// zeroedBuffer returns the make in "b := bytes.NewBuffer(make([]byte, n))", if b is then written to.
func (p *Pass) zeroedBuffer(n ast.Node) *ast.CallExpr {
	assign, ok := n.(*ast.AssignStmt)
	if !ok || !p.InList(n) || !p.Calls(assign.Rhs[0], "bytes.NewBuffer") || p.Named(assign.Lhs[0]) == nil {
		return nil
	}
	made, _ := assign.Rhs[0].(*ast.CallExpr).Args[0].(*ast.CallExpr)
	if made == nil || !p.Calls(made, "make") || len(made.Args) != 2 || p.IsZero(made.Args[1]) {
		return nil
	}
	for _, e := range p.Mentions(p.Named(assign.Lhs[0])) {
		if e == assign.Lhs[0] {
			continue
		}
		if user := p.Callee(p.Enclosing(e, func(n ast.Node) bool { return syntax.Is[*ast.CallExpr](n) })); !bufferWrite.MatchString(user) {
			return nil // the first use decides
		}
		return made
	}
	return nil
}

var bufferWrite = regexp.MustCompile(`\.(Write|ReadFrom|Fprint|Copy|NewEncoder|NewWriter)`)

func (p *Pass) judgeAppends() {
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
			p.report(z.Sighting, Suspect{Evidence: z.evidence(), Other: z.made, Len: z.Len, Cure: p.emptied(z.made)})
		}
	}
}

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
	return syntax.Contains(z.length(), func(n ast.Node) bool {
		op, ok := n.(*ast.BinaryExpr)
		return ok && (op.Op == token.REM || op.Op == token.SUB && z.Info.Types[op.Y].Value == nil)
	})
}

// isRoom reports whether the length is the number of elements that are going to be appended.
func (z *zeros) isRoom() bool {
	repeats := z.LoopAround(z.appended) != nil || z.FuncAt(z.appended) != z.FuncAt(z.made)
	if z.subtracts() || z.appended.Ellipsis.IsValid() && !repeats {
		return z.isSizedForSource()
	}
	counted := repeats && z.Count <= z.Len && syntax.Contains(z.length(), func(n ast.Node) bool {
		return z.Calls(n, "len") || z.FuncCalled(n) != nil && z.FuncCalled(n).Name() == "Len"
	})
	isHeader := z.Info.Types[z.length()].Value != nil && types.Identical(z.Underlying(z.made), types.NewSlice(types.Typ[types.Byte]))
	return z.isSizedForSource() || counted || z.Count == z.Len && z.Len > 1 && !isHeader
}

// isSizedForSource reports whether the length is that of what is appended, or of what a loop around the append goes through.
func (z *zeros) isSizedForSource() bool {
	var sources []ast.Expr
	if z.appended.Ellipsis.IsValid() || !z.Calls(z.appended, "append") {
		sources = z.appended.Args[1:]
	}
	for loop := z.LoopAround(z.appended); loop != nil && !syntax.Within(loop, z.made.Pos()); loop = z.LoopAround(loop) {
		if ranged, ok := loop.(*ast.RangeStmt); ok {
			sources = append(slices.Clip(sources), ranged.X)
		} else if cond, ok := loop.(*ast.ForStmt).Cond.(*ast.BinaryExpr); ok {
			sources = append(slices.Clip(sources), cond.Y)
		}
	}
	return !z.subtracts() && slices.ContainsFunc(sources, func(e ast.Expr) bool {
		return strings.Contains(z.Text(z.length()), "len("+z.Text(e)+")") || z.Info.Types[e].Value == nil && z.Same(e, z.made.Args[1])
	})
}

// bufferSize is the least number of zeros that is taken for a buffer and not for a header.
const bufferSize = 64

func (z *zeros) evidence() Evidence {
	names := z.Text(z.made.Args[1]) + " " + z.FuncOf(z.made).Name
	elem, _ := z.Underlying(z.made).(*types.Slice).Elem().Underlying().(*types.Basic)
	numeric, constant := elem != nil && elem.Info()&types.IsString == 0, z.Info.Types[z.made.Args[1]].Value != nil
	if target := z.AssignedTo(z.made); target != nil {
		names += " " + z.Text(target)
	}
	switch padding := intent.Padding.In(names); {
	case z.isSizedForSource() && (!padding || z.Count == z.Len), z.isRoom() && !padding:
		return Seen
	case len(z.made.Args) == 3 && !z.Same(z.made.Args[1], z.made.Args[2]), z.subtracts(), padding, z.Parent(z.made) == z.appended:
		return MayBeMeant
	case !numeric, z.Len >= bufferSize && z.Count <= z.Len:
		return Seen
	case (constant || z.FuncAt(z.appended) != z.FuncAt(z.made)) && z.Len > 1 && z.Count <= z.Len && !z.appended.Ellipsis.IsValid() && elem.Kind() != types.Byte:
		return Seen
	}
	return MayBeMeant
}

func (p *Pass) emptied(made *ast.CallExpr) *Cure {
	if length := made.Args[1]; len(made.Args) == 3 {
		return p.edited(made, p.replace(length.Pos(), length.End(), "0"))
	}
	return p.edited(made, p.wrap(made.Args[1], "0, ", ""))
}
