package compare

import (
	"fmt"
	"regexp"

	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

// address finds a number that is too long to equal another by chance, as %p, %x and %d print a pointer.
var address = regexp.MustCompile(`\b(?:0x[0-9a-fA-F]{5,}|c0[0-9a-f]{8}|[0-9a-f]{11,})\b`)

// sameSharing compares texts in which each address has become a name, the same
// for equal addresses. Their values vary, but not which are equal, or which is nil.
func (c *comparer) sameSharing(saved string, fresh []string) *change {
	if !address.MatchString(saved) && !address.MatchString(fresh[0]) {
		return nil
	}
	return c.apart().textComparer().lines(named(saved), xslices.Map(fresh, named))
}

func named(text string) string {
	names := map[string]string{}
	return address.ReplaceAllStringFunc(text, func(value string) string {
		if names[value] == "" {
			names[value] = fmt.Sprint("address_", len(names)+1)
		}
		return names[value]
	})
}
