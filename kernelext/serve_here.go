//go:build !slicelab_cell

package kernelext

import (
	"context"

	"github.com/slicelab/slicelab/internal/serve"
	"github.com/slicelab/slicelab/internal/serve/wire"
)

func serveCall(call wire.Call, progress func(string)) (wire.Output, error) {
	return serve.Call(context.Background(), call, progress)
}
