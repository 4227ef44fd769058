package plot

import (
	"bytes"
	"image"
	"image/png"
	"slices"

	"github.com/go-text/typesetting/di"
	typeface "github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// shaped is a line of text as shapes, for what gonum's canvases cannot write.
type shaped struct {
	width    vg.Length
	outlines []vg.Path
	pictures map[vg.Rectangle]image.Image // a colour font's emoji
}

// Text is shaped at this size, and then scaled.
const em = 1000

func shape(f font.Font, at vg.Point, text string) shaped {
	faces.Lock()
	defer faces.Unlock()
	s := shaped{pictures: map[vg.Rectangle]image.Image{}}
	length := func(n fixed.Int26_6) vg.Length { return vg.Length(n) * f.Size / (64 * em) }
	for _, run := range runsOf(f, text) {
		for _, g := range run.Glyphs {
			origin := at.Add(vg.Point{X: s.width + length(g.XOffset), Y: length(g.YOffset)})
			s.width += length(g.Advance)
			bitmap, _ := run.Face.GlyphDataBitmap(g.GlyphID)
			if picture, err := png.Decode(bytes.NewReader(bitmap.Data)); err == nil {
				corner := origin.Add(vg.Point{X: length(g.XBearing), Y: length(g.YBearing + g.Height)})
				size := vg.Point{X: length(g.Width), Y: -length(g.Height)}
				s.pictures[vg.Rectangle{Min: corner, Max: corner.Add(size)}] = picture
			} else if outline, _ := run.Face.GlyphDataOutline(g.GlyphID); len(outline.Segments) > 0 {
				s.outlines = append(s.outlines, pathOf(outline, origin, f.Size/vg.Length(run.Face.Upem())))
			}
		}
	}
	return s
}

// runsOf returns the parts of a text that have one script, direction and font, from left to right.
func runsOf(f font.Font, text string) (runs []shaping.Output) {
	own := builtInSans
	if f.Variant == mono.Variant {
		own = builtInMono
	}
	runes := []rune(text)
	whole := shaping.Input{Text: runes, RunEnd: len(runes), Direction: di.DirectionLTR, Size: fixed.I(em)}
	var shaper shaping.HarfbuzzShaper
	backwards := 0 // how many of the last runs are read from the right
	for _, part := range new(shaping.Segmenter).Split(whole, &fontChooser{own: faceAt(own)}) {
		if part.Direction == di.DirectionLTR {
			runs, backwards = append(runs, shaper.Shape(part)), 0
		} else {
			runs, backwards = slices.Insert(runs, len(runs)-backwards, shaper.Shape(part)), backwards+1
		}
	}
	return runs
}

func pathOf(outline typeface.GlyphOutline, origin vg.Point, scale vg.Length) (path vg.Path) {
	point := func(p typeface.SegmentPoint) vg.Point {
		return origin.Add(vg.Point{X: vg.Length(p.X), Y: vg.Length(p.Y)}.Scale(scale))
	}
	var pen vg.Point
	for _, s := range outline.Segments {
		to := point(s.Args[0])
		switch s.Op {
		case opentype.SegmentOpMoveTo:
			path.Move(to)
		case opentype.SegmentOpLineTo:
			path.Line(to)
		case opentype.SegmentOpQuadTo: // a PDF has only cubic curves
			pull := to.Scale(2.0 / 3)
			to = point(s.Args[1])
			path.CubeTo(pull.Add(pen.Scale(1.0/3)), pull.Add(to.Scale(1.0/3)), to)
		case opentype.SegmentOpCubeTo:
			to = point(s.Args[2])
			path.CubeTo(point(s.Args[0]), point(s.Args[1]), to)
		}
		pen = to
	}
	return path
}

func (s shaped) draw(c vg.Canvas) {
	for _, outline := range s.outlines {
		c.Fill(outline)
	}
	for place, picture := range s.pictures {
		c.Push()
		if _, upsideDown := c.(pdfCanvas); upsideDown {
			c.Translate(vg.Point{Y: place.Min.Y + place.Max.Y})
			c.Scale(1, -1)
		}
		c.DrawImage(place, picture)
		c.Pop()
	}
}
