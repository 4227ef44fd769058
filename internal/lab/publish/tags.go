package publish

import (
	"slices"

	"github.com/slicelab/slicelab/internal/lab/notebook"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

func tagsOf(cell object) []string {
	tags, _ := field(cell, "metadata")["tags"].([]any)
	return xslices.Map(tags, text)
}

func tagged(cell object, tag string) bool { return notebook.Tagged(tagsOf(cell), tag) }

func metadataOf(cell object) object {
	if field(cell, "metadata") == nil {
		cell["metadata"] = object{}
	}
	return field(cell, "metadata")
}

func addTag(cell object, tag string) {
	if tags := tagsOf(cell); !slices.Contains(tags, tag) {
		metadataOf(cell)["tags"] = xslices.Map(append(tags, tag), func(tag string) any { return tag })
	}
}

func (nb *Notebook) withoutRemoved(cells []object) []object {
	if nb.options.Notes {
		return keepBreaks(cells, nb.obeyTags)
	}
	return slices.DeleteFunc(cells, nb.obeyTags)
}

// obeyTags takes from a cell what its tags remove, and reports whether that is all of it.
func (nb *Notebook) obeyTags(cell object) (gone bool) {
	code, noInput := cell["cell_type"] == "code", tagged(cell, "remove-input")
	if code && tagged(cell, "remove-output") {
		cell["outputs"] = []any{}
	}
	gone = tagged(cell, "remove-cell") || noInput && len(objects(cell["outputs"])) == 0 || slideType(cell) == "notes" && !nb.options.Notes
	if gone || noInput {
		cell["source"] = ""
		nb.LacksCode = nb.LacksCode || code
	}
	// The templates know one spelling. Classic Jupyter keeps this one outside the tags.
	if tagged(cell, "hide-input") || field(cell, "metadata")["hide_input"] == true {
		addTag(cell, "hide-input")
	}
	return gone
}

// explainRemovedInput keeps a download from having an empty cell, which loses its output when it is run.
func explainRemovedInput(cell object) {
	if tagged(cell, "remove-input") {
		cell["source"] = "// The author left out the code that made this output. Running the cell clears it."
		addTag(cell, "skip-execution")
	}
}
