package doc

import "slices"

// InFull returns the whole text of each label that is cut short, once.
func (s *Scene) InFull() (all []string) {
	for _, l := range s.Labels {
		if full := OneLine(l.Full); full != "" && !slices.Contains(all, full) {
			all = append(all, full)
		}
	}
	return all
}

// Footnoted returns the scene over the whole text of its labels, for where nothing can be opened.
func (s *Scene) Footnoted(spell func(string) string) *Scene {
	notes := s.InFull()
	if notes == nil {
		return s
	}
	t := s.clone()
	columns := max((s.Width-4*Margin)/TextWidth("0", SmallFont), 64)
	t.AddLabel(NoteText, Margin, t.Height+12, "Cut short above, in full:")
	for _, note := range notes {
		x := Margin
		for _, line := range Lines(spell(note), columns) {
			t.AddLabel(SmallText, x, t.Height+4, line)
			x = 3 * Margin
		}
	}
	return t
}

func (s *Scene) clone() *Scene {
	t := *s
	t.Boxes, t.Labels = slices.Clone(s.Boxes), slices.Clone(s.Labels)
	return &t
}

// Respelled returns the scene with other text in its labels. Where a text has
// grown, the whole height of the scene is stretched under it, so that what was
// aligned stays aligned and nothing comes to overlap.
func (s *Scene) Respelled(spell func(string) string) *Scene {
	t := s.clone()
	spans := make([][2]int, len(s.Labels))
	for i, l := range s.Labels {
		spans[i] = [2]int{l.Left(), l.Left() + max(TextWidth(l.Text, l.Size), 1)}
	}
	for i, l := range s.Labels {
		t.Labels[i].Text = spell(l.Text)
		left, right := spans[i][0], spans[i][1]
		if extra := TextWidth(t.Labels[i].Text, l.Size) - (right - left); extra > 0 {
			t.stretch(spans, func(x int) int { return x + extra*min(max(x-left, 0), right-left)/(right-left) })
		}
	}
	for i, l := range t.Labels {
		if t.Labels[i].X = spans[i][0]; l.Centred {
			t.Labels[i].X = (spans[i][0] + spans[i][1]) / 2
		}
	}
	return t
}

func (s *Scene) stretch(spans [][2]int, moved func(x int) int) {
	for i, b := range s.Boxes {
		s.Boxes[i].X, s.Boxes[i].W = moved(b.X), moved(b.X+b.W)-moved(b.X)
	}
	for i, span := range spans {
		spans[i] = [2]int{moved(span[0]), moved(span[1])}
	}
	s.Width = moved(s.Width)
}
