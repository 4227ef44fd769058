//go:build slicelab_alone

package kernelext

import (
	"cmp"
	"encoding/gob"
	"os"
	"sync"

	"github.com/janpfeifer/gonb/gonbui/protocol"
)

// The slicelab kernel builds a cell with this file if the cell does not link
// gonbui, which would add half to the time that its build takes.

type kernelPipes struct {
	out *gob.Encoder
	in  *gob.Decoder
}

// The pipes stay open: the kernel stops reading once its writer has closed.
var openPipes = sync.OnceValues(func() (kernelPipes, error) {
	out, err := os.OpenFile(os.Getenv(protocol.GONB_PIPE_ENV), os.O_WRONLY, 0)
	if err != nil {
		return kernelPipes{}, err
	}
	in, err := os.Open(os.Getenv(protocol.GONB_PIPE_BACK_ENV))
	return kernelPipes{gob.NewEncoder(out), gob.NewDecoder(in)}, err
})

// publish returns once the kernel has shown an output.
func publish(output *protocol.DisplayData) error {
	kernel, err := openPipes()
	if err != nil {
		return err
	}
	acknowledge := &protocol.DisplayData{Data: map[protocol.MIMEType]any{
		protocol.MIMECommValue: &protocol.CommValue{Address: protocol.GonbuiSyncAddress, Value: 0},
	}}
	if err := cmp.Or(kernel.out.Encode(output), kernel.out.Encode(acknowledge)); err != nil {
		return err
	}
	return kernel.in.Decode(new(protocol.CommValue))
}
