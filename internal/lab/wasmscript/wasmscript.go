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
	built := scratch + "/model.wasm"
	env := []string{"GOOS=js", "GOARCH=wasm", "GOWORK=off", "GOFLAGS=-buildvcs=false"}
	build := []string{
		"build", "-trimpath", "-ldflags=-s -w", "-o", built,
		// Inlining makes the download larger. Only the standard library and the sandbox's machine gain much by it.
		"-gcflags=golang.org/...=-l", "-gcflags=github.com/...=-l", "-gcflags=./internal/sandbox=",
		"./internal/cmd/browsermodel",
	}
	if _, err := gotool.Output(ctx, library, env, build...); err != nil {
		return nil, err
	}
	root, rootErr := gotool.Output(ctx, library, env, "env", "GOROOT")
	support, supportErr := os.ReadFile(strings.TrimSpace(string(root)) + "/lib/wasm/wasm_exec.js")
	module, err := os.ReadFile(built)
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression) // the level is valid
	_, _ = w.Write(module)                                     // Close reports any error
	err = cmp.Or(rootErr, supportErr, err, w.Close())
	return fmt.Appendf(nil, frame, loader, support, base64.StdEncoding.EncodeToString(packed.Bytes())), err
}
