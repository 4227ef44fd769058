package html

import (
	"github.com/slicelab/slicelab/internal/doc"
)

var stepperScripts = []string{"stepper-picture.js", "stepper.js"}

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
			"line": f.Line, "caption": f.Caption, "notes": f.Notes, "alerts": f.Alerts, "svg": string(SVG(f.Scene)), "alt": f.Scene.Alt,
			"width": f.Scene.Width, "height": f.Scene.Height, "full": f.Scene.InFull(), "focus": corners(f.Concerned()),
			"printed": since(s.Stdout, &stdout, f.Stdout) + since(s.Stderr, &stderr, f.Stderr),
		})
	}
	return all
}

// corners returns the left, top, right and bottom of each box.
func corners(boxes []doc.Box) [][4]int {
	all := make([][4]int, len(boxes))
	for i, b := range boxes {
		all[i] = [4]int{b.X, b.Y, b.X + b.W, b.Y + b.H}
	}
	return all
}
