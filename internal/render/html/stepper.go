package html

import (
	"github.com/slicelab/slicelab/internal/doc"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

var stepperScripts = []string{"stepper-picture.js", "stepper-lanes.js", "stepper.js"}

// frames is the list of Frame of stepper.js.
func frames(s *doc.Stepper) (all []map[string]any) {
	var stdout, stderr int64
	since := func(text string, from *int64, to int64) string {
		start := *from
		*from = max(start, min(to, int64(len(text))))
		return doc.Visible(text[start:*from])
	}
	for _, f := range s.Frames {
		all = append(all, map[string]any{
			"line":    f.Line,
			"mend":    f.Fix,
			"lane":    f.Lane,
			"named":   named(f.Named),
			"caption": f.Caption,
			"notes":   f.Notes,
			"alerts":  f.Alerts,
			"svg":     string(SVG(f.Scene)),
			"alt":     f.Scene.Alt,
			"width":   f.Scene.Width,
			"height":  f.Scene.Height,
			"full":    f.Scene.InFull(),
			"focus":   xslices.Map(f.Concerned(), corners),
			"printed": since(s.Stdout, &stdout, f.Stdout) + since(s.Stderr, &stderr, f.Stderr),
		})
	}
	return all
}

// corners returns the left, top, right and bottom of a box.
func corners(b doc.Box) [4]int { return [4]int{b.X, b.Y, b.X + b.W, b.Y + b.H} }

// named is the text of a label and the top of its row, or nil.
func named(l doc.Label) map[string]any {
	if l.Text == "" {
		return nil
	}
	return map[string]any{"text": l.Text, "top": l.Y - 14, "left": l.X}
}
