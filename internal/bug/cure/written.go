package cure

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/format"
	"go/token"
	"go/types"
	"go/version"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/load"
)

// Cured returns the files of an overlay in which these sites are cured as a
// reviewer would write it, for the go line of their module.
func Cured(sites ...*Site) map[string][]byte {
	files := map[string][]byte{}
	for file, sites := range byFile(sites) {
		files[file.Path] = formatLike(file.Source, load.Apply(file.Source, cures(file, sites)))
	}
	return files
}

// formatLike applies gofmt to cured code if it leaves the written code as it is,
// so that a diff holds the cure and nothing else.
func formatLike(written, cured []byte) []byte {
	if before, err := format.Source(written); err == nil && bytes.Equal(before, written) {
		if after, err := format.Source(cured); err == nil {
			return after
		}
	}
	return cured
}

func cures(file *load.File, sites []*Site) (edits []load.Edit) {
	w := &writer{File: file, missing: map[string]bool{}}
	for _, site := range sites {
		edits = append(edits, w.cure(site))
	}
	return append(edits, w.imports()...)
}

// Lines returns the site's line as written and as cured, without indentation. A
// cure that adds a statement has two lines.
func (s *Site) Lines() (written, cured string) {
	edit := (&writer{File: s.File, missing: map[string]bool{}}).cure(s)
	source := s.File.Source
	first := min(edit.Start, s.File.Offset(s.File.Fset.File(s.Expr.Pos()).LineStart(s.Line)))
	start := bytes.LastIndexByte(source[:first], '\n') + 1
	rest, _, _ := bytes.Cut(source[edit.End:], []byte("\n"))
	lines := source[start : edit.End+len(rest)]
	edit.Start, edit.End = edit.Start-start, edit.End-start
	return unindent(lines), unindent(formatLike(lines, load.Apply(lines, []load.Edit{edit})))
}

func unindent(lines []byte) string {
	text := strings.ReplaceAll(string(lines), "\r", "")
	return strings.TrimSpace(strings.ReplaceAll(text, "\n"+load.Indentation(text), "\n"))
}

// writer words the cures of one file.
type writer struct {
	*load.File
	missing map[string]bool // the imports that they need
}

func (w *writer) cure(s *Site) load.Edit {
	if s.before == nil && s.after == nil {
		if s.Kind == Append || s.Kind == Piece {
			return w.clip(s.Expr)
		}
		before, after := w.clone(s.Expr, "")
		return w.Wrap(s.Expr, before, after)
	}
	before, after := w.clone(s.Expr, s.field)
	statement := s.Slice() + " = " + before + s.Slice() + after
	if s.before != nil {
		return w.Insert(s.before.Pos(), statement+w.lineBreak(s.before.Pos()))
	}
	if w.lineBreak(s.after.Pos()) == "; " {
		return w.Insert(s.after.End(), "; "+statement)
	}
	return w.Insert(w.pastComment(s.after.End()), w.lineBreak(s.after.Pos())+statement)
}

func (w *writer) clip(e ast.Expr) load.Edit {
	if cut, ok := e.(*ast.SliceExpr); ok && !cut.Slice3 && cut.High != nil && isPure(cut.High) {
		return w.Insert(cut.High.End(), ":"+w.Text(cut.High))
	}
	if w.canUseSlices(e.Pos()) {
		return w.Wrap(e, "slices.Clip(", ")")
	}
	if isPure(e) && lookup(w.File, "len", e.Pos()) == types.Universe.Lookup("len") {
		before, after := operand(e)
		return w.Wrap(e, before, fmt.Sprintf("%s[:len(%s):len(%[2]s)]", after, w.Text(e)))
	}
	before, after := w.clone(e, "")
	return w.Wrap(e, before, after)
}

// clone returns the text that goes before and after a slice, e or a field of e, to copy it.
func (w *writer) clone(e ast.Expr, field string) (before, after string) {
	if w.canUseSlices(e.Pos()) {
		return "slices.Clone(", ")"
	}
	if isPure(e) { // this form keeps an empty slice from becoming nil
		before, after := operand(e)
		return "append(" + before + w.Text(e) + after + field + "[:0:0], ", "...)"
	}
	return "append(" + types.TypeString(w.Info.TypeOf(e), w.qualify) + "(nil), ", "...)"
}

// operand returns the parentheses that e needs before an index.
func operand(e ast.Expr) (before, after string) {
	if _, ok := e.(*ast.StarExpr); ok {
		return "(", ")"
	}
	return "", ""
}

func (w *writer) canUseSlices(pos token.Pos) bool {
	switch found := lookup(w.File, "slices", pos).(type) {
	case nil:
		w.missing["slices"] = version.Compare(w.Go, "go1.21") >= 0
		return w.missing["slices"]
	case *types.PkgName:
		return strings.TrimPrefix(found.Imported().Path(), "golang.org/x/exp/") == "slices"
	}
	return false
}

func (w *writer) qualify(p *types.Package) string {
	if p == w.Types {
		return ""
	}
	for _, spec := range w.Syntax.Imports {
		if name := w.Info.PkgNameOf(spec); name != nil && name.Imported().Path() == p.Path() && name.Name() != "_" {
			return strings.TrimPrefix(name.Name(), ".")
		}
	}
	w.missing[p.Path()] = true
	return p.Name()
}

func (w *writer) newline() string {
	if bytes.Contains(w.Source, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}

// lineBreak parts a new statement from the one at pos: by a line that is indented
// like it, if it starts its own.
func (w *writer) lineBreak(pos token.Pos) string {
	before := w.Source[:w.Offset(pos)]
	line := string(before[bytes.LastIndexByte(before, '\n')+1:])
	if line != load.Indentation(line) {
		return "; "
	}
	return w.newline() + line
}

// pastComment returns the end of the line if only a // comment follows pos.
func (w *writer) pastComment(pos token.Pos) token.Pos {
	rest, _, _ := bytes.Cut(w.Source[w.Offset(pos):], []byte(w.newline()))
	if bytes.HasPrefix(bytes.TrimSpace(rest), []byte("//")) {
		return pos + token.Pos(len(rest))
	}
	return pos
}
