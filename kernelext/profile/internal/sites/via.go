package sites

import (
	"cmp"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/kernelext/profile/internal/heap"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// pastIterator drops the frames of an iterator that slices.Collect drives: the
// append is the business of whoever collects.
func pastIterator(stack []*heap.Frame) []*heap.Frame {
	if leaf := stack[0]; strings.HasSuffix(leaf.File, "slices/iter.go") && strings.Contains(leaf.Function, "-range") {
		collects := func(f *heap.Frame) bool { return f.File == leaf.File && f.Name == "AppendSeq" }
		if i := slices.IndexFunc(stack[1:], collects); i >= 0 {
			return stack[1+i:]
		}
	}
	return stack
}

// viaOf tells what allocated, given the index of the module's nearest frame, or -1.
func (c *charger) viaOf(stack []*heap.Frame, own int) report.Via {
	switch {
	case own == 0:
		return report.Append
	case own > 0:
		return c.classify(stack[:own])
	}
	isTesting := func(f *heap.Frame) bool { return strings.HasPrefix(f.Function, "testing.") }
	switch via := c.classify(stack); {
	case via != report.NotSlices && slices.ContainsFunc(stack, isTesting):
		return report.Testing
	case !via.HasSites():
		return via
	}
	return report.Outside
}

var appendHelpers = []string{"internal/strconv", "strconv", "unicode/utf8", "internal/byteorder", "slices"}

// classify goes by the frames below the module's.
func (c *charger) classify(library []*heap.Frame) report.Via {
	const builder = "strings.(*Builder)."
	leaf, second, called := library[0], library[min(1, len(library)-1)], library[len(library)-1]
	switch {
	case strings.HasPrefix(leaf.Function, builder), strings.HasPrefix(second.Function, builder),
		leaf.Function == "unicode/utf8.appendRuneNonASCII" && strings.HasPrefix(called.Function, builder):
		return report.Builder
	case leaf.Function == "bytes.growSlice", leaf.Function == "bytes.makeSlice",
		leaf.Function == "bytes.(*Buffer).grow":
		return report.Buffer
	case called.Package == "slices" && leaf.Package == "slices":
		return report.Slices
	case !strings.Contains(called.Name, "Append"):
	case leaf == called, slices.Contains(appendHelpers, leaf.Package) && called.Package != "fmt",
		leaf.Package == called.Package && strings.Contains(strings.ToLower(leaf.Name), "append"):
		return report.Library
	}
	return c.inLibrary(leaf)
}

// makers has, by the start of its name, what a function of the runtime allocates for.
// It is "" if that may be anything: a slice literal is allocated as a struct is.
var makers = map[string]report.Via{
	"growslice": report.Append, "makeslice": report.Make, "concat": report.Concat, "moveSlice": report.Moved,
	"slicebytetostring": report.Conversion, "slicerunetostring": report.Conversion,
	"stringtoslice": report.Conversion, "intstring": report.Conversion, "newobject": "", "mallocgc": "",
}

func madeBy(maker string) report.Via {
	for prefix, via := range makers {
		if strings.HasPrefix(cmp.Or(maker, "mallocgc"), prefix) {
			return via
		}
	}
	return report.NotSlices
}

// textPackages allocate slices and strings, and next to nothing else but in their constructors.
var textPackages = strings.Fields(`bufio bytes encoding/base32 encoding/base64 encoding/hex fmt
	internal/strconv internal/stringslite io path path/filepath slices strconv strings unicode/utf16 unicode/utf8`)

// inLibrary tells what a library's innermost frame allocates. For a saved profile it goes by the package.
func (c *charger) inLibrary(leaf *heap.Frame) report.Via {
	switch via, pkg := madeBy(leaf.Maker), leaf.Package; {
	case via != "" && via != report.NotSlices, slices.Contains(arrayMakers, leaf.Function):
		return report.Call
	case leaf.Maker != "" || pkg == "" || pkg == "runtime":
	case !slices.Contains(textPackages, pkg):
		if !c.hasMakers { // the runtime's records leave out only its own values
			return report.Untold
		}
	case !strings.HasPrefix(leaf.Name, "New") || pkg == "bufio" && strings.HasSuffix(leaf.Name, "Size"):
		return report.Call
	}
	return report.NotSlices
}

var arrayMakers = []string{"internal/bytealg.MakeNoZero", "reflect.unsafe_NewArray", "reflect.growslice",
	"os.readFileContents", "os.ReadFile"}
