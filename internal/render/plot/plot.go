// Package plot renders the charts and diagrams of a document with gonum/plot.
package plot

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"io"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/charmap"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/render/interactive"
)

// The size of a chart, in points.
const (
	ChartWidth  = 570
	ChartHeight = 290
)

// Dots per inch of a PNG.
const (
	ScreenDPI = 96
	PrintDPI  = 192
)

const maxPixels = 100e6

// Sized is a plot and the size to draw it at.
type Sized struct {
	*plot.Plot
	Width, Height vg.Length
}

// Main returns the chart or diagram of a document, under its title and label.
func Main(d doc.Doc) (Sized, error) {
	b, err := d.Picture()
	switch {
	case err != nil:
		return Sized{}, err
	case b.Figure != nil:
		return Sized{}, errors.New("a figure is drawn already: restyle the plot that it was made from")
	case b.Chart != nil:
		return titled(b.Chart, d)
	case b.Scene != nil:
		return scenePlot(b.Scene.Titled(d.Title, d.Label)), nil
	}
	f := b.Stepper.Highlight()
	return scenePlot(f.Still.Titled(f.Caption, d.Label)), nil
}

func titled(c *doc.Chart, d doc.Doc) (Sized, error) {
	p, err := chartPlot(c)
	if err != nil {
		return Sized{}, err
	}
	p.Title.Text = doc.Wrap(d.Title, 100) + "\n" + doc.Wrap(strings.ReplaceAll(d.Label, " · ", "; "), 100)
	p.Title.TextStyle.Font, p.Title.Padding = sans(10), 6
	return Sized{p, ChartWidth, ChartHeight + 30}, nil
}

// Figure draws a chart of the document in every form that a notebook takes.
// Only the PNG, which may be shown alone, repeats the title.
func Figure(c *doc.Chart, d doc.Doc) (doc.Figure, error) {
	s, err := titled(c, d)
	if err != nil {
		return doc.Figure{}, err
	}
	f := doc.Figure{Alt: c.Alt}
	if f.PNG, err = s.Encode("png", ScreenDPI); err != nil {
		return doc.Figure{}, err
	}
	s.Title.Text, s.Height = "", ChartHeight
	if f.SVG, err = s.Encode("svg", 0); err != nil {
		return doc.Figure{}, err
	}
	f.Option, err = interactive.Option(interactive.Chart(c))
	return f, err
}

// Encode draws the plot as "svg", "png" or "pdf".
func (s Sized) Encode(format string, dpi int) ([]byte, error) {
	var canvas interface {
		vg.CanvasSizer
		io.WriterTo
	}
	switch format {
	case "svg":
		canvas = vgsvg.New(s.Width, s.Height)
	case "png":
		if pixels := s.Width.Dots(float64(dpi)) * s.Height.Dots(float64(dpi)); pixels > maxPixels {
			return nil, fmt.Errorf("a PNG of %.0f million pixels is over the limit of %.0f million: use svg or pdf", pixels/1e6, maxPixels/1e6)
		}
		canvas = vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(s.Width, s.Height), vgimg.UseDPI(dpi))}
	case "pdf":
		canvas = pdfCanvas{vgpdf.New(s.Width, s.Height)}
	default:
		return nil, fmt.Errorf("unknown picture format %q: use svg, png or pdf", format)
	}
	page := draw.New(canvas)
	page.SetColor(color.White)
	page.Fill(page.Path())
	s.Draw(draw.Crop(page, 6, -12, 6, -8))
	if raster, ok := canvas.(vgimg.PngCanvas); ok && dpi == ScreenDPI {
		return smallPNG(raster.Image().(*image.RGBA))
	}
	var out bytes.Buffer
	if _, err := canvas.WriteTo(&out); err != nil || format != "svg" {
		return out.Bytes(), err
	}
	// Few readers have the Liberation fonts; these have the same widths.
	svg := bytes.ReplaceAll(out.Bytes(), []byte("font-family:Liberation Sans"), []byte("font-family:Liberation Sans,Arial,sans-serif"))
	return bytes.ReplaceAll(svg, []byte("font-family:Liberation Mono"), []byte("font-family:Liberation Mono,monospace")), nil
}

// pdfCanvas gives vgpdf its text in the one-byte encoding that its fonts use.
type pdfCanvas struct{ *vgpdf.Canvas }

func (c pdfCanvas) FillString(face font.Face, at vg.Point, text string) {
	var encoded []byte
	for _, r := range text {
		b, ok := charmap.Windows1252.EncodeRune(r)
		if !ok {
			b = '?'
		}
		encoded = append(encoded, b)
	}
	c.Canvas.FillString(face, at, string(encoded))
}

func sans(size vg.Length) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
}

// rgb reads a colour written as "#rrggbb" in this module.
func rgb(hex string) color.RGBA {
	n, _ := strconv.ParseUint(hex[1:], 16, 32)
	return color.RGBA{uint8(n >> 16), uint8(n >> 8), uint8(n), 255}
}

// File encodes the chart, figure or diagram of a document for a file.
func File(d doc.Doc, format string) ([]byte, error) {
	if b, _ := d.Picture(); b.Figure != nil {
		return map[string][]byte{"svg": b.Figure.SVG, "png": b.Figure.PrintPNG, "pdf": b.Figure.PDF}[format], nil
	}
	s, err := Main(d)
	if err != nil {
		return nil, err
	}
	return s.Encode(format, PrintDPI)
}
