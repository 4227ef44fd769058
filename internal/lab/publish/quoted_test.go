package publish

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/doc/outputmeta"
	"github.com/slicelab/slicelab/internal/plumbing/packed"
	"github.com/slicelab/slicelab/internal/testenv"
)

func TestNoOutputQuotesRemovedCode(t *testing.T) {
	const solution = "func solve() int {\n\treturn sum(SECRET)\n}"
	view := func(picture string, result object) object {
		data := testenv.Must(json.Marshal(result))
		return object{
			"output_type": "display_data",
			"data":        object{"text/plain": string(data)},
			"metadata": object{
				outputmeta.ResultKey: testenv.Must(packed.Encode(outputmeta.Result{Picture: picture, Data: data})),
			},
		}
	}
	trace := func(line int) object {
		return view("trace", object{"code": "func main() {}\n" + solution, "steps": []object{{"line": line}}})
	}
	for name, c := range map[string]struct {
		output        object
		kept, warning string
	}{
		"around an error": {object{"output_type": "error", "evalue": "# x\nmain.go:7:2: undefined: y",
			"traceback": []string{"# x", "Cell[2]: Line 2\n\treturn sum(SECRET)\ntype SECRET int\n\tmine(y)\n  ^\n\n" +
				"undefined: y"}}, "undefined: y", ""},
		"an error in it": {object{"output_type": "error", "evalue": "main.go:2:9: undefined: SECRET",
			"traceback": []string{"Cell[1]: Line 2\n\treturn sum(SECRET)\n\nundefined: SECRET"}}, "left out", "left out"},
		"saved in JupyterLab": {object{"output_type": "display_data", "data": object{"text/html": `<div>undefined: y<div class="gonb-err-context">` +
			"SECRET\n<div class=\"gonb-err-line\">y\n</div>SECRET\n</div></div>\n"}}, "left out", "left out"},
		"a trace that runs it":  {trace(3), "left out", "left out"},
		"a trace that does not": {trace(1), "left out", "left out"},
		"another view":          {view("profile", object{"sites": []object{{"text": "return sum(SECRET)"}}}), "left out", "left out"},
		"printed":               {object{"output_type": "stream", "name": "stdout", "text": solution}, "left out", "left out"},
		"a trace of its own":    {view("trace", object{"code": "func main() {\n\tmine(y)\n}"}), "mine(y)", ""},
		"a mere name":           {view("inspect", object{"name": "solve()"}), "solve()", ""},
	} {
		for _, metadata := range []object{{"tags": []string{"remove-cell"}}, {"slideshow": object{"slide_type": "notes"}}} {
			hidden, shown := code(solution, ""), code("mine(y)", "")
			hidden["metadata"], hidden["execution_count"], shown["outputs"] = metadata, 1, []object{c.output}
			nb, warnings := open(nil, hidden, shown)
			download, told := string(testenv.Must(nb.Download())), strings.Join(*warnings, "")
			leaks := strings.Contains(download, "SECRET") ||
				c.kept == "left out" && strings.Contains(download, outputmeta.ResultKey)
			if leaks || !strings.Contains(download, c.kept) || !strings.Contains(told, c.warning) ||
				c.warning == "" && told != "" {
				t.Errorf("%s, with %v: told %q, and published:\n%s", name, metadata, told, download)
			}
		}
	}

	traced := code(solution, "", "remove-input")
	traced["outputs"] = []object{trace(3)}
	nb, warnings := open(nil, traced)
	same(t, strings.Contains(string(testenv.Must(nb.Download())), "SECRET"), true)
	same(t, *warnings,
		lines{"nb.ipynb: the trace in cell 1 runs code that a tag removes, and readers will see that code"})
}
