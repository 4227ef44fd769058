package kernelext

import (
	"github.com/slicelab/slicelab/internal/view/rounding"
)

// RoundUp shows how the runtime's roundupsize rounds a number of bytes up to a
// size class or to pages, table by table.
func RoundUp(bytes int, options ...Option) {
	draw("RoundUp", &rounding.Request{Bytes: int64(bytes)}, options)
}
