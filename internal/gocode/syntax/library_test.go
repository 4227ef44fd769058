package syntax

import (
	"go/types"
	"testing"
)

func TestEffectsGoByThePackageUnlessTheyAreConventions(t *testing.T) {
	for _, c := range []struct {
		path, pkg, name string
		want            Effect
	}{
		{"slices", "slices", "DeleteFunc", Resizes},
		{"golang.org/x/exp/slices", "slices", "Insert", Resizes | Grows},
		{"example.com/slices", "slices", "Insert", 0},
		{"example.com/wire", "wire", "AppendVarint", Appends},
		{"slices", "slices", "SortedFunc", Copies | Grows | Collects},
		{"sync", "sync", "Put", Keeps},
		{"strings", "strings", "SplitN", Cuts},
	} {
		if got := EffectsOf(types.NewFunc(0, types.NewPackage(c.path, c.pkg), c.name, nil)); got != c.want {
			t.Errorf("%s.%s has effects %b, want %b", c.path, c.name, got, c.want)
		}
	}
}
