// Package serve answers, saves and draws what a helper asks for. A program does
// so itself; a cell of the slicelab kernel leaves it to the picture server.
package serve

import (
	"context"
	"fmt"

	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/internal/serve/export"
	"github.com/slicelab/slicelab/internal/serve/pictures"
	"github.com/slicelab/slicelab/internal/serve/wire"
)

// Call serves one call, in the current directory.
func Call(ctx context.Context, call wire.Call, progress func(line string)) (out wire.Output, err error) {
	defer func() {
		if cause := recover(); cause != nil { // a result that was put together by hand
			err = fmt.Errorf("this result cannot be drawn: %v", cause)
		}
	}()
	if call.Version != wire.Version {
		return out, wire.ErrVersion
	}
	for _, path := range call.SaveAs {
		if err := export.CheckSave(path); err != nil {
			return out, err
		}
	}
	given, err := call.Input.Unpack(pictures.All.Inputs())
	if err != nil {
		return out, err
	}
	answer, err := pictures.Answer(ctx, given, call.Host, progress)
	if err != nil {
		return out, err
	}
	for _, path := range call.SaveAs {
		if err := export.Save(answer, call.Look, path); err != nil {
			return out, err
		}
	}
	switch call.Show {
	case wire.Notebook:
		out, err = export.Output(answer, call.Look)
	case wire.Terminal:
		var text []byte
		text, err = export.Encode(answer, call.Look, "text")
		out.Text = string(text)
	}
	out.Warning = export.FontAdvice(answer, call.Look, xslices.Map(call.SaveAs, export.FormatOf)...)
	return out, err
}
