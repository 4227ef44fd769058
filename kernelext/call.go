package kernelext

import (
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/janpfeifer/gonb/gonbui/protocol"

	"github.com/slicelab/slicelab/internal/doc/outputmeta"
	"github.com/slicelab/slicelab/internal/serve/wire"
	"github.com/slicelab/slicelab/sim"
)

func inNotebook() bool { return os.Getenv(protocol.GONB_PIPE_ENV) != "" }

// call is one call of a helper, from its options to its output.
type call struct {
	wire.Call
	displayID string // set once there is progress, whose place the picture then takes
}

func newCall() *call {
	c := &call{Call: wire.Call{Version: wire.Version, Host: sim.Host(), Show: wire.Terminal}}
	if inNotebook() {
		c.Show = wire.Notebook
	}
	return c
}

// sending keeps the outputs of concurrent helpers whole.
var sending sync.Mutex

// send shows the answer to a request, or a result.
func (c *call) send(input any) { check(c.trySend(input)) }

func (c *call) trySend(input any) (err error) {
	if c.Input, err = wire.Pack(input); err != nil {
		return err
	}
	sending.Lock()
	defer sending.Unlock()
	out, err := serveCall(c.Call, c.progress)
	if err != nil {
		return err
	}
	c.show(out)
	warn(out.Warning)
	return nil
}

func (c *call) progress(line string) {
	if c.Show != wire.Notebook {
		fmt.Fprintln(os.Stderr, line)
		return
	}
	if c.displayID == "" {
		c.displayID = fmt.Sprintf("slicelab-%d-%d", os.Getpid(), time.Now().UnixNano())
	}
	data := map[protocol.MIMEType]any{protocol.MIMETextPlain: line}
	check(publish(&protocol.DisplayData{DisplayID: c.displayID, Data: data}))
}

func (c *call) show(out wire.Output) {
	if c.Show != wire.Notebook {
		fmt.Print(out.Text)
		return
	}
	data := map[protocol.MIMEType]any{protocol.MIMETextHTML: out.HTML, protocol.MIMETextPlain: out.Text}
	if out.PNG != nil {
		data[protocol.MIMEImagePNG] = out.PNG
	}
	metadata := map[string]any{outputmeta.HostKey: c.Host.String(), outputmeta.ResultKey: out.Result}
	check(publish(&protocol.DisplayData{DisplayID: c.displayID, Data: data, Metadata: metadata}))
}
