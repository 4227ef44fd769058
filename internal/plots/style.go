package plots

// Okabe and Ito's colours, which colour-blind readers can tell apart, in an
// order that reads on both white and black. Dashes differ too.
var (
	seriesColors = []string{"#2b8ccc", "#d55e00", "#009e73", "#cc79a7", "#c99000", "#56b4e9"}
	seriesDashes = []string{"solid", "dashed", "solid", "dotted"}
	heatColors   = []string{"#f7f4d5", "#9fd3c0", "#3b94c0", "#1b2f7a"} // light to dark
)

const guideColor = "#8a929b"

func seriesColor(i int) string { return seriesColors[i%len(seriesColors)] }

func seriesDash(i int) string { return seriesDashes[i%len(seriesDashes)] }
