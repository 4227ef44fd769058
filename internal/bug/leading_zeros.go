package bug

import (
	"go/ast"
	"go/types"
	"regexp"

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
		"buffer": {
			"bytes.NewBuffer takes its argument as contents, so what is written comes after the zeros of this make.",
			"Use make([]byte, 0, n) to reserve room.",
		},
	},
	Watch: func(p *Pass, n ast.Node) Sensor { return sensorIf(p.zeroedBuffer(n) != nil, Reach) },
	Judge: func(p *Pass) {
		p.judgeAppends()
		for s := range p.observed(probe.Ran) {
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
	for _, name := range p.declaredBy(n) {
		buffer, uses := p.ValueOf(name), p.Mentions(p.Named(name))
		if !p.Calls(buffer, "bytes.NewBuffer") || len(uses) == 0 {
			continue
		}
		made := buffer.(*ast.CallExpr).Args[0]
		firstUse := p.Callee(p.Enclosing(uses[0], func(n ast.Node) bool { return syntax.Is[*ast.CallExpr](n) }))
		if p.Calls(made, "make") && !p.isEmpty(made) && bufferWrite.MatchString(firstUse) {
			return made.(*ast.CallExpr)
		}
	}
	return nil
}

var bufferWrite = regexp.MustCompile(`\.(Write|ReadFrom|Fprint|Copy|NewEncoder|NewWriter)`)

func (p *Pass) judgeAppends() {
	for s := range p.observed(probe.AfterZeros) {
		z := zeros{p, s, s.OtherNode.(*ast.CallExpr), s.Node.(*ast.CallExpr)}
		if !z.areUsed() {
			p.report(s, Suspect{Evidence: z.evidence(), Other: z.made, Len: z.Len, Cure: p.emptied(z.made)})
		}
	}
}

// zeros is a make of Len zeros, and the first append behind them. Count elements have followed them in all.
type zeros struct {
	*Pass
	Observation
	made, appended *ast.CallExpr
}

// areUsed reports whether the program writes or indexes the slice as if the zeros were its own.
func (z zeros) areUsed() bool {
	isRoom := z.Count == z.Len && z.Len > 1
	return z.reaches(z.made, func(e ast.Expr) bool {
		before := e.Pos() < z.appended.End() && z.FuncAt(e) == z.FuncAt(z.made)
		return z.fills(e) && (before || !isRoom) || !isRoom && z.indexes(e) && (before || z.Len == 1)
	})
}

// bufferSize is the least number of zeros that is taken for a buffer and not for a header.
const bufferSize = 64

// evidence goes by the numbers. Room is reserved for about as many elements as then come, and padding is not.
func (z zeros) evidence() Evidence {
	length := z.made.Args[1]
	names := z.Text(length) + " " + z.FuncOf(z.made).Name + " " + types.ExprString(z.AssignedTo(z.made))
	if v := z.Named(length); v != nil && z.assignedOnce(v) != nil {
		length = z.assignedOnce(v)
	}
	elem, _ := syntax.SliceOf(z.typeOf(z.made)).Elem().Underlying().(*types.Basic)
	isNumeric, isConstant := elem != nil && !isText(elem), z.Info.Types[z.made.Args[1]].Value != nil
	isMeasured := measuring.MatchString(z.Text(length))
	isRest := remainder.MatchString(z.Text(length))
	comeOneByOne := !z.appended.Ellipsis.IsValid() && z.Len > 1 && (elem == nil || elem.Kind() != types.Byte)
	switch fits := z.Count <= z.Len; {
	case isRest:
	case isMeasured && z.Count == z.Len:
		return Seen
	case intent.Padding.In(names):
	case isMeasured && fits, comeOneByOne && z.Count == z.Len:
		return Seen
	case len(z.made.Args) == 3 && !z.Same(z.made.Args[1], z.made.Args[2]), z.Parent(z.made) == z.appended:
	case !isNumeric, fits && (z.Len >= bufferSize ||
		comeOneByOne && (isConstant || z.FuncAt(z.appended) != z.FuncAt(z.made))):
		return Seen
	}
	return MayBeMeant
}

var (
	measuring = regexp.MustCompile(`\b[lL]en\(`)
	remainder = regexp.MustCompile(`%|- *[^\d ]`) // as in width-len(s)
)

func (p *Pass) emptied(made *ast.CallExpr) *Cure {
	if length := made.Args[1]; len(made.Args) == 3 {
		return p.edited(made, p.replace(length.Pos(), length.End(), "0"))
	}
	return p.edited(made, p.wrap(made.Args[1], "0, ", ""))
}
