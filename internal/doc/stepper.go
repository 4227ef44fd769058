package doc

import "strings"

// Stepper is source code and the frames of its run.
type Stepper struct {
	Lines []string
	// Numbers has that of each line, or 0 where the line is the name of a file. If it is nil, they count from 1.
	Numbers        []int
	Frames         []Frame
	Stdout, Stderr string
}

// Frame is one step of a [Stepper].
type Frame struct {
	Line, Fix      int    // in Lines, from 1: the one that ran, and any that an alert says to fix
	Lane           string // who took the step
	Named          Label  // of the row that an alert names, if any
	Caption        string
	Notes          []string
	Alerts         []string
	Focus          Box    // the part of Scene that the step is about, if any
	Scene          *Scene // each array is where it is in all other frames
	Still          *Scene // without gaps; nil unless the frame shows without scripts
	Stdout, Stderr int64  // bytes printed so far
}

// Concerned returns the boxes that a step is about: its focus and the bold
// boxes within it, or all the bold boxes if it has no focus.
func (f Frame) Concerned() (boxes []Box) {
	focused := f.Focus.W > 0 || f.Focus.H > 0
	if focused {
		boxes = append(boxes, f.Focus)
	}
	for _, b := range f.Scene.Boxes {
		if b.Bold && !b.InLegend && (!focused || f.Focus.holds(b.X+b.W/2, b.Y+b.H/2)) {
			boxes = append(boxes, b)
		}
	}
	return boxes
}

func (b Box) holds(x, y int) bool { return x >= b.X && x <= b.X+b.W && y >= b.Y && y <= b.Y+b.H }

// Number returns the number of the line at an index of Lines.
func (s *Stepper) Number(i int) int {
	if s.Numbers == nil {
		return i + 1
	}
	return s.Numbers[i]
}

// Statement returns a line of the source, counted from 1, without its indentation.
func (s *Stepper) Statement(line int) string {
	if line < 1 || line > len(s.Lines) {
		return ""
	}
	return strings.TrimSpace(s.Lines[line-1])
}

// Highlight returns the first still frame that raises an alert, or else the last.
func (s *Stepper) Highlight() Frame {
	for _, f := range s.Frames {
		if f.Still != nil && f.Alerts != nil {
			return f
		}
	}
	return s.Frames[len(s.Frames)-1]
}
