// Package wasmscript builds the script that brings the model to a browser.
package wasmscript

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	_ "embed"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/gotool"
)

//go:embed model.js
var loader []byte

// Go's own support script sets globals, so it gets a global object of its own.
const frame = `(() => {
%s
offerModel((globalThis) => { with (globalThis) {
%s
} }, "%s");
})();
`

// Build compiles the model from the sources in library, and returns it as one
// classic script, which is all that a page opened as a file can load. It uses
// scratch as a working folder.
func Build(ctx context.Context, library, scratch string) ([]byte, error) {
	built := filepath.Join(scratch, "model.wasm")
	env := []string{"GOOS=js", "GOARCH=wasm", "GOWORK=off", "GOFLAGS=-buildvcs=false"}
	if _, err := gotool.Output(ctx, library, env, "build", "-trimpath", "-ldflags=-s -w", "-o", built, "./internal/cmd/browsermodel"); err != nil {
		return nil, err
	}
	root, err := gotool.Output(ctx, library, env, "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	support, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(root)), "lib", "wasm", "wasm_exec.js"))
	if err != nil {
		return nil, err
	}
	packed, err := compress(built)
	return fmt.Appendf(nil, frame, loader, support, base64.StdEncoding.EncodeToString(packed)), err
}

func compress(path string) ([]byte, error) {
	module, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression) // the level is valid
	_, err = w.Write(module)
	err = cmp.Or(err, w.Close())
	return packed.Bytes(), err
}
