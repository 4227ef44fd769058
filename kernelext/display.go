package kernelext

import (
	"fmt"
	"os"
	"time"

	"github.com/janpfeifer/gonb/gonbui/protocol"

	"github.com/slicelab/slicelab/internal/doc/outputmeta"
	"github.com/slicelab/slicelab/internal/serve/wire"
	"github.com/slicelab/slicelab/sim"
)

func inNotebook() bool { return os.Getenv(protocol.GONB_PIPE_ENV) != "" }

// display is one output of a cell.
type display struct {
	id string // set once there is progress, whose place the picture then takes
}

func (d *display) progress(line string) {
	if !inNotebook() {
		fmt.Fprintln(os.Stderr, line)
		return
	}
	if d.id == "" {
		d.id = fmt.Sprintf("slicelab-%d-%d", os.Getpid(), time.Now().UnixNano())
	}
	check(publish(&protocol.DisplayData{DisplayID: d.id, Data: map[protocol.MIMEType]any{protocol.MIMETextPlain: line}}))
}

func (d *display) show(out wire.Output) {
	data := map[protocol.MIMEType]any{protocol.MIMETextHTML: out.HTML, protocol.MIMETextPlain: out.Text}
	if out.PNG != nil {
		data[protocol.MIMEImagePNG] = out.PNG
	}
	metadata := map[string]any{outputmeta.HostKey: sim.Host().String(), outputmeta.ResultKey: out.Result}
	check(publish(&protocol.DisplayData{DisplayID: d.id, Data: data, Metadata: metadata}))
}
