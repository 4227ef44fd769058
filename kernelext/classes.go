package kernelext

import (
	"github.com/slicelab/slicelab/internal/view/classes"
)

// SizeClasses shows the allocator's size classes. Given [Elem], [Type] or
// [Bytes], it adds how many elements fit, what they waste, and where growth lands.
func SizeClasses(options ...Option) {
	draw("SizeClasses", &classes.Request{}, options)
}
