package doc

import (
	"strings"
	"testing"
)

func TestRespelledTextFitsItsBox(t *testing.T) {
	s := new(Scene)
	values := []string{"a", "aa", "b", "abab"}
	for row := range 2 {
		x := Margin + 7*row
		for _, value := range values {
			w := TextWidth(value, FontSize) + 10
			s.AddCell(Box{X: x, Y: 30 * row, W: w, H: 28}, value)
			x += w
		}
	}
	wide := s.Respelled(strings.NewReplacer("a", `\u7532`).Replace)
	for i, l := range wide.Labels {
		b := wide.Boxes[i]
		if l.Left() < b.X || l.Left()+TextWidth(l.Text, l.Size) > b.X+b.W || b.X+b.W > wide.Width {
			t.Errorf("%+v is not within %+v", l, b)
		}
		if i%len(values) > 0 && wide.Boxes[i-1].X+wide.Boxes[i-1].W != b.X {
			t.Errorf("box %d has left its neighbour", i)
		}
	}
	if s.Labels[0].Text != "a" || wide.Labels[0].Text != `\u7532` {
		t.Errorf("%q was respelled as %q", s.Labels[0].Text, wide.Labels[0].Text)
	}
}

func TestLinesLoseNothing(t *testing.T) {
	text := strings.Repeat(`a/b 甲\u7532…é`+"\u0301 longerword", 9)
	for limit := 3; limit < 60; limit++ {
		lines := Lines(text, limit)
		if strings.Join(lines, "") != text {
			t.Fatalf("in %d columns: %q", limit, lines)
		}
		for _, line := range lines {
			if Columns(line) > limit {
				t.Errorf("%q is over %d columns", line, limit)
			}
		}
	}
}
