package plot

import (
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"golang.org/x/text/encoding/charmap"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"

	"github.com/slicelab/slicelab/internal/doc"
)

// speller writes text so that a format shows it as what it is.
type speller func(string) string

// spellerFor leaves runes to the reader's own fonts in an SVG. Other formats have only ours.
func spellerFor(format string) speller {
	if format == "svg" {
		return doc.OneLine
	}
	return escaped
}

// escaped writes each rune that would not be drawn as itself as its Go escape.
func escaped(text string) string {
	var b strings.Builder
	for _, r := range doc.OneLine(text) {
		if drawable(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return b.String()
}

// drawable is false too for what needs shaping: combining marks, and the one right-to-left script in the fonts.
func drawable(r rune) bool {
	if r <= unicode.MaxASCII {
		return true
	}
	has := func(f font.Font) bool {
		glyph, _ := font.DefaultCache.Lookup(f, 1).Face.GlyphIndex(nil, r)
		return glyph != 0
	}
	return unicode.IsPrint(r) && !unicode.In(r, unicode.M, unicode.Hebrew) && has(sans(1)) && has(mono)
}

// pngCanvas escapes the text that a user has put on a plot.
type pngCanvas struct{ vgimg.PngCanvas }

func (c pngCanvas) FillString(face font.Face, at vg.Point, text string) {
	c.PngCanvas.FillString(face, at, escaped(text))
}

// pdfCanvas gives vgpdf its text in the one-byte encoding that its fonts use, and draws other text as outlines.
type pdfCanvas struct{ *vgpdf.Canvas }

func (c pdfCanvas) FillString(face font.Face, at vg.Point, text string) {
	text = escaped(text)
	if encoded, err := charmap.Windows1252.NewEncoder().String(text); err == nil {
		c.Canvas.FillString(face, at, encoded)
		return
	}
	for _, r := range text {
		if path := outline(face, at, r); len(path) > 0 {
			c.Fill(path)
		}
		at.X += face.Width(string(r))
	}
}

func outline(face font.Face, origin vg.Point, r rune) (path vg.Path) {
	const em = 1000
	glyph, _ := face.Face.GlyphIndex(nil, r)
	segments, _ := face.Face.LoadGlyph(nil, glyph, fixed.I(em), nil)
	point := func(p fixed.Point26_6) vg.Point {
		return origin.Add(vg.Point{X: vg.Length(p.X), Y: -vg.Length(p.Y)}.Scale(face.Font.Size / (64 * em)))
	}
	var pen vg.Point
	for _, s := range segments {
		to := point(s.Args[0])
		switch s.Op {
		case sfnt.SegmentOpMoveTo:
			path.Move(to)
		case sfnt.SegmentOpLineTo:
			path.Line(to)
		case sfnt.SegmentOpQuadTo: // a PDF has only cubic curves
			pull := to.Scale(2.0 / 3)
			to = point(s.Args[1])
			path.CubeTo(pull.Add(pen.Scale(1.0/3)), pull.Add(to.Scale(1.0/3)), to)
		case sfnt.SegmentOpCubeTo:
			to = point(s.Args[2])
			path.CubeTo(point(s.Args[0]), point(s.Args[1]), to)
		}
		pen = to
	}
	return path
}
