package cure

import (
	"fmt"

	"github.com/slicelab/slicelab/internal/gocode/edit"
	"github.com/slicelab/slicelab/internal/gocode/load"
)

const cloneHookName = "_slicelabClone"

// SwitchedClones puts a fix of several statements behind switches. Each function writes its
// edits with the start of a call that stands for "slices.Clone(". Its key is the ID of its switch.
func SwitchedClones(m *load.Module, fixes map[int]func(clone string) []edit.Edit) (edits []edit.Edit) {
	for id, write := range fixes {
		edits = append(edits, write(fmt.Sprintf("%s.Clone(%d, ", cloneHookName, id))...)
	}
	return WithImport(m, edits, cloneHookName, hookPackage)
}
