// Package classtable reads the size classes that a Go installation publishes.
package classtable

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Row is one class, as the table in the runtime's sizeclasses.go lists it.
type Row struct {
	Class                           int
	Bytes, Span, Objects, TailWaste int64
	WorstPercent                    float64
}

// Read returns the classes of the installation at goroot.
func Read(goroot string) ([]Row, error) {
	text, err := os.ReadFile(filepath.Join(goroot, "src/internal/runtime/gc/sizeclasses.go"))
	if os.IsNotExist(err) { // up to Go 1.24
		text, err = os.ReadFile(filepath.Join(goroot, "src/runtime/sizeclasses.go"))
	}
	if err != nil {
		return nil, err
	}
	var rows []Row
	for line := range strings.Lines(string(text)) {
		var r Row
		if _, err := fmt.Sscanf(line, "// %d %d %d %d %d %f%%",
			&r.Class, &r.Bytes, &r.Span, &r.Objects, &r.TailWaste, &r.WorstPercent); err == nil {
			rows = append(rows, r)
		}
	}
	if len(rows) == 0 {
		return nil, fmt.Errorf("no table of size classes in %s", goroot)
	}
	return rows, nil
}
