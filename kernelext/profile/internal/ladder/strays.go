package ladder

import (
	"maps"
	"slices"
)

// An allocation that sets the collector to work also pays for what that needs: a
// few small blocks to start, and now and then a record for a goroutine that waits.
// Nothing in a saved profile tells these strays from the line's own blocks.
const (
	fewStrays    = 4
	largestStray = 512
	// The first collection starts a worker, in a block of 16 bytes, for each processor.
	workerBlock, mostWorkers = 16, 256
	// A program does not collect more often than this, unless it is told to.
	bytesPerCollection = 4 << 20
)

// waiterBlocks are the sizes of that record: with 32-bit words, before Go 1.26, and since.
var waiterBlocks = []int64{64, 96, 112}

// WithoutStrays returns the blocks less those few that no ladder accounts for.
func (r Rules) WithoutStrays(b Blocks, k Known) Blocks {
	fromBelow, toAbove := map[int64]int64{}, map[int64]int64{}
	for block, c := range b {
		if capacity := r.Cap(block); capacity > 0 {
			if next := r.Next(capacity).Bytes; b[next].Allocations > 0 {
				fromBelow[next], toAbove[block] = fromBelow[next]+c.Allocations, b[next].Allocations
			}
		}
	}
	climbs := len(toAbove) > 0 && !k.Spread && !k.Once && k.Unread == ""
	total, kept := b.Total(), maps.Clone(b)
	for block, c := range b {
		surplus := c.Allocations - max(fromBelow[block], toAbove[block])
		impossible := r.Elem.Size > 0 && r.Cap(block) == 0
		stray := climbs && surplus == c.Allocations && surplus <= fewStrays || impossible && block == workerBlock && surplus <= mostWorkers
		if slices.Contains(waiterBlocks, block) && surplus <= fewStrays+total.Bytes/bytesPerCollection {
			stray = climbs || impossible || 100*surplus <= total.Allocations
		}
		if !stray || surplus <= 0 || len(b) == 1 || block > largestStray || r.First(block, k) {
			continue
		}
		if kept[block] = c.Minus(blocks(surplus, block)); kept[block].Allocations == 0 {
			delete(kept, block)
		}
	}
	return kept
}
