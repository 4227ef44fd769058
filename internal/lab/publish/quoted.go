package publish

import (
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/removed"
	"github.com/slicelab/slicelab/internal/lab/notebook"
	"github.com/slicelab/slicelab/internal/plumbing/packed"
)

// withholdQuotes replaces each output that quotes removed code with a note. gonb
// builds all cells as one program, so the output of one cell can quote another.
func (nb *Notebook) withholdQuotes() {
	var hidden, shown string
	var places []string // how gonb's errors name the cells that are removed with their outputs
	for _, cell := range nb.Cells {
		if !cell.Removed() {
			shown += string(cell.Source)
		} else if cell.Type == "code" {
			hidden += string(cell.Source) + "\n"
		}
		if nb.isGone(cell) {
			places = append(places, "Cell["+string(cell.Count)+"]")
		}
	}
	for i, cell := range nb.Cells {
		if hidden == "" || nb.isGone(cell) || cell.Tagged(notebook.RemoveOutput) {
			continue
		}
		// What a cell shows of itself is its output, as a quiz's program is.
		code := removed.NewMatcher(hidden, shown+string(cell.Source))
		for j, out := range cell.Outputs {
			result, _ := packed.Decode[map[string]any](out.Metadata.Result) // only a view has one
			failsThere := slices.ContainsFunc(places, func(place string) bool {
				return strings.Contains(strings.Join(out.Traceback, ""), place)
			})
			// JupyterLab saves an error with the code around it, and a cell that is skipped keeps that.
			hasContext := strings.Contains(string(out.Data.HTML), "gonb-err-context")
			if failsThere || hasContext || quotes(code, "", result) || code.InText(string(out.Text+out.Data.Plain)) {
				nb.Warn("an output of cell %d is left out, since it quotes removed code: "+
					"to publish both, tag that code hide-input", i+1)
				out = notebook.Output{Data: notebook.Bundle{Plain: withheld}}
			} else if cell.Removed() && result["picture"] == "trace" {
				nb.Warn("the trace in cell %d runs code that a tag removes, and readers will see that code", i+1)
			}
			out.Traceback = []string{out.Evalue} // without the lines around the error, which may be another cell's
			cell.Outputs[j] = out
		}
	}
}

const withheld = "This output is left out: it quotes code that is not published."

// quotes searches a value in a view's result, where each program is under the key "code".
func quotes(code removed.Matcher, key string, value any) bool {
	switch value := value.(type) {
	case string:
		return code.InText(value) || key == "code" && code.InProgram(value)
	case []any:
		return slices.ContainsFunc(value, func(item any) bool { return quotes(code, key, item) })
	case map[string]any:
		for key, item := range value {
			if quotes(code, key, item) {
				return true
			}
		}
	}
	return false
}
