// Package edit changes a user's Go source, in memory. An edit touches only its own
// bytes: printing the syntax tree would reformat what its owner has not.
//
// The same edits can be made in two ways. [Written] is what a person would have
// typed, for a diff. [InPlace] keeps every line number, for a run that is watched.
package edit

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/load"
)

// File makes the edits of one source file.
type File struct{ *load.File }

// In returns the maker of edits in f.
func In(f *load.File) File { return File{f} }

// Edit puts text around the bytes from Start to End. Edits may nest, but not cross.
type Edit struct {
	File          *load.File
	Start, End    int
	Before, After string   // with \n for a line end, whatever the file uses
	Drop          bool     // the bytes go, with any edits inside them; their newlines stay
	Imports       []string // the paths that the text needs; see [File.Qualifier]

	oneLine string // what stands for Before where no line may be added
}

// Wrap puts text around a node.
func (f File) Wrap(n ast.Node, before, after string) Edit {
	return Edit{File: f.File, Start: f.Offset(n.Pos()), End: f.Offset(n.End()), Before: before, After: after}
}

// Insert puts text at a position: after what ends there and before what starts there.
func (f File) Insert(pos token.Pos, text string) Edit {
	return Edit{File: f.File, Start: f.Offset(pos), End: f.Offset(pos), Before: text}
}

// Replace puts text in the place of a range.
func (f File) Replace(start, end token.Pos, text string) Edit {
	return Edit{File: f.File, Start: f.Offset(start), End: f.Offset(end), After: text, Drop: true}
}

// Importing returns the edit with more packages that its text needs.
func (e Edit) Importing(paths ...string) Edit {
	e.Imports = slices.Concat(e.Imports, paths)
	return e
}

// Apply makes edits in one source just as they are given, and adds no import. Of
// two edits of one range, the first is the outer.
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
	e.done = edit.Start
	e.add(edit.Before)
	if edit.Drop {
		e.add(strings.Repeat("\n", bytes.Count(e.source[edit.Start:edit.End], []byte("\n"))))
		e.done = edit.End
	}
	e.copyTo(edit.End, edit.End)
	e.add(edit.After)
}

// add writes new text, whose lines end as the line that it lands on does.
func (e *editor) add(text string) {
	if strings.Contains(text, "\n") && strings.HasSuffix(restOfLine(e.source, e.done), "\r") {
		text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\n", "\r\n")
	}
	e.out.WriteString(text)
}
