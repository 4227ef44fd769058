//go:build slicelab_cell

package kernelext

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"os/exec"

	"github.com/slicelab/slicelab/internal/serve/wire"
)

// The slicelab kernel builds cells with this file, because linking the code that
// draws would take several times as long as all else that a cell does.

// server is the process that serves this one. It starts at the first call, and
// ends when this process does.
var server *connection

type connection struct {
	cmd     *exec.Cmd
	calls   *gob.Encoder
	replies *gob.Decoder
	stderr  bytes.Buffer
}

func serveCall(call wire.Call, progress func(string)) (out wire.Output, err error) {
	if call.Dir, err = os.Getwd(); err != nil {
		return out, err
	}
	if server == nil {
		if server, err = startServer(); err != nil {
			return out, fmt.Errorf("cannot start the picture server (run slicelab doctor): %w", err)
		}
	}
	for err = server.calls.Encode(call); err == nil; {
		var reply wire.Reply
		switch err = server.replies.Decode(&reply); {
		case err != nil:
		case reply.Progress != "":
			progress(reply.Progress)
		case reply.Err != "":
			return out, errors.New(reply.Err)
		default:
			return reply.Output, nil
		}
	}
	failed := server
	server = nil
	_ = failed.cmd.Process.Kill() // if it has not ended already
	ended := failed.cmd.Wait()
	cause, _, _ := bytes.Cut(failed.stderr.Bytes(), []byte("\n"))
	return out, fmt.Errorf("the picture server stopped (%w): %s", ended, cause)
}

func startServer() (*connection, error) {
	c := &connection{cmd: exec.Command(os.Getenv("SLICELAB_PICTURE_SERVER"))}
	c.cmd.Stderr = &c.stderr
	in, err := c.cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := c.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	c.calls, c.replies = gob.NewEncoder(in), gob.NewDecoder(out)
	return c, c.cmd.Start()
}
