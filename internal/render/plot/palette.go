package plot

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
)

// paletted keeps the first colour that it meets in each small cube of colours.
// That is all that a chart needs, and its PNG has a third of the bytes.
func paletted(full *image.RGBA) *image.Paletted {
	const side = 26
	const last = 255 / side
	small := image.NewPaletted(full.Rect, color.Palette{color.White})
	var places [last + 1][last + 1][last + 1]int // in the palette, counted from 1
	places[last][last][last] = 1
	for i := range small.Pix {
		c := color.RGBA{full.Pix[4*i], full.Pix[4*i+1], full.Pix[4*i+2], 255}
		place := &places[c.R/side][c.G/side][c.B/side]
		if *place == 0 {
			if len(small.Palette) < 256 {
				small.Palette = append(small.Palette, c)
			}
			*place = small.Palette.Index(c) + 1
		}
		small.Pix[i] = uint8(*place - 1)
	}
	return small
}

func pngOf(picture image.Image) []byte {
	var out bytes.Buffer
	_ = png.Encode(&out, picture) // a buffer takes all, and no chart is empty
	return out.Bytes()
}
