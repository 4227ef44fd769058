package serve

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/doc/outputmeta"
	"github.com/slicelab/slicelab/internal/plumbing/packed"
	"github.com/slicelab/slicelab/internal/serve/wire"
	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/explain"
	"github.com/slicelab/slicelab/sim"
)

func explainCall() wire.Call {
	request := explain.Request{Element: view.Element{From: view.FromSize, Size: 8}, Add: 1}
	return wire.Call{
		Version: wire.Version,
		Host:    sim.Host(),
		Input:   testenv.Must(wire.Pack(request)),
		Show:    wire.Notebook,
	}
}

func TestAnOutputCarriesItsResult(t *testing.T) {
	out := testenv.Must(Call(t.Context(), explainCall(), nil))
	if result := testenv.Must(
		packed.Decode[outputmeta.Result](out.Result),
	); result.Picture != "explain" || !strings.Contains(string(result.Data), `"need":1`) ||
		!slices.Contains(result.Fields, ".conversion") {
		t.Errorf("%s: %s", result.Picture, result.Data)
	}
}

func TestAnotherVersionIsNoticed(t *testing.T) {
	type withAnotherField struct {
		explain.Request
		New bool
	}
	for what, change := range map[string]func(*wire.Call){
		"release": func(c *wire.Call) { c.Version = "0.0.1" },
		"field":   func(c *wire.Call) { c.Input.Shape = testenv.Must(wire.Pack(withAnotherField{})).Shape },
		"picture": func(c *wire.Call) { c.Input.Type = strings.Replace(c.Input.Type, "explain", "later", 1) },
	} {
		call := explainCall()
		change(&call)
		if _, err := Call(t.Context(), call, nil); !errors.Is(err, wire.ErrVersion) {
			t.Errorf("another %s: %v", what, err)
		}
	}
}
