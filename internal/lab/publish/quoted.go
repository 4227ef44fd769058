package publish

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/doc/outputmeta"
	"github.com/slicelab/slicelab/internal/gocode/removed"
	"github.com/slicelab/slicelab/internal/plumbing/packed"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

// All cells are built as one program, so the output of one may quote another.
// This file takes removed code out of the outputs that stay.

// errorContext is the code around an error, as gonb shows it in JupyterLab. A cell that is skipped keeps such an output.
var errorContext = regexp.MustCompile(`(?s)<div class="gonb-err-context">.*?</div></div>\n`)

// screen takes removed code from the outputs of the cell at an index. secret tells it of the cells that were removed.
func (nb *Notebook) screen(index int, cell object, code removed.Code, secret []string) {
	// What a cell shows of itself is its output, as a quiz's program is.
	all, others := code.Matcher(), removed.Code{Removed: code.Removed, Shown: code.Shown + text(cell["source"])}.Matcher()
	for _, output := range objects(cell["outputs"]) {
		if output["output_type"] == "error" {
			screenError(output, all, secret)
		}
		if data := field(output, "data"); errorContext.MatchString(text(data["text/html"])) {
			data["text/html"] = errorContext.ReplaceAllString(text(data["text/html"]), "</div>\n")
		}
		stored, err := packed.Decode[outputmeta.Result](text(field(output, "metadata")[outputmeta.ResultKey]))
		var result any
		if err != nil || json.Unmarshal(stored.Data, &result) != nil {
			continue
		}
		switch q := quotesIn(result, others); {
		case q.unrun || q.quoted && !q.traced:
			nb.Warn("an output of cell %d is left out, since it quotes code that a tag removes: to publish both, tag that code hide-input", index+1)
			output["data"], output["metadata"] = object{"text/plain": "This output is left out: it quotes code that is not published."}, object{}
		case q.traced || stored.Picture == "trace" && quotesIn(result, all).traced:
			nb.Warn("the trace in cell %d runs code that a tag removes, and readers will see that code", index+1)
		}
	}
}

// screenError keeps only the lines of code that readers have. gonb gives each line of
// the message an entry: the place as "Cell[3]: Line 2", the code around it, and the words.
func screenError(output object, code removed.Matcher, secret []string) {
	entries, _ := output["traceback"].([]any)
	message := strings.Split(text(output["evalue"]), "\n")
	for i, entry := range entries {
		lines := strings.Split(text(entry), "\n")
		if slices.Contains(secret, strings.SplitAfter(lines[0], "]")[0]) && len(message) == len(entries) {
			message[i] = "(in code that is not published)"
			entries[i] = message[i]
			continue
		}
		// An error that is not the compiler's is one entry, and quotes nothing.
		if len(message) == len(entries) {
			around := slices.DeleteFunc(lines[:len(lines)-1:len(lines)-1], func(line string) bool { return !strings.HasPrefix(line, "Cell[") && !code.Shown(line) })
			entries[i] = strings.Join(append(around, lines[len(lines)-1]), "\n")
		}
	}
	output["evalue"] = strings.Join(message, "\n")
}

// placesOf returns how gonb's errors name the cells that are removed whole.
func placesOf(cells []object) (places []string) {
	for _, cell := range cells {
		if tagged(cell, "remove-cell") {
			places = append(places, fmt.Sprintf("Cell[%v]", cell["execution_count"]))
		}
	}
	return places
}

// quotes is what a view's result holds of removed code.
type quotes struct {
	traced bool // some is in a traced program
	unrun  bool // and the program did not use it
	quoted bool // some is elsewhere
}

func quotesIn(result any, code removed.Matcher) (q quotes) {
	var walk func(any)
	walk = func(v any) {
		switch v := v.(type) {
		case string:
			q.quoted = q.quoted || code.QuotedIn(v)
		case []any:
			for _, item := range v {
				walk(item)
			}
		case object:
			if program, steps := text(v["code"]), objects(v["steps"]); len(steps) > 0 {
				ran := xslices.Map(steps, func(step object) int { line, _ := step["line"].(float64); return int(line) })
				q.traced, q.unrun = q.traced || code.In(program), q.unrun || code.Withhold(program, ran) != program
			}
			for _, item := range v {
				walk(item)
			}
		}
	}
	walk(result)
	return q
}
