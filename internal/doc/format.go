package doc

import (
	"fmt"
	"slices"
	"strings"
)

// Sprintf is [fmt.Sprintf] for a reader: an int64, which is the type of every size
// and count, gets commas between its thousands. An int, such as a line's number, does not.
func Sprintf(format string, args ...any) string {
	if false {
		_ = fmt.Sprintf(format, args...) // this has go vet check the callers' formats
	}
	shown := slices.Clone(args)
	for i, arg := range args {
		if n, ok := arg.(int64); ok {
			shown[i] = withCommas(n)
		}
	}
	return fmt.Sprintf(format, shown...)
}

type withCommas int64

func (n withCommas) Format(f fmt.State, _ rune) { fmt.Fprint(f, Number(int64(n))) }

// AddRowf appends a row by [Sprintf], with " | " between the cells of the format:
//
//	t.AddRowf("bytes asked | %d B | %d × %d B", n*size, n, size)
func (t *Table) AddRowf(format string, args ...any) {
	if false {
		_ = fmt.Sprintf(format, args...) // as in Sprintf
	}
	cells, rest := strings.Split(format, " | "), args
	for i, cell := range cells {
		verbs := strings.Count(strings.ReplaceAll(cell, "%%", ""), "%")
		cells[i], rest = Sprintf(cell, rest[:verbs]...), rest[verbs:]
	}
	t.AddRow(cells...)
}
