package notebook

import (
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/removed"
)

// Tagged also knows the other spellings in use, such as remove_cell, since a tag that is missed publishes a secret.
func Tagged(tags []string, tag string) bool {
	plain := func(text string) string {
		return strings.TrimSuffix(strings.NewReplacer("-", "", "_", "", " ", "").Replace(strings.ToLower(text)), "s")
	}
	return slices.ContainsFunc(tags, func(given string) bool { return plain(given) == plain(tag) })
}

// Removed is true of a cell whose text readers do not get.
func (c Cell) Removed() bool {
	return Tagged(c.Metadata.Tags, "remove-cell") || Tagged(c.Metadata.Tags, "remove-input")
}

// Code returns what readers get of the cells' text, and the code that they do not.
func (nb *Notebook) Code() removed.Code {
	var shown, hidden strings.Builder
	for _, cell := range nb.Cells {
		if !cell.Removed() {
			shown.WriteString(string(cell.Source) + "\n")
		} else if cell.Type == "code" {
			hidden.WriteString(string(cell.Source) + "\n")
		}
	}
	return removed.Code{Removed: hidden.String(), Shown: shown.String()}
}
