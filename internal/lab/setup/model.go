package setup

import (
	"context"
	"os"

	"github.com/slicelab/slicelab/internal/lab/wasmscript"
	"github.com/slicelab/slicelab/internal/serve/export/page"
)

const modelDigest = "model.sha256"

// Model returns the script that brings the model to a browser, or nil if it is missing or damaged.
func (h Home) Model() []byte {
	script, err := os.ReadFile(h.Path(page.ModelFile))
	if err != nil || !digestOf(script).equal(h.Root) {
		return nil
	}
	return script
}

func digestOf(script []byte) files {
	return files{modelDigest: []byte(files{page.ModelFile: script}.digest())}
}

func (h Home) buildModel(ctx context.Context, scratch string) error {
	if err := os.RemoveAll(h.Path(modelDigest)); err != nil { // an older model must not outlive a failure
		return err
	}
	script, err := wasmscript.Build(ctx, h.Path("lib"), scratch)
	if err != nil {
		return err
	}
	made := digestOf(script)
	made[page.ModelFile] = script
	return made.write(h.Root, 0o644)
}
