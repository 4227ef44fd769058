// Package patch turns changes into source: as a person would write them, for a
// diff, or squeezed onto the lines that are there, for a run that is measured.
package patch

import (
	"bytes"
	"cmp"
	"go/format"
	"go/token"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/kernelext/profile/internal/source"
)

// Edit replaces a range with one line of code or, if the range is empty, puts
// lines before the statement that starts there.
type Edit struct {
	File       *source.File
	Start, End token.Pos
	Lines      []string // indented as if they were at the left margin
	// Slices is set if the file must import package slices for them.
	Slices bool
}

func byFile(edits []Edit) map[*source.File][]Edit {
	files := map[*source.File][]Edit{}
	for _, e := range edits {
		files[e.File] = append(files[e.File], e)
	}
	return files
}

func needsSlices(edits []Edit) bool {
	return slices.ContainsFunc(edits, func(e Edit) bool { return e.Slices })
}

// InPlace returns the edited files by path, with every line number as it was,
// so that profiles from before and after can be compared line by line.
func InPlace(edits []Edit) map[string][]byte {
	files := map[string][]byte{}
	for f, edits := range byFile(edits) {
		var made []load.Edit
		for _, e := range edits {
			made = append(made, e.as(oneLine(e.Lines), "; "))
		}
		if needsSlices(edits) {
			made = append(made, f.Import("slices", "slices"))
		}
		files[f.Path] = load.Apply(f.Source, made)
	}
	return files
}

func (e Edit) as(text, separator string) load.Edit {
	if e.Start == e.End {
		return e.File.Insert(e.Start, text+separator)
	}
	return e.File.Replace(e.Start, e.End, text)
}

func oneLine(lines []string) string {
	code := slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "//") })
	return strings.ReplaceAll(strings.Join(code, "; "), "{; ", "{ ")
}

// Written returns the edited files by path. Those that gofmt had formatted stay so.
func Written(edits []Edit) map[string][]byte {
	files := map[string][]byte{}
	for f, edits := range byFile(edits) {
		files[f.Path] = write(f, edits)
	}
	return files
}

func write(f *source.File, edits []Edit) []byte {
	var made []load.Edit
	for _, e := range edits {
		next := "\n" + load.Indentation(f.Lines(f.Line(e.Start), f.Line(e.Start))[0])
		made = append(made, e.as(strings.Join(e.Lines, next), next))
	}
	if needsSlices(edits) {
		made = append(made, importSlices(f)...)
	}
	before, after := unixLines(f.Source), unixLines(load.Apply(f.Source, made))
	if clean, _ := format.Source(before); bytes.Equal(clean, before) {
		if formatted, err := format.Source(after); err == nil { // if not, the build will say so
			after = formatted
		}
	}
	switch crlf := bytes.Count(f.Source, []byte("\r\n")); crlf {
	case 0:
		return after
	case bytes.Count(f.Source, []byte("\n")):
		return bytes.ReplaceAll(after, []byte("\n"), []byte("\r\n"))
	}
	return load.Apply(f.Source, made)
}

func unixLines(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) }

// Diff returns the edits as a unified diff with paths from the module's root.
func Diff(edits []Edit) string {
	var diff strings.Builder
	files := byFile(edits)
	for _, f := range slices.SortedFunc(maps.Keys(files), func(a, b *source.File) int { return cmp.Compare(a.Rel, b.Rel) }) {
		diff.WriteString(udiff.Unified("a/"+f.Rel, "b/"+f.Rel, string(f.Source), string(write(f, files[f]))))
	}
	return diff.String()
}

// Line returns the line that an edit of a range leaves.
func (e Edit) Line() string {
	before, after := e.File.Source[:e.File.Offset(e.Start)], e.File.Source[e.File.Offset(e.End):]
	after, _, _ = bytes.Cut(after, []byte("\n"))
	return strings.TrimSpace(string(before[bytes.LastIndexByte(before, '\n')+1:]) + e.Lines[0] + string(after))
}
