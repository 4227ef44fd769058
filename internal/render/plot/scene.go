package plot

import (
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/slicelab/slicelab/internal/doc"
)

const pixel vg.Length = 0.75

func scenePlot(s *doc.Scene) Sized {
	p := inAnyScript(plot.New())
	p.HideAxes()
	p.Add(scenePlotter{s})
	return Sized{p, vg.Length(s.Width)*pixel + sideMargins, vg.Length(s.Height)*pixel + 24}
}

type scenePlotter struct{ *doc.Scene }

func (s scenePlotter) Plot(c draw.Canvas, _ *plot.Plot) {
	pixel := min(pixel, c.Size().X/vg.Length(s.Width),
		c.Size().Y/vg.Length(s.Height)) // less in a user's figure, if that is small
	at := func(x, y int) vg.Point {
		return vg.Point{X: c.Min.X + vg.Length(x)*pixel, Y: c.Max.Y - vg.Length(y)*pixel}
	}
	for _, b := range s.Boxes {
		outline := vg.Rectangle{Min: at(b.X, b.Y+b.H), Max: at(b.X+b.W, b.Y)}.Path()
		if b.Fill != "" {
			c.SetColor(rgb(b.Fill))
			c.Fill(outline)
		}
		style := draw.LineStyle{Color: rgb(b.Stroke), Width: pixel}
		if b.Bold {
			style.Width *= 2
		}
		if b.Dashed {
			style.Dashes = dashes["dotted"]
		}
		c.SetLineStyle(style)
		c.Stroke(outline)
	}
	for _, l := range s.Labels {
		face := font.DefaultCache.Lookup(mono, vg.Length(l.Size)*pixel)
		start := at(l.Left(), l.Y)
		if needsShaping(l.Text) { // the scene has left room as for a font of one width
			room := vg.Length(doc.TextWidth(l.Text, l.Size)) * pixel
			face.Font.Size *= min(1, room/max(widthOf(face, l.Text), 1))
			if l.Centred {
				start.X += (room - widthOf(face, l.Text)) / 2
			}
		}
		c.SetColor(rgb(l.Color))
		write(c, face, start, l.Text)
	}
}
