package heap

import (
	"fmt"
	"strings"

	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// Disown charges the collector's own blocks to no line. They stay in the total.
// Each line of the list is a sample's first address, allocations and bytes.
func (p *Profile) Disown(list string) {
	type key struct {
		address uint64
		report.Cost
	}
	listed := map[key]int{}
	for line := range strings.Lines(list) {
		var k key
		if _, err := fmt.Sscan(line, &k.address, &k.Allocations, &k.Bytes); err == nil {
			listed[k]++
		}
	}
	for i, s := range p.Samples {
		if k := (key{s.Stack[0].Address, s.Cost}); listed[k] > 0 {
			listed[k]--
			p.Samples[i].Stack = []*Frame{{}}
		}
	}
}
