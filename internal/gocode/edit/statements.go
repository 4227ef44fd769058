package edit

import (
	"bytes"
	"go/ast"
	"go/token"
	"slices"
	"strings"
)

// LinesBefore puts statements before the one that starts at pos. The lines are
// indented as if they stood at the left margin. A comment has a line to itself.
func (f File) LinesBefore(pos token.Pos, lines ...string) Edit {
	e := f.Insert(pos, joined(lines)+"; ")
	if indent, first := f.indentOf(pos); first {
		e.oneLine, e.Before = e.Before, strings.Join(lines, "\n"+indent)+"\n"+indent
	}
	return e
}

// LinesAfter puts statements after another, and after its comment.
func (f File) LinesAfter(stmt ast.Node, lines ...string) Edit {
	e := f.Insert(stmt.End(), "; "+joined(lines))
	if indent, first := f.indentOf(stmt.Pos()); first {
		e.oneLine, e.Before = e.Before, "\n"+indent+strings.Join(lines, "\n"+indent)
	}
	return e
}

// pastComment moves an edit that starts a new line behind the comment that ends this one.
func (e Edit) pastComment() Edit {
	rest, _, _ := bytes.Cut(e.File.Source[e.End:], []byte("\n"))
	if e.Start == e.End && strings.HasPrefix(e.Before, "\n") && bytes.HasPrefix(bytes.TrimSpace(rest), []byte("//")) {
		e.Start += len(bytes.TrimSuffix(rest, []byte("\r")))
		e.End = e.Start
	}
	return e
}

// indentOf returns the indentation of the line at pos, and whether nothing else stands before pos.
func (f File) indentOf(pos token.Pos) (indent string, first bool) {
	line := string(f.Source[lineStart(f.Source, f.Offset(pos)):f.Offset(pos)])
	return Indentation(line), Indentation(line) == line
}

// Indentation returns the spaces and tabs that text starts with.
func Indentation(text string) string { return text[:len(text)-len(strings.TrimLeft(text, " \t"))] }

func lineStart(source []byte, offset int) int { return bytes.LastIndexByte(source[:offset], '\n') + 1 }

// joined puts lines of code on one, without their comments.
func joined(lines []string) string {
	code := slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
		return strings.HasPrefix(strings.TrimSpace(line), "//")
	})
	return strings.ReplaceAll(strings.Join(code, "; "), "{; ", "{ ")
}
