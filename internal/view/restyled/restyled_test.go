package restyled

import (
	"testing"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/serve/export"
	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/viewtest"
)

func TestAFigureIsSavedAsDrawn(t *testing.T) {
	f := doc.Figure{Alt: "mine", SVG: []byte("svg"), PNG: []byte("screen"), PrintPNG: []byte("png"), PDF: []byte("pdf")}
	shown := viewtest.Ask(t, Picture(), f)
	for _, format := range []string{"svg", "png", "pdf"} {
		if got := string(testenv.Must(export.Encode(shown.Answer, view.Look{}, format))); got != format {
			t.Errorf("as %s: %q", format, got)
		}
	}
	_, err := export.Encode(shown.Answer, view.Look{}, "csv")
	testenv.WantError(t, err, "holds no table")
}
