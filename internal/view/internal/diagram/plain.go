package diagram

import (
	"fmt"
	"strings"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/live"
	"github.com/slicelab/slicelab/kernelext/inspect"
)

// memoryText stands for the diagram in a terminal: a line per array, then one per header.
func memoryText(c inspect.Contents) string {
	var b strings.Builder
	for _, a := range c.Arrays {
		var values, runes []string
		for i, cell := range a.Cells {
			if i > 0 && cell.Index > a.Cells[i-1].Index+1 {
				cell.Value = fmt.Sprintf("… %d:%s", cell.Index, cell.Value)
			}
			values, runes = append(values, cell.Value), append(runes, strings.Fields(cell.Rune)...)
		}
		line := fmt.Sprintf("array %s: %v  %s", a.Name, values, strings.Join(runes, " "))
		fmt.Fprintln(&b, strings.TrimSpace(line))
		if a.Block != nil {
			fmt.Fprintf(&b, "  %s is %s\n", a.Name, blockText(a))
		}
		for _, cell := range a.Cells {
			if cell.Full != "" {
				fmt.Fprintf(&b, "  %s\n", inFull(a, cell))
			}
		}
	}
	for _, h := range c.Headers {
		if h.Omitted {
			continue
		}
		if h.Kind == "ptr" {
			fmt.Fprintf(&b, "%s: points at %s\n", doc.OneLine(headerName(h)), PointsAt(h))
			continue
		}
		fmt.Fprintf(&b, "%s: len %d", doc.OneLine(headerName(h)), h.Len)
		if h.HasCap() {
			fmt.Fprintf(&b, ", cap %d", h.Cap)
		}
		if h.Holds() || h.IsBare() && h.Array != "" {
			fmt.Fprintf(&b, ", at %s + %d\n", h.Array, h.Offset)
		} else {
			fmt.Fprintf(&b, ", %s\n", whyEmpty(h))
		}
	}
	return b.String()
}

func headerName(h inspect.Header) string {
	if h.Scope == "" {
		return h.Name
	}
	return h.Name + " (" + h.Scope + ")"
}

// PointsAt says where the Data of a header points.
func PointsAt(h inspect.Header) string {
	switch {
	case h.Array != "":
		return fmt.Sprintf("array %s + %d", h.Array, h.Offset)
	case h.Data == 0:
		return "nothing"
	}
	return "no known array"
}

// whyEmpty says why a header holds no memory.
func whyEmpty(h inspect.Header) string {
	switch {
	case h.IsBare() && h.Data == 0:
		return "Data is 0: no array"
	case h.IsBare():
		return "Data is in no array here, and is not followed"
	case h.Kind == "string":
		return "empty string"
	case h.Data == 0:
		return "nil: no array"
	case h.Cap > 0:
		return "zero-size elements: no memory"
	}
	return "not nil, but cap 0: it reaches no memory"
}

// HeaderBytes is the size of a header whose words have that size.
func HeaderBytes(h inspect.Header, word int64) int64 {
	return map[string]int64{"slice": 3, "string": 2, "ptr": 1, live.SliceHeader: 3, live.StringHeader: 2}[h.Kind] * word
}
