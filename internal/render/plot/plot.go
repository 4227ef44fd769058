// Package plot renders the charts and diagrams of a document with gonum/plot.
package plot

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"strconv"
	"strings"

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
	screenDPI = 96
	printDPI  = 192
)

const (
	maxPixels   = 100e6
	topMargin   = 8 // points
	sideMargins = 28
)

// Sized is a plot and the size to draw it at.
type Sized struct {
	*plot.Plot
	Width, Height vg.Length
}

// Fitted gives a user's plot the size of a chart, or more height if the names along its y axis need it.
func Fitted(p *plot.Plot) Sized {
	s := Sized{inAnyScript(p), ChartWidth, ChartHeight}
	names, _ := p.Y.Tick.Marker.(plot.ConstantTicks)
	for _, name := range names {
		row := p.Y.Tick.Label.Height(name.Label) + 10
		s.Height = max(s.Height, 2*axisHeight+row*vg.Length(len(names)))
	}
	return s
}

// Main returns the chart or diagram of a document, under its title and label, fit for any format.
func Main(d doc.Doc) (Sized, error) { return spelled(d, escaped) }

func spelled(d doc.Doc, spell speller) (Sized, error) {
	b, err := d.Picture()
	switch {
	case err != nil:
		return Sized{}, err
	case b.Figure != nil:
		return Sized{}, errors.New("a figure is drawn already: restyle the plot that it was made from")
	case b.Chart != nil:
		return chartPlot(b.Chart, spell).titled(d, spell), nil
	case b.Stepper != nil:
		f := b.Stepper.Highlight()
		b.Scene, d.Title = f.Still, f.Caption
	}
	return scenePlot(b.Scene.Respelled(spell).Footnoted(spell)).titled(d, spell), nil
}

// titled puts the title and the label of a document above the plot, and makes room for them.
func (s Sized) titled(d doc.Doc, spell speller) Sized {
	lines := append(doc.Lines(spell(d.Title), 100), doc.Lines(spell(strings.ReplaceAll(d.Label, " · ", "; ")), 100)...)
	if d.Title != "" {
		s.Title.Text, s.Title.TextStyle.Font, s.Title.Padding = strings.Join(lines, "\n"), sans(10), 6
		s.Height += vg.Length(10 + 10*len(lines))
		s.Width = max(s.Width, s.Title.TextStyle.Width(s.Title.Text)+sideMargins)
	}
	return s
}

// Figure draws a chart of the document in every form that a notebook takes.
// Only the PNG, which may be shown alone, repeats the title.
func Figure(c *doc.Chart, d doc.Doc) (doc.Figure, error) {
	option, err := interactive.Option(interactive.Chart(c))
	if err != nil { // a value is NaN or infinite
		return doc.Figure{}, err
	}
	raster, vector := chartPlot(c, escaped).titled(d, escaped), chartPlot(c, doc.OneLine)
	raster.BackgroundColor = nil // white on white is a tenth of the work
	pixels := paletted(raster.pixels(screenDPI))
	whole := make(chan []byte, 1)
	go func() { whole <- pngOf(pixels) }()
	f := doc.Figure{Alt: c.Alt, SVG: vector.svg(), Option: option}
	if f.ShowsPNG() { // cutting the title off is far quicker than drawing again
		below := pixels.Rect
		below.Min.Y = int(
			(topMargin + raster.Title.TextStyle.Height(raster.Title.Text) + raster.Title.Padding).Dots(screenDPI),
		)
		f.PagePNG = pngOf(pixels.SubImage(below))
	}
	f.PNG = <-whole
	return f, nil
}

// Encode draws the plot as "svg", "png" or "pdf". A PNG is for print.
func (s Sized) Encode(format string) ([]byte, error) {
	switch pixels := s.Width.Dots(printDPI) * s.Height.Dots(printDPI); {
	case format == "svg":
		return s.svg(), nil
	case format == "pdf":
		var out bytes.Buffer
		canvas := pdfCanvas{vgpdf.New(s.Width, s.Height)}
		s.drawOn(canvas)
		_, err := canvas.WriteTo(&out)
		return out.Bytes(), err
	case pixels > maxPixels:
		return nil, fmt.Errorf("a PNG of %.0f million pixels is over the limit of %.0f million: use svg or pdf",
			pixels/1e6, maxPixels/1e6)
	}
	return pngOf(s.pixels(printDPI)), nil
}

// ScreenPNG draws the plot as a small PNG, for a notebook.
func (s Sized) ScreenPNG() []byte { return pngOf(paletted(s.pixels(screenDPI))) }

func (s Sized) drawOn(canvas vg.CanvasSizer) {
	s.Draw(draw.Crop(draw.New(canvas), 6, -12, 6, -topMargin))
}

func (s Sized) pixels(dpi int) *image.RGBA {
	canvas := pngCanvas{vgimg.NewWith(vgimg.UseWH(s.Width, s.Height), vgimg.UseDPI(dpi))}
	s.drawOn(canvas)
	return canvas.Image().(*image.RGBA)
}

func (s Sized) svg() []byte {
	var out bytes.Buffer
	canvas := vgsvg.New(s.Width, s.Height)
	page := draw.New(canvas)
	page.SetColor(color.White) // for a dark page
	page.Fill(page.Path())
	s.drawOn(canvas)
	_, _ = canvas.WriteTo(&out) // a buffer takes all
	return []byte(fallbackFonts.Replace(out.String()))
}

// Few readers have the Liberation fonts; these have the same widths.
var fallbackFonts = strings.NewReplacer("font-family:Liberation Sans", "font-family:Liberation Sans,Arial,sans-serif",
	"font-family:Liberation Mono", "font-family:Liberation Mono,monospace;white-space:pre")

var mono = font.Font{Typeface: "Liberation", Variant: "Mono"}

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
	s, err := spelled(d, spellerFor(format))
	if err != nil {
		return nil, err
	}
	return s.Encode(format)
}
