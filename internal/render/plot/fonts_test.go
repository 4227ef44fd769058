package plot

import (
	"bytes"
	"image/png"
	"slices"
	"strings"
	"testing"

	"github.com/go-text/typesetting/fontscan"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/testenv"
)

// withoutFonts is a machine that has none. It returns how often they were looked for.
func withoutFonts(t *testing.T) *int {
	installed, asked := machineFonts, 0
	machineFonts = func() []fontscan.Footprint { asked++; return nil }
	t.Cleanup(func() { machineFonts = installed })
	return &asked
}

func titledPNG(title string) []byte {
	p := plot.New()
	p.Title.Text = title
	p.HideAxes()
	return testenv.Must(Sized{inAnyScript(p), 120, 60}.Encode("png"))
}

func TestARuneThatNoFontHasIsEscapedWithAdvice(t *testing.T) {
	withoutFonts(t)
	for value, want := range map[string]string{"甲": `\u7532`, "😀": `\U0001f600`, "a\u00a0b": `a\u00a0b`, "אב": "אב", "é→Я": "é→Я"} {
		if got := written(t, cell(value, "")); !slices.Contains(got, want) {
			t.Errorf("%q is drawn as %q", value, got)
		}
		if advice := FontAdvice(cell(value, "")); strings.Contains(advice, "install") != strings.HasPrefix(want, `\`) {
			t.Errorf("for %q, the advice is %q", value, advice)
		}
	}
	if !bytes.Equal(titledPNG("甲"), titledPNG(`\u7532`)) {
		t.Error("a user's own text is not escaped")
	}
	if svg := testenv.Must(File(cell("甲", ""), "svg")); !bytes.Contains(svg, []byte("甲")) {
		t.Error("an SVG, whose reader has more fonts, lacks the rune")
	}
}

func TestPlainTextLooksForNoFont(t *testing.T) {
	asked := withoutFonts(t)
	chart := &doc.Chart{X: "é → × µ …", Series: []doc.Series{{Name: "Привет", Points: []doc.Point{{X: 1, Y: 1}}}}}
	testenv.Must(Figure(chart, docOf(doc.Block{Chart: chart})))
	testenv.Must(File(docOf(doc.Block{Chart: chart}), "pdf"))
	if *asked > 0 {
		t.Errorf("the machine's fonts were asked for %d times", *asked)
	}
}

func TestAnyScriptIsDrawn(t *testing.T) {
	values := []string{"水果", "くだもの", "과일", "फल", "فاكهة", "ผลไม้", "🍎"}
	if FontAdvice(cell(strings.Join(values, ""), "")) != "" {
		testenv.Missing(t,
			"fonts are missing: apt-get install fonts-noto-core fonts-noto-color-emoji fonts-wqy-microhei")
	}
	for _, value := range values {
		if got := written(t, cell(value, "")); !slices.Contains(got, value) {
			t.Errorf("%q is drawn as %q", value, got)
		}
		if bytes.Equal(testenv.Must(File(cell(value, ""), "png")),
			testenv.Must(File(cell(strings.Repeat(" ", doc.Columns(value)), ""), "png"))) {
			t.Errorf("%q leaves no ink", value)
		}
		testenv.Must(File(cell(value, ""), "pdf"))
	}
	// Shaping joins lam and alef, and Hebrew starts at the right.
	if joined := shape(sans(10), vg.Point{}, "لا"); joined.width >= shape(sans(10), vg.Point{}, "ل").width+shape(
		sans(10),
		vg.Point{},
		"ا",
	).width {
		t.Error("Arabic letters are not joined")
	}
	if first, alone := shape(sans(10), vg.Point{}, "אב").outlines[0], shape(sans(10), vg.Point{}, "ב").outlines[0]; first[0].Pos != alone[0].Pos {
		t.Error("Hebrew is drawn from the left")
	}
	picture := testenv.Must(png.Decode(bytes.NewReader(titledPNG("水水水水水水"))))
	size, left, right := picture.Bounds().Max, 1000, 0
	for i := range size.X * size.Y {
		if red, _, _, _ := picture.At(i%size.X, i/size.X).RGBA(); red < 0x8000 {
			left, right = min(left, i%size.X), max(right, i%size.X)
		}
	}
	if off := left + right - size.X; off < -24 || off > -8 { // the margins differ by 16 pixels
		t.Errorf("a title of %d pixels runs from %d to %d", size.X, left, right)
	}
}
