package notebook

import (
	"encoding/json"
	"fmt"
	"maps"
)

// Repeating returns a notebook with each cell as many times in a row as times
// says. It ends where times does. A cell that is repeated may fail.
func (nb *Notebook) Repeating(times []int) (*Notebook, error) {
	given, _ := nb.whole["cells"].([]any)
	cells := []any{}
	for i, n := range times[:min(len(times), len(given))] {
		fields, _ := given[i].(map[string]any)
		for range n {
			cells = append(cells, copyOf(fields, len(cells), n > 1))
		}
	}
	whole := maps.Clone(nb.whole)
	whole["cells"] = cells
	text, err := json.Marshal(whole)
	if err != nil {
		return nil, err
	}
	return Parse(text)
}

func copyOf(cell map[string]any, index int, mayFail bool) map[string]any {
	cell = maps.Clone(cell)
	if cell["id"] != nil {
		cell["id"] = fmt.Sprint("cell", index)
	}
	if cell["outputs"] != nil {
		cell["outputs"] = []any{}
	}
	if mayFail && cell != nil {
		cell["metadata"] = map[string]any{"tags": []string{"raises-exception"}}
	}
	return cell
}
