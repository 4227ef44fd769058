package view

// Colours of diagrams. Blue, orange and vermilion are from Okabe and Ito's set
// for colour-blind readers, and none is the only sign of what it marks. A
// diagram brings its own paper, since an image cannot follow the page's theme.
const (
	Paper      = "#ffffff"
	ink        = "#1f2328"
	faint      = "#59636e"
	rule       = "#9aa4ae"
	blue       = "#0072b2"
	paleBlue   = "#d6ebf8"
	skyBlue    = "#8fcdf0"
	orange     = "#a86500"
	paleOrange = "#fdf0d5"
	vermilion  = "#c23d00"
	yellow     = "#f0e442"
	purple     = "#e3b5cf"
	grey       = "#e4e7ea"
)

const (
	fontSize  = 12
	smallFont = 10
	margin    = 10
)

// Scene is a diagram in pixels, with y running down, in a fixed-width font.
type Scene struct {
	Width, Height int
	Boxes         []Box
	Labels        []Label
	Alt           string
	Plain         string // what stands for it in a terminal
}

// Box is a rectangle. An empty colour is not painted.
type Box struct {
	X, Y, W, H   int
	Fill, Stroke string
	Dashed, Bold bool
}

// Label is a line of text whose baseline is at Y.
type Label struct {
	X, Y, Size    int
	Text, Color   string
	Centred, Bold bool
}

func textWidth(text string, size int) int { return (columns(text)*size*61 + 99) / 100 }

func (s *Scene) reach(x, y int) {
	s.Width, s.Height = max(s.Width, x+margin), max(s.Height, y+margin)
}

func (s *Scene) box(b Box) {
	s.Boxes = append(s.Boxes, b)
	s.reach(b.X+b.W, b.Y+b.H)
}

// label fills in the usual size and colour, and returns where the text ends.
func (s *Scene) label(l Label) (end int) {
	if l.Size == 0 {
		l.Size = fontSize
	}
	if l.Color == "" {
		l.Color = ink
	}
	l.Text = oneLine(l.Text)
	if end = l.X + textWidth(l.Text, l.Size); l.Centred {
		end = (l.X + end) / 2
	}
	s.Labels = append(s.Labels, l)
	s.reach(end, l.Y)
	return end
}

// cell draws a box with text in its middle.
func (s *Scene) cell(b Box, text string) {
	s.box(b)
	s.label(Label{X: b.X + b.W/2, Y: b.Y + b.H/2 + 4, Text: text, Centred: true, Bold: b.Bold})
}

// key is one entry of a legend.
type key struct {
	look Box
	text string
}

func (s *Scene) legend(keys []key) {
	x, y := margin, s.Height+4
	wrap := max(s.Width, 420)
	for _, k := range keys {
		if x > margin && x+18+textWidth(k.text, smallFont) > wrap {
			x, y = margin, y+18
		}
		k.look.X, k.look.Y, k.look.W, k.look.H = x, y, 12, 12
		s.box(k.look)
		x = s.label(Label{X: x + 18, Y: y + 10, Size: smallFont, Text: k.text, Color: faint}) + 14
	}
}

// segment is a run of bytes in a bar.
type segment struct {
	bytes        int64
	look         Box
	name, detail string
}

const barWidth = 620

// barScene draws segments to scale, but none too narrow for its words.
func barScene(title string, segments []segment) *Scene {
	s := &Scene{Alt: title + ":"}
	s.label(Label{X: margin, Y: 20, Text: title, Bold: true})
	var total int64
	for _, seg := range segments {
		total += seg.bytes
	}
	x, y, stretched := margin, 30, false
	for _, seg := range segments {
		if seg.bytes == 0 {
			continue
		}
		name := cut(oneLine(seg.name), 24)
		scaled := int(float64(seg.bytes) / float64(total) * barWidth)
		w := max(scaled, textWidth(name, fontSize)+12, textWidth(seg.detail, smallFont)+8, textWidth(size(seg.bytes), smallFont)+8)
		if stretched = stretched || w > scaled; x > margin && x+w > barWidth*3/2 {
			x, y = margin, y+74
		}
		seg.look.X, seg.look.Y, seg.look.W, seg.look.H = x, y, w, 32
		s.cell(seg.look, name)
		s.label(Label{X: x + w/2, Y: y + 46, Size: smallFont, Text: size(seg.bytes), Centred: true})
		s.label(Label{X: x + w/2, Y: y + 59, Size: smallFont, Text: seg.detail, Color: faint, Centred: true})
		s.Alt += " " + name + " " + size(seg.bytes) + ";"
		x += w
	}
	if stretched {
		s.label(Label{X: margin, Y: s.Height + 6, Size: smallFont, Text: "Small parts are drawn wider than scale.", Color: faint})
	}
	return s
}

// The looks that diagrams share.
var (
	usedLook   = Box{Fill: paleBlue, Stroke: blue}
	newLook    = Box{Fill: skyBlue, Stroke: blue}
	spareLook  = Box{Fill: paleOrange, Stroke: orange, Dashed: true}
	headerLook = Box{Fill: purple, Stroke: faint}
	wasteLook  = Box{Fill: grey, Stroke: rule}
)

// Left returns the x at which the text starts.
func (l Label) Left() int {
	if l.Centred {
		return l.X - textWidth(l.Text, l.Size)/2
	}
	return l.X
}

// Titled returns the scene under a title and a label, for showing on its own.
func (s *Scene) Titled(title, label string) *Scene {
	const shift = 36
	t := &Scene{Width: s.Width, Height: s.Height + shift, Alt: s.Alt}
	t.label(Label{X: margin, Y: 14, Text: title, Bold: true})
	t.label(Label{X: margin, Y: 29, Text: label, Size: smallFont, Color: faint})
	for _, b := range s.Boxes {
		b.Y += shift
		t.Boxes = append(t.Boxes, b)
	}
	for _, l := range s.Labels {
		l.Y += shift
		t.Labels = append(t.Labels, l)
	}
	return t
}
