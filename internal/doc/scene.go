package doc

import "cmp"

// Colours of diagrams. Blue, orange and vermilion are from Okabe and Ito's set
// for colour-blind readers, and none is the only sign of what it marks. A
// diagram brings its own paper, since an image cannot follow the page's theme.
const (
	Paper      = "#ffffff"
	Ink        = "#1f2328"
	Faint      = "#59636e"
	Rule       = "#9aa4ae"
	Blue       = "#0072b2"
	PaleBlue   = "#d6ebf8"
	SkyBlue    = "#8fcdf0"
	Orange     = "#a86500"
	PaleOrange = "#fdf0d5"
	Vermilion  = "#c23d00"
	Yellow     = "#f0e442"
	Purple     = "#e3b5cf"
	Grey       = "#e4e7ea"
)

// Sizes in pixels.
const (
	FontSize  = 12
	SmallFont = 10
	Margin    = 10
)

// Scene is a diagram in pixels, with y running down, in a fixed-width font.
type Scene struct {
	Width, Height int
	Boxes         []Box
	Labels        []Label
	Alt           string
	Plain         string  // what stands for it in a terminal
	Narrow        *Scene  // the same for a phone, if it can be laid out so
	Levels        []Level // if it can be clicked into; the first is the scene itself
}

// Box is a rectangle. An empty colour is not painted.
type Box struct {
	X, Y, W, H   int
	Fill, Stroke string
	Dashed, Bold bool
	InLegend     bool
}

// At returns a box that looks like b, in a place.
func (b Box) At(x, y, w, h int) Box {
	b.X, b.Y, b.W, b.H = x, y, w, h
	return b
}

// Label is a line of text whose baseline is at Y.
type Label struct {
	X, Y, Size    int
	Text, Color   string
	Full          string // the whole text, if Text is cut short
	Centred, Bold bool
}

// Looks of labels, for [Scene.AddLabel].
var (
	PlainText = Label{}
	BoldText  = Label{Bold: true}
	FaintText = Label{Color: Faint}
	SmallText = Label{Size: SmallFont}
	NoteText  = Label{Size: SmallFont, Color: Faint}
)

// Left returns the x at which the text starts.
func (l Label) Left() int {
	if l.Centred {
		return l.X - TextWidth(l.Text, l.Size)/2
	}
	return l.X
}

// TextWidth is the pixels that text takes at a font size.
func TextWidth(text string, size int) int { return (Columns(text)*size*61 + 99) / 100 }

func (s *Scene) reach(x, y int) {
	s.Width, s.Height = max(s.Width, x+Margin), max(s.Height, y+Margin)
}

// AddBox draws a box.
func (s *Scene) AddBox(b Box) {
	s.Boxes = append(s.Boxes, b)
	s.reach(b.X+b.W, b.Y+b.H)
}

// AddLabel writes text that looks like l, by default in the usual size and colour. It returns where the text ends.
func (s *Scene) AddLabel(l Label, x, y int, text string) (end int) {
	l.X, l.Y, l.Text = x, y, OneLine(text)
	l.Size, l.Color = cmp.Or(l.Size, FontSize), cmp.Or(l.Color, Ink)
	if end = x + TextWidth(l.Text, l.Size); l.Centred {
		end = (x + end) / 2
	}
	s.Labels = append(s.Labels, l)
	s.reach(end, y)
	return end
}

// AddCentred is [Scene.AddLabel] with the middle of the text at x.
func (s *Scene) AddCentred(l Label, x, y int, text string) {
	l.Centred = true
	s.AddLabel(l, x, y, text)
}

// AddCell draws a box with text in its middle.
func (s *Scene) AddCell(b Box, text string) {
	s.AddBox(b)
	s.AddCentred(Label{Bold: b.Bold}, b.X+b.W/2, b.Y+b.H/2+4, text)
}

// Key is one entry of a legend.
type Key struct {
	Look Box
	Text string
}

// AddLegend draws keys below all else.
func (s *Scene) AddLegend(keys []Key) {
	x, y := Margin, s.Height+4
	wrap := max(s.Width, 420)
	for _, k := range keys {
		if x > Margin && x+18+TextWidth(k.Text, SmallFont) > wrap {
			x, y = Margin, y+18
		}
		k.Look.InLegend = true
		s.AddBox(k.Look.At(x, y, 12, 12))
		x = s.AddLabel(NoteText, x+18, y+10, k.Text) + 14
	}
}
