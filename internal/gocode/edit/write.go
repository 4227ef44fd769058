package edit

import (
	"cmp"
	"go/format"
	"path"
	"strings"

	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

func byFile(edits []Edit) [][]Edit {
	return xslices.GroupBy(edits, func(e Edit) string { return e.File.Path })
}

// Files returns those that have edits, each once.
func Files(edits []Edit) []File {
	return xslices.Map(byFile(edits), func(edits []Edit) File { return In(edits[0].File) })
}

// ImportsFor imports a package under a name into each file that has edits.
func ImportsFor(edits []Edit, name, path string) []Edit {
	return xslices.Map(Files(edits), func(f File) Edit { return f.Import(name, path) })
}

// InPlace returns the edited files by path, with their imports, and with every
// line number as it was.
func InPlace(edits ...Edit) map[string][]byte {
	files := map[string][]byte{}
	for _, edits := range byFile(edits) {
		f := In(edits[0].File)
		for i, e := range edits {
			edits[i].Before = cmp.Or(e.oneLine, e.Before)
		}
		for _, missing := range f.missing(edits) {
			edits = append(edits, f.Import(path.Base(missing), missing))
		}
		files[f.Path] = Apply(f.Source, edits)
	}
	return files
}

// Written returns the edited files by path, with their imports, as a person would
// have written them.
func Written(edits ...Edit) map[string][]byte {
	files := map[string][]byte{}
	for _, edits := range byFile(edits) {
		files[edits[0].File.Path] = written(edits)
	}
	return files
}

func written(edits []Edit) []byte {
	f := In(edits[0].File)
	edits = append(f.addImports(f.missing(edits)), edits...)
	return []byte(formatLike(string(f.Source), string(Apply(f.Source, xslices.Map(edits, Edit.pastComment)))))
}

// formatLike applies gofmt to edited code if it would leave the original as it is,
// but for line ends that are all CRLF. Otherwise it formats only the edited lines.
// So a diff holds the edits and nothing else.
func formatLike(original, edited string) string {
	lineEnd := "\n"
	if strings.Contains(original, "\r\n") {
		lineEnd = "\r\n"
	}
	gofmt := func(source string) string {
		formatted, err := format.Source([]byte(strings.ReplaceAll(source, lineEnd, "\n")))
		if err != nil { // a few lines need not parse, and for a whole file the build will say so
			return source
		}
		return strings.ReplaceAll(string(formatted), "\n", lineEnd)
	}
	if gofmt(original) == original {
		return gofmt(edited)
	}
	return respace(original, edited, gofmt(edited))
}

// respace gives each line that is not in the original the spaces that gofmt would put inside it.
func respace(original, edited, formatted string) string {
	squeezed := func(line string) string { return strings.Join(strings.Fields(line), "") }
	spaced := map[string]string{}
	for line := range strings.Lines(formatted) {
		spaced[squeezed(line)] = strings.TrimSpace(line)
	}
	var out strings.Builder
	for line := range strings.Lines(edited) {
		if code := strings.TrimSpace(line); !strings.Contains(original, code) {
			line = strings.Replace(line, code, cmp.Or(spaced[squeezed(line)], code), 1)
		}
		out.WriteString(line)
	}
	return out.String()
}

// Lines returns the lines of one file that edits touch, before and after, without
// their indentation.
func Lines(edits ...Edit) (before, after string) {
	source, edits := edits[0].File.Source, xslices.Map(edits, Edit.pastComment)
	start, end := len(source), 0
	for _, e := range edits {
		start, end = min(start, lineStart(source, e.Start)), max(end, e.End)
	}
	for i := range edits {
		edits[i].Start, edits[i].End = edits[i].Start-start, edits[i].End-start
	}
	lines := source[start : end+len(restOfLine(source, end))]
	unix := func(text []byte) string { return strings.ReplaceAll(string(text), "\r", "") }
	return unindent(unix(lines)), unindent(formatLike(unix(lines), unix(Apply(lines, edits))))
}

func unindent(lines string) string {
	return strings.TrimSpace(strings.ReplaceAll(lines, "\n"+indentation(lines), "\n"))
}
