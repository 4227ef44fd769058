package plot

import (
	"golang.org/x/text/encoding/charmap"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/recorder"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"
)

// anyScript is gonum's plain text, measured and drawn in whichever fonts it needs.
type anyScript struct{ text.Plain }

// inAnyScript has a plot's own text handled so.
func inAnyScript(p *plot.Plot) *plot.Plot {
	for _, style := range []*text.Style{
		&p.Title.TextStyle, &p.Legend.TextStyle,
		&p.X.Label.TextStyle, &p.Y.Label.TextStyle, &p.X.Tick.Label, &p.Y.Tick.Label,
	} {
		if plain, ok := style.Handler.(text.Plain); ok {
			style.Handler = anyScript{plain}
		}
	}
	return p
}

func (h anyScript) Box(line string, f font.Font) (width, height, depth vg.Length) {
	_, height, depth = h.Plain.Box("", f)
	return widthOf(h.Fonts.Lookup(f, f.Size), line), height, depth
}

func (h anyScript) Draw(c vg.Canvas, lines string, style text.Style, at vg.Point) {
	h.Plain.Draw(realigned{c, vg.Length(style.XAlign)}, lines, style, at)
}

// realigned corrects a place that gonum has worked out from the built-in font's widths.
type realigned struct {
	vg.Canvas
	align vg.Length
}

func (c realigned) FillString(face font.Face, at vg.Point, line string) {
	if needsShaping(line) {
		at.X += c.align * (widthOf(face, line) - face.Width(line))
	}
	write(c.Canvas, face, at, line)
}

func widthOf(face font.Face, line string) vg.Length {
	if needsShaping(line) {
		line = escaped(line)
	}
	if needsShaping(line) {
		return shape(face.Font, vg.Point{}, line).width
	}
	return face.Width(line)
}

// write draws a line of text, as shapes where the canvas could not write it.
func write(c vg.Canvas, face font.Face, at vg.Point, line string) {
	switch canvas := c.(type) {
	case draw.Canvas:
		write(canvas.Canvas, face, at, line)
	case *draw.Canvas:
		write(canvas.Canvas, face, at, line)
	case *vgsvg.Canvas, *recorder.Canvas:
		c.FillString(face, at, line)
	default:
		if line = escaped(line); needsShaping(line) {
			shape(face.Font, at, line).draw(c)
		} else {
			c.FillString(face, at, line)
		}
	}
}

// pngCanvas also shapes the text of a user's own plotters.
type pngCanvas struct{ *vgimg.Canvas }

func (c pngCanvas) FillString(face font.Face, at vg.Point, line string) {
	write(c.Canvas, face, at, line)
}

// pdfCanvas gives vgpdf its text in the one-byte encoding that its fonts use, and draws other text as shapes.
type pdfCanvas struct{ *vgpdf.Canvas }

func (c pdfCanvas) FillString(face font.Face, at vg.Point, line string) {
	line = escaped(line)
	if encoded, err := charmap.Windows1252.NewEncoder().String(line); err == nil {
		c.Canvas.FillString(face, at, encoded)
	} else {
		shape(face.Font, at, line).draw(c)
	}
}
