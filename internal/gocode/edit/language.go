package edit

import (
	"bytes"
	"go/build/constraint"
	"go/version"
)

const byteOrderMark = "\uFEFF"

// AllowGenerics returns the edits that let a file call generic functions though
// its go.mod is older than they are. A build constraint raises the language of
// that one file to Go 1.21, which changes the meaning of no older program.
func (f File) AllowGenerics() (edits []Edit) {
	if version.Compare(f.Go, "go1.18") >= 0 || version.Compare(f.Syntax.GoVersion, "go1.21") >= 0 {
		return nil
	}
	edits = append(edits, Edit{File: f.File, Before: "//go:build go1.21\n\n//line :1:1\n"})
	if bytes.HasPrefix(f.Source, []byte(byteOrderMark)) {
		edits = append(edits, Edit{File: f.File, End: len(byteOrderMark), Drop: true})
	}
	for _, group := range f.Syntax.Comments {
		for _, comment := range group.List {
			// It is met, or the file would not be here.
			if comment.Pos() < f.Syntax.Package && constraint.IsGoBuild(comment.Text) {
				edits = append(edits, f.Replace(comment.Pos(), comment.End(), ""))
			}
		}
	}
	return edits
}
