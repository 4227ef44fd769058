package advice

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/kernelext/profile/internal/patch"
	"github.com/slicelab/slicelab/kernelext/profile/internal/source"
)

// roomFor makes room before the first write. That turns nil into empty unless
// something is certain to be added whenever the length is not 0.
func (p *Plan) roomFor(length string, sum []string, guard string, certain, positive bool) (e patch.Edit, ok bool) {
	room, f := p.room, p.room.File
	pos := f.Above(room.Before)
	x, typ := f.Text(room.Target), ""
	if !room.Writer() {
		typ = f.Spell(room.Type, room.Before.Pos())
	}
	neverNil := room.Own && len(p.Var.Origins) == 1 && p.Var.All(source.Empty, source.Fixed)
	if !certain && !neverNil && (!room.Writer() || p.Var.Exposed) {
		return e, false
	}
	made := fmt.Sprintf("make(%s, 0, %s)", typ, length)
	if room.Origin != nil && typ != "" && sum == nil && guard == "" {
		if value := room.Origin.Value; neverNil && room.Origin.Bare() {
			return patch.Edit{File: f, Start: value.Pos(), End: value.End(), Lines: []string{made}}, true
		}
		if decl := room.Origin.Declaration(); decl != nil && positive {
			return patch.Edit{File: f, Start: decl.Pos(), End: decl.End(), Lines: []string{x + " := " + made}}, true
		}
	}
	e = patch.Edit{File: f, Start: pos, End: pos}
	usable, imported := f.HasSlices(room.Before.Pos())
	var line string
	switch canMake := typ != "" && room.Own && room.Cap == 0; {
	case room.Writer():
		line = fmt.Sprintf("%s.Grow(%s)", x, length)
	case canMake && (guard != "" || positive && !neverNil):
		line = x + " = " + made
	case usable:
		line, e.Slices = fmt.Sprintf("%s = slices.Grow(%s, %s)", x, x, length), !imported
	case canMake:
		line, guard = x+" = "+made, length+" > 0"
	case typ != "" && !room.Own:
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
	w, rest := p.Seen[0], p.Seen[1:]
	if p.room.Own {
		w, rest = p.Var.Writes[0], p.Var.Writes[1:]
	}
	if p.room.Cap > 0 || !w.File.Means(*p.room.Amount, w.Call.Pos()) || len(rest) > 1 || len(rest) == 1 && !p.room.Straggles(rest[0]) {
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
