package sites

import (
	"slices"
	"strings"

	"github.com/slicelab/slicelab/kernelext/profile/internal/heap"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// pastIterator drops the frames of an iterator that slices.Collect drives: the
// append is the business of whoever collects.
func pastIterator(stack []*heap.Frame) []*heap.Frame {
	if leaf := stack[0]; strings.HasSuffix(leaf.File, "slices/iter.go") && strings.Contains(leaf.Function, "-range") {
		if i := slices.IndexFunc(stack[1:], func(f *heap.Frame) bool { return f.File == leaf.File && f.Name() == "AppendSeq" }); i >= 0 {
			return stack[1+i:]
		}
	}
	return stack
}

// via tells what grew from the frames below the module's, or is "" if nothing did.
func (c *charger) via(library []*heap.Frame) report.Via {
	if len(library) == 0 {
		return report.Append
	}
	key := [3]*heap.Frame{library[0], library[min(1, len(library)-1)], library[len(library)-1]}
	via, ok := c.vias[key]
	if !ok {
		via = classify(key[0], key[1], key[2])
		c.vias[key] = via
	}
	return via
}

var appendHelpers = []string{"internal/strconv", "strconv", "unicode/utf8", "internal/byteorder", "slices"}

func classify(leaf, second, called *heap.Frame) report.Via {
	const builder = "strings.(*Builder)."
	switch {
	case strings.HasPrefix(leaf.Function, builder), strings.HasPrefix(second.Function, builder),
		leaf.Function == "unicode/utf8.appendRuneNonASCII" && strings.HasPrefix(called.Function, builder):
		return report.Builder
	case leaf.Function == "bytes.growSlice", leaf.Function == "bytes.makeSlice", leaf.Function == "bytes.(*Buffer).grow":
		return report.Buffer
	case called.Package() == "slices" && leaf.Package() == "slices":
		return report.Slices
	case !strings.Contains(called.Name(), "Append"):
	case leaf == called, slices.Contains(appendHelpers, leaf.Package()) && called.Package() != "fmt",
		leaf.Package() == called.Package() && strings.Contains(strings.ToLower(leaf.Name()), "append"):
		return report.Library
	}
	return ""
}

// writesToArgument tells a call that fills its caller's writer from one, such
// as strings.Join, that has a builder of its own.
func writesToArgument(called *heap.Frame) bool {
	return slices.ContainsFunc([]string{"strings.(*Builder).", "bytes.(*Buffer).", "fmt.Fprint", "io.WriteString", "io.Copy"},
		func(prefix string) bool { return strings.HasPrefix(called.Function, prefix) })
}
