package program

import (
	"cmp"
	"go/token"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/load"
	"github.com/slicelab/slicelab/kernelext/trace/internal/snippet"
)

// Place is a line of the user's. File is relative to the module's root, and is empty if only one file is followed.
type Place struct {
	File string `json:"file,omitempty"`
	Line int    `json:"line"`
}

// Compare orders places by file and line.
func (a Place) Compare(b Place) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line) }

// PlaceOf returns the place of a position in Code.
func (p *Program) PlaceOf(pos token.Pos) Place {
	f := p.Code.At(pos)
	if p.isSnippet(f) {
		return Place{p.NameOf(f), p.Code.ReportedLine(pos)}
	}
	return Place{p.NameOf(f), f.Line(pos)}
}

func (p *Program) isSnippet(f *load.File) bool { return p.Snippet != nil && f == p.Code.File }

// NameOf returns the File of the places in a file.
func (p *Program) NameOf(f *load.File) string {
	switch {
	case p.Snippet == nil:
		return f.Name
	case len(p.Code.Files) == 1:
		return ""
	case p.isSnippet(f):
		return filepath.ToSlash(filepath.Join(filepath.Dir(f.Name), filepath.Base(p.config.File)))
	case !p.InModule:
		return strings.TrimPrefix(f.Name, siblingPrefix)
	}
	return f.Name
}

// SourceOf returns a file as the user wrote it.
func (p *Program) SourceOf(f *load.File) string {
	if p.isSnippet(f) {
		return p.Snippet.Code
	}
	return strings.ReplaceAll(strings.TrimPrefix(string(f.Source), "\uFEFF"), "\r\n", "\n")
}

var overlaid = regexp.MustCompile(`^\d+-`)

// Locate returns the place for a path that the toolchain printed, while it was at
// work on a package, if any. It is not known unless the file is in Code.
func (p *Program) Locate(pkg, path string, line int) (_ Place, known bool) {
	base := filepath.Base(path)
	if base == snippet.FileName && p.Snippet != nil {
		return Place{p.NameOf(p.Code.File), line}, true
	}
	byPath := p.byPath()
	f := cmp.Or(byPath[path], byPath[filepath.Join(p.Module.Dir, path)])
	if f == nil && overlaid.MatchString(base) {
		f = byPath[pkg+"/"+overlaid.ReplaceAllString(base, "")]
	}
	if f == nil || p.isSnippet(f) {
		return Place{}, false
	}
	return Place{p.NameOf(f), line}, true
}

// indexPaths lists each file by its path, and by its package's, as -trimpath prints it.
func (p *Program) indexPaths() map[string]*load.File {
	files := map[string]*load.File{}
	for _, f := range p.Code.Files {
		files[f.Path], files[f.Package.PkgPath+"/"+filepath.Base(f.Path)] = f, f
	}
	return files
}
