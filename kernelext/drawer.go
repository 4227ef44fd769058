package kernelext

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/slicelab/slicelab/internal/query"
)

// drawer is the process that answers and draws for this one. It starts at the
// first query, and ends when this process does.
var drawer *connection

type connection struct {
	cmd     *exec.Cmd
	queries *gob.Encoder
	replies *gob.Decoder
	stderr  bytes.Buffer
}

func askDrawer(q query.Query) (text string, err error) {
	if q.Dir, err = os.Getwd(); err != nil {
		return "", err
	}
	if drawer == nil {
		if drawer, err = startDrawer(); err != nil {
			return "", fmt.Errorf("cannot start the drawer (run slicelab doctor): %w", err)
		}
	}
	var reply query.Reply
	if drawer.queries.Encode(q) != nil || drawer.replies.Decode(&reply) != nil {
		failed := drawer
		drawer = nil
		_ = failed.cmd.Process.Kill() // if it has not ended already
		ended := failed.cmd.Wait()
		cause, _, _ := bytes.Cut(failed.stderr.Bytes(), []byte("\n"))
		return "", fmt.Errorf("the drawer stopped (%w): %s", ended, cause)
	}
	if reply.Err != "" {
		return "", errors.New(reply.Err)
	}
	return reply.Text, nil
}

func startDrawer() (*connection, error) {
	c := &connection{cmd: drawerCommand()}
	c.cmd.Stderr = &c.stderr
	in, err := c.cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := c.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	c.queries, c.replies = gob.NewEncoder(in), gob.NewDecoder(out)
	return c, c.cmd.Start()
}

// drawerCommand is the drawer that the slicelab kernel names. Elsewhere, as in
// a stock gonb kernel, it is built from the source beside this file.
func drawerCommand() *exec.Cmd {
	if path := os.Getenv("SLICELAB_PICTURE_SERVER"); path != "" {
		return exec.Command(path)
	}
	_, thisFile, _, _ := runtime.Caller(0)
	cmd := exec.Command("go", "-C", filepath.Dir(thisFile), "run", "../internal/cmd/pictureserver")
	cmd.Env = append(os.Environ(), "GOWORK=off", "GOARCH=")
	return cmd
}
