package export

import (
	"cmp"
	"encoding/json"
	"reflect"
	"sync"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/doc/outputmeta"
	"github.com/slicelab/slicelab/internal/plumbing/packed"
	"github.com/slicelab/slicelab/internal/render/html"
	"github.com/slicelab/slicelab/internal/render/plot"
	"github.com/slicelab/slicelab/internal/render/text"
	"github.com/slicelab/slicelab/internal/serve/wire"
	"github.com/slicelab/slicelab/internal/view"
)

// Output returns an answer in every form that a notebook keeps.
func Output(a view.Answer, look view.Look) (out wire.Output, err error) {
	d, err := a.Doc(look)
	if err != nil {
		return out, err
	}
	if long, ok := a.Result.(interface{ Abridged() any }); ok {
		a.Result = long.Abridged()
	}
	stored := outputmeta.Result{
		Picture: a.Picture.Name,
		Fields:  jsonFields(reflect.TypeOf(a.Result)),
		Noise:   a.Picture.Noise,
	}
	if stored.Data, err = json.Marshal(a.Result); err != nil {
		return out, err
	}
	var packing sync.WaitGroup
	var packErr error
	packing.Go(func() { out.Result, packErr = packed.Encode(stored) })
	out.Text = text.Render(d)
	if main, _ := d.Picture(); main.Figure != nil {
		out.PNG = main.Figure.PNG
	}
	out.HTML, err = html.Render(d, func(c *doc.Chart, d doc.Doc) (doc.Figure, error) {
		figure, err := plot.Figure(c, d)
		if out.PNG == nil {
			out.PNG = figure.PNG
		}
		return figure, err
	})
	packing.Wait()
	return out, cmp.Or(err, packErr)
}
