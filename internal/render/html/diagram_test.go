package html

import (
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/testenv"
)

// An untrusted notebook shows a diagram as an image, in which nothing can be hovered over.
func TestACutValueIsInFullOutsideTheImage(t *testing.T) {
	scene := new(doc.Scene)
	scene.AddLabel(doc.Label{Full: "A[0] = <b>bold</b>"}, 0, 0, `"<b>…`)
	const want = "A[0] = &lt;b&gt;bold&lt;/b&gt;"
	page := testenv.Must(Render(doc.Doc{Blocks: []doc.Block{{Scene: scene}}}, nil))
	if _, fold, _ := strings.Cut(page, "<details"); !strings.Contains(fold, want) {
		t.Errorf("not in a fold of %s", page)
	}
	if svg := string(SVG(scene)); !strings.Contains(svg, "<title>"+want+"</title>") {
		t.Errorf("no title in %s", svg)
	}
}
