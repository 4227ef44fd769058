package rows

import (
	"encoding/json"
	"fmt"
	"hash/fnv"
	"strings"

	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

// Result is rows as they are saved.
type Result struct{ data Data }

// MarshalJSON writes a list with an object for each row. A missing number is null.
// NaN and the infinities, which JSON lacks, are strings.
func (r Result) MarshalJSON() ([]byte, error) {
	keys := xslices.Map(r.data.names(false), quoted)
	objects, members := make([]string, r.data.len()), make([]string, len(keys))
	for row := range objects {
		for i, c := range r.data.Columns {
			members[i] = keys[i] + ":" + c.asJSON(c.Cells[row])
		}
		objects[row] = "{" + strings.Join(members, ",") + "}"
	}
	return []byte("[" + strings.Join(objects, ",") + "]"), nil
}

func (c Column) asJSON(cell string) string {
	switch {
	case !c.isNumeric() && c.Kinds != boolean, strings.ContainsAny(cell, "NI"):
		return quoted(cell)
	case cell == "":
		return "null"
	}
	return cell
}

func quoted(s string) string {
	data, _ := json.Marshal(s) // it takes any string
	return string(data)
}

// Abridged is what an output stores for check: the page's rows, and a checksum of each whole column.
func (r Result) Abridged() any {
	sums := map[string]string{}
	for _, c := range r.data.Columns {
		sum := fnv.New64a()
		sum.Write([]byte(strings.Join(c.Cells, "\x00")))
		sums[c.Name] = fmt.Sprintf("%x", sum.Sum64())
	}
	return map[string]any{"count": r.data.Total, "rows": Result{r.data.sample()}, "sums": sums}
}
