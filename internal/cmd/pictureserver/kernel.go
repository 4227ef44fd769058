package main

import (
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"reflect"
	"strings"

	"github.com/janpfeifer/gonb/gonbui/protocol"

	"github.com/slicelab/slicelab/internal/display"
	"github.com/slicelab/slicelab/sim"
)

// kernelPipe is gonb's pipe for rich output. The cell may write to it too,
// through gonbui, and the kernel reads both writers as one gob stream.
type kernelPipe struct{ out *gob.Encoder }

// init spends this process's low gob type numbers. The kernel stops reading if
// two writers define the same number, and the cell's start from the bottom.
func init() {
	const spent = 128
	discard := gob.NewEncoder(io.Discard)
	for n := range spent {
		if err := discard.EncodeValue(reflect.New(reflect.ArrayOf(n, reflect.TypeFor[bool]()))); err != nil {
			panic(err)
		}
	}
}

func (k *kernelPipe) publish(path string, b display.Bundle, host sim.Target) error {
	if k.out == nil {
		// It stays open: the kernel stops reading once every writer has closed.
		pipe, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return fmt.Errorf("cannot reach the kernel: %w", err)
		}
		k.out = gob.NewEncoder(pipe)
	}
	output := protocol.DisplayData{
		Data:     map[protocol.MIMEType]any{protocol.MIMETextHTML: b.HTML, protocol.MIMETextPlain: b.Text},
		Metadata: map[string]any{"slicelab": host.String()},
	}
	if b.PNG != nil {
		output.Data[protocol.MIMEImagePNG] = b.PNG
	}
	if err := k.out.Encode(output); err != nil {
		return err
	}
	return k.flush()
}

// flush returns once the kernel has published all that came before. gonbui.Sync
// would do, but its answer comes on a pipe that the cell may be reading. So this
// sends a request with no effect that is too large for the pipe to hold: the
// write ends only when the kernel has gone on to read it.
func (k *kernelPipe) flush() error {
	nobody := strings.Repeat("-", 32*os.Getpagesize()) // a pipe holds 16 pages
	return k.out.Encode(protocol.DisplayData{Data: map[protocol.MIMEType]any{
		protocol.MIMECommSubscribe: protocol.CommSubscription{Address: nobody, Unsubscribe: true},
	}})
}
