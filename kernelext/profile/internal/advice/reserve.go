package advice

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/kernelext/profile/internal/ladder"
	"github.com/slicelab/slicelab/kernelext/profile/internal/patch"
	"github.com/slicelab/slicelab/kernelext/profile/internal/source"
	"github.com/slicelab/slicelab/kernelext/profile/report"
	"github.com/slicelab/slicelab/sim"
)

// longestLength is the most characters of a length that a reviewer would check.
const longestLength = 60

// reservation is the code that makes room for a length which the code knows.
type reservation struct {
	edit patch.Edit
	// The length is known after the lines of sum, at the edit's place, if guard holds.
	length string
	sum    []string
	guard  string
	at     ast.Stmt
}

func (p *Plan) reserve() []change {
	r := p.reservation()
	if r == nil || len(p.counted[notEmpty]) > 0 {
		return nil
	}
	c := change{Advice: report.Advice{Action: report.Reserve, Length: r.length}, edits: []patch.Edit{r.edit}}
	switch lengths, exact := p.counted[reserved], p.room.Amount.Exact; {
	case len(lengths) > 0:
		c.price = func(l ladder.Ladder, _ ladder.Guess) report.Cost { return p.making(lengths, r) }
		if exact && p.room.Own {
			p.Counted = counts(lengths)
		}
	case p.counted == nil && exact && p.Ladder.Unread == "" && (p.room.Own || p.Read.FromEmpty()):
		c.price = func(l ladder.Ladder, g ladder.Guess) report.Cost { return l.Exact(g).Plus(p.moved()) }
	default:
		return nil
	}
	return []change{c}
}

// making prices one array for each of the lengths.
func (p *Plan) making(lengths map[int64]int64, r *reservation) (c report.Cost) {
	made := p.room.Own && !p.room.Writer() && !strings.Contains(r.edit.Lines[len(r.edit.Lines)-1], "slices.Grow")
	staysOnStack := made && r.at == p.room.Before && p.Read.Hidden() && len(p.Var.Returns) == 0
	for length, n := range lengths {
		if !staysOnStack || length*p.Elem.Size > sim.StackBuffer && !p.room.Amount.Constant() {
			c = c.Plus(p.Read.Making(n, length))
		}
	}
	return c
}

func (p *Plan) reservation() *reservation {
	if p.room == nil || p.room.Amount == nil {
		return nil
	}
	room, amount := p.room, p.room.Amount
	r := &reservation{length: amount.String(), at: room.Before}
	if amount.Loop != nil {
		r.length, r.sum = p.summing()
	}
	var positive []string
	for _, n := range slices.Compact(slices.Sorted(slices.Values(amount.Signed))) {
		positive = append(positive, n+" > 0")
	}
	r.guard = strings.Join(positive, " && ")
	var ok bool
	if r.edit, ok = p.roomFor(r.length, r.sum, r.guard, amount.Certain, amount.Const > 0); !ok && r.sum == nil && r.guard == "" {
		r.edit, r.at, ok = p.roomAtAppend(r.length)
	}
	if !ok || r.length == "" || len(amount.String()) > longestLength {
		return nil
	}
	return r
}

// summing returns the lines that add up a length before the loop that needs it.
func (p *Plan) summing() (name string, lines []string) {
	f, amount := p.room.File, p.room.Amount
	name = f.FreeName(p.room.Before.Pos(), "size", "total", "capacity")
	key, value := "_", ""
	if f.Mentions(*amount.Each, amount.Loop.Key) {
		key = f.Text(amount.Loop.Key)
	}
	if f.Mentions(*amount.Each, amount.Loop.Value) {
		value = ", " + f.Text(amount.Loop.Value)
	}
	return name, []string{name + " := " + amount.String(),
		fmt.Sprintf("for %s%s := range %s {", key, value, f.Text(amount.Loop.X)), "\t" + name + " += " + amount.Each.String(), "}"}
}

// roomFor makes room before the first write. That turns nil into empty unless
// something is certain to be added whenever the length is not 0.
func (p *Plan) roomFor(length string, sum []string, guard string, certain, positive bool) (e patch.Edit, ok bool) {
	room, f := p.room, p.room.File
	pos := f.Above(room.Before)
	x, typ := f.Text(room.Target), ""
	if !room.Writer() {
		typ = f.Spell(room.Type, room.Before.Pos())
	}
	neverNil := room.Own && len(p.Var.Origins) == 1 && p.Var.All(source.Empty)
	if !certain && !neverNil && (!room.Writer() || p.Var.Exposed) {
		return e, false
	}
	made := fmt.Sprintf("make(%s, 0, %s)", typ, length)
	if room.Origin != nil && typ != "" && sum == nil && guard == "" {
		if value := room.Origin.Value; neverNil && f.Line(value.Pos()) == f.Line(value.End()) {
			return patch.Edit{File: f, Start: value.Pos(), End: value.End(), Lines: []string{made}}, true
		}
		if decl := room.Origin.Declaration(); decl != nil && positive {
			return patch.Edit{File: f, Start: decl.Pos(), End: decl.End(), Lines: []string{x + " := " + made}}, true
		}
	}
	e = patch.Edit{File: f, Start: pos, End: pos}
	usable, imported := f.HasSlices(room.Before.Pos())
	var line string
	switch canMake := typ != "" && room.Own; {
	case room.Writer():
		line = fmt.Sprintf("%s.Grow(%s)", x, length)
	case canMake && (guard != "" || positive || neverNil):
		line = x + " = " + made
	case usable:
		line, e.Slices = fmt.Sprintf("%s = slices.Grow(%s, %s)", x, x, length), !imported
	case canMake:
		line, guard = x+" = "+made, length+" > 0"
	case typ != "":
		line, guard = x+" = "+made, p.isEmpty(x)+" && "+strings.TrimPrefix(guard+" && "+length+" > 0", " && ")
	default:
		return e, false
	}
	if e.Lines = []string{line}; guard != "" {
		e.Lines = when(guard, line)
	}
	e.Lines = slices.Concat(sum, e.Lines)
	return e, true
}

// roomAtAppend makes room when the first element comes, so that nil stays nil if none does.
func (p *Plan) roomAtAppend(length string) (e patch.Edit, at ast.Stmt, ok bool) {
	w := p.Seen[0]
	if len(p.Seen) > 1 || p.room.Own && len(p.Var.Writes) > 1 {
		return e, nil, false
	}
	e, ok = p.guard(w, length, "")
	return e, w.Statement(), ok
}

func when(condition string, lines ...string) []string {
	block := []string{"if " + condition + " {"}
	for _, line := range lines {
		block = append(block, "\t"+line)
	}
	return append(block, "}")
}

func (p *Plan) isEmpty(x string) string {
	if p.Var.All(source.Nil) {
		return x + " == nil"
	}
	return "cap(" + x + ") == 0"
}

// guard gives an empty slice a capacity right before an append adds to it.
func (p *Plan) guard(w *source.Write, capacity, comment string) (e patch.Edit, ok bool) {
	s := w.Statement()
	if s == nil || !w.Listed() || w.Count == 0 || !w.File.Editable() || w.File.Spell(w.Type, s.Pos()) == "" {
		return e, false
	}
	x, pos := w.File.Text(w.Target), w.File.Above(s)
	body := []string{fmt.Sprintf("%s = make(%s, 0, %s)", x, w.File.Spell(w.Type, s.Pos()), capacity)}
	if comment != "" {
		body = slices.Insert(body, 0, comment)
	}
	return patch.Edit{File: w.File, Start: pos, End: pos, Lines: when(p.isEmpty(x), body...)}, true
}
