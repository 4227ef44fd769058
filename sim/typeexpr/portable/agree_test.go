package portable_test

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/sim"
	"github.com/slicelab/slicelab/sim/layout"
	"github.com/slicelab/slicelab/sim/typeexpr"
	"github.com/slicelab/slicelab/sim/typeexpr/portable"
)

// An outline does not have the real types of unexported fields.
var butForSpelling = cmpopts.IgnoreFields(layout.Field{}, "Type")

func TestKnownTypesAreTheRealOnes(t *testing.T) {
	all := "struct{"
	for i, name := range portable.Known() {
		if slices.Contains([]string{"database/sql.Null", "sync/atomic.Pointer", "unique.Handle"}, name) {
			name += "[int16]"
		}
		all += fmt.Sprintf("odd%d byte; f%[1]d %s;", i, name) // the byte shows the alignment
		if _, err := portable.Parse(t.Context(), "map["+name+"]int", sim.Host()); err == nil {
			all += fmt.Sprintf("key%d map[%s]int;", i, name) // go/types must take it for a key too
		}
	}
	archs := []string{"amd64", "386"}
	if os.Getenv("CI") != "" { // each reads much of the standard library
		archs = sim.Architectures()
	}
	for _, arch := range archs {
		target := sim.Target{Go: 26, Arch: arch}
		want, got := testenv.Must(typeexpr.Parse(t.Context(), all+"}", target)), testenv.Must(
			portable.Parse(t.Context(), all+"}", target),
		)
		if diff := cmp.Diff(want.Fields, got.Fields, butForSpelling); diff != "" {
			t.Fatalf("%s (-real +portable):\n%s", arch, diff)
		}
	}
}
