package load

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/token"
	"slices"
	"strings"
)

// Edit puts text around the bytes from Start to End. Edits may nest, but not
// cross. They keep line numbers as long as Before and After hold no newline.
type Edit struct {
	Start, End    int
	Before, After string
	Drop          bool // the bytes go, with any edits inside them; their newlines stay
}

// Wrap puts text around a node.
func (f *File) Wrap(n ast.Node, before, after string) Edit {
	return Edit{Start: f.Offset(n.Pos()), End: f.Offset(n.End()), Before: before, After: after}
}

// Insert puts text at a position: after what ends there and before what starts there.
func (f *File) Insert(pos token.Pos, text string) Edit {
	return Edit{Start: f.Offset(pos), End: f.Offset(pos), Before: text}
}

// Replace puts text in the place of a range.
func (f *File) Replace(start, end token.Pos, text string) Edit {
	return Edit{Start: f.Offset(start), End: f.Offset(end), After: text, Drop: true}
}

// Import imports a package under a name, on the line of the package clause.
func (f *File) Import(name, path string) Edit {
	return f.Insert(f.Syntax.Name.End(), "; import "+name+` "`+path+`"`)
}

// Apply returns the edited source. Of two edits of one range, the first is the outer.
func Apply(source []byte, edits []Edit) []byte {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b Edit) int {
		return cmp.Or(a.Start-b.Start, min(a.End-a.Start, 1)-min(b.End-b.Start, 1), b.End-a.End)
	})
	e := editor{source: source, edits: edits}
	e.copyTo(len(source), len(source)+1)
	return e.out.Bytes()
}

type editor struct {
	source []byte
	edits  []Edit // those still to be made
	done   int    // how much of the source has been written
	out    bytes.Buffer
}

// copyTo writes the source up to end, with the edits that start before limit.
func (e *editor) copyTo(end, limit int) {
	for len(e.edits) > 0 && e.edits[0].Start < limit {
		edit := e.edits[0]
		e.edits = e.edits[1:]
		if edit.Start >= e.done {
			e.make(edit)
		}
	}
	e.out.Write(e.source[e.done:end])
	e.done = end
}

func (e *editor) make(edit Edit) {
	e.out.Write(e.source[e.done:edit.Start])
	e.out.WriteString(edit.Before)
	e.done = edit.Start
	if edit.Drop {
		e.out.WriteString(strings.Repeat("\n", bytes.Count(e.source[edit.Start:edit.End], []byte("\n"))))
		e.done = edit.End
	}
	e.copyTo(edit.End, edit.End)
	e.out.WriteString(edit.After)
}
