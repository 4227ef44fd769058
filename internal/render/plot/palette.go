package plot

import (
	"bytes"
	"cmp"
	"image"
	"image/color"
	"image/png"
	"maps"
	"slices"
)

const paletteSize = 48

// smallPNG encodes an image with only its commonest colours, which is all that a
// chart needs and a third of the bytes.
func smallPNG(full *image.RGBA) ([]byte, error) {
	packed := func(i int) uint32 { return uint32(full.Pix[i])<<16 | uint32(full.Pix[i+1])<<8 | uint32(full.Pix[i+2]) }
	unpacked := func(c uint32) color.RGBA { return color.RGBA{uint8(c >> 16), uint8(c >> 8), uint8(c), 255} }
	const white = 0xffffff
	counts := map[uint32]int{}
	for i := 0; i < len(full.Pix); i += 4 {
		if c := packed(i); c != white {
			counts[c]++
		}
	}
	palette := color.Palette{color.White}
	index := map[uint32]uint8{}
	for _, c := range slices.SortedFunc(maps.Keys(counts), func(a, b uint32) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }) {
		if len(palette) < paletteSize && distance(palette.Convert(unpacked(c)), unpacked(c)) > 12 {
			palette = append(palette, unpacked(c))
		}
		index[c] = uint8(palette.Index(unpacked(c)))
	}
	small := image.NewPaletted(full.Rect, palette)
	for i := range small.Pix {
		if c := packed(4 * i); c != white {
			small.Pix[i] = index[c]
		}
	}
	var out bytes.Buffer
	err := png.Encode(&out, small)
	return out.Bytes(), err
}

// withoutTop cuts rows of pixels off a [smallPNG], which is far quicker than drawing it again.
func withoutTop(file []byte, rows int) ([]byte, error) {
	whole, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		return nil, err
	}
	rest := whole.Bounds()
	rest.Min.Y = rows
	var out bytes.Buffer
	err = png.Encode(&out, whole.(*image.Paletted).SubImage(rest))
	return out.Bytes(), err
}

// distance is the largest difference in one channel, out of 255.
func distance(a, b color.Color) uint32 {
	ar, ag, ab, _ := a.RGBA()
	br, bg, bb, _ := b.RGBA()
	return max(max(ar, br)-min(ar, br), max(ag, bg)-min(ag, bg), max(ab, bb)-min(ab, bb)) >> 8
}
