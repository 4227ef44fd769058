//go:build !slicelab_alone

package kernelext

import (
	"github.com/janpfeifer/gonb/gonbui"
	"github.com/janpfeifer/gonb/gonbui/protocol"
)

// publish returns once the kernel has shown an output. The kernel's pipe can have
// only one writer, so it goes through gonbui, as the cell's own outputs do.
func publish(output *protocol.DisplayData) error {
	gonbui.SendData(output)
	gonbui.Sync()
	return gonbui.Error()
}
