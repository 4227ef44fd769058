package footprint

import (
	"errors"
	"fmt"
	"strings"
)

// Check returns an error unless the paths form a tree and their bytes add up, as
// they do unless a file was edited or cut short.
func (u Usage) Check() error {
	if len(u.Paths) == 0 {
		return errors.New("it has no paths")
	}
	var sum Parts
	listed := map[string]bool{"": true}
	for _, p := range u.Paths {
		if listed[p.Path] {
			return fmt.Errorf("the path %q is empty or listed twice", p.Path)
		}
		listed[p.Path] = true
	}
	for _, p := range u.Paths {
		switch sum.Add(p.Parts); {
		case !listed[p.Parent] || p.Parent == p.Path || !strings.HasPrefix(p.Path, p.Parent):
			return fmt.Errorf("the path %q does not continue its parent", p.Path)
		case min(p.Used, p.Spare, p.Rounding, p.Padding, p.Unseen, p.Stale) < 0 ||
			p.Used+p.Spare+p.Rounding+p.Padding+p.Unseen+p.Stale != p.Bytes:
			return fmt.Errorf("the parts of %q do not add up to its bytes", p.Path)
		}
	}
	if sum != u.Parts {
		return errors.New("its paths do not add up to its bytes")
	}
	return nil
}
