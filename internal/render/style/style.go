// Package style is the look that still and interactive charts share.
package style

// Okabe and Ito's colours, which colour-blind readers can tell apart, in an
// order that reads on both white and black. Dashes differ too.
var (
	seriesColors = []string{"#2b8ccc", "#d55e00", "#009e73", "#cc79a7", "#c99000", "#56b4e9"}
	seriesDashes = []string{"solid", "dashed", "solid", "dotted"}
)

// GuideColor is for a line of reference.
const GuideColor = "#8a929b"

// HeatColors run from light to dark.
var HeatColors = []string{"#f7f4d5", "#9fd3c0", "#3b94c0", "#1b2f7a"}

// MostDots is the most points of a joined series that each get a dot.
const MostDots = 40

// Color is the colour of series i.
func Color(i int) string { return seriesColors[i%len(seriesColors)] }

// Dash is how series i is dashed, by its name in CSS.
func Dash(i int) string { return seriesDashes[i%len(seriesDashes)] }
