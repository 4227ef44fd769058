package plot

import (
	"bytes"
	"cmp"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode"

	"codeberg.org/go-fonts/liberation/liberationmonoregular"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	typeface "github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/fontscan"
)

// machineFonts lists the installed fonts, the plainest first. Only text that
// the built-in fonts cannot draw asks for it.
var machineFonts = sync.OnceValue(func() []fontscan.Footprint {
	cache, _ := os.UserCacheDir()
	// An error means that there is no font to use, which FontAdvice reports.
	all, _ := fontscan.SystemFonts(log.New(io.Discard, "", 0),
		filepath.Join(cmp.Or(cache, os.TempDir()), "slicelab-fonts"))
	oddness := func(f fontscan.Footprint) (n int) {
		for _, plain := range []bool{
			f.Aspect.Style == typeface.StyleNormal,
			f.Aspect.Weight == typeface.WeightNormal,
			strings.Contains(f.Family, "sans"),
		} {
			if n *= 2; !plain {
				n++
			}
		}
		return n
	}
	slices.SortStableFunc(all, func(a, b fontscan.Footprint) int { return oddness(a) - oddness(b) })
	// This font of macOS has every rune, as a box.
	return slices.DeleteFunc(all, func(f fontscan.Footprint) bool { return strings.Contains(f.Family, "lastresort") })
})

// faces holds those that have been read.
// A face has caches of its own, so the lock is held for as long as one is used.
var faces = struct {
	sync.Mutex
	read map[fontscan.Location]*typeface.Face
}{read: map[fontscan.Location]*typeface.Face{}}

var (
	builtInSans, builtInMono = fontscan.Location{File: "Sans"}, fontscan.Location{File: "Mono"}
	builtIn                  = map[fontscan.Location][]byte{
		builtInSans: liberationsansregular.TTF,
		builtInMono: liberationmonoregular.TTF,
	}
)

// faceAt returns nil for a font that cannot be read.
func faceAt(place fontscan.Location) *typeface.Face {
	if face, known := faces.read[place]; known {
		return face
	}
	data := builtIn[place]
	if data == nil {
		data, _ = os.ReadFile(place.File) // nothing is no font
	}
	faces.read[place] = nil
	if all, err := typeface.ParseTTC(bytes.NewReader(data)); err == nil && int(place.Index) < len(all) {
		faces.read[place] = all[place.Index]
	}
	return faces.read[place]
}

// fontChooser picks a face for each rune of a text, in turn.
type fontChooser struct{ own, last *typeface.Face }

// ResolveFace keeps a mark with its letter, and a word in one font.
func (c *fontChooser) ResolveFace(r rune) *typeface.Face {
	switch {
	case unicode.IsMark(r) && draws(c.last, r):
	case draws(c.own, r):
		c.last = c.own
	case !draws(c.last, r):
		c.last = cmp.Or(machineFace(r), c.own)
	}
	return c.last
}

func machineFace(r rune) *typeface.Face {
	for _, f := range machineFonts() {
		if f.Runes.Contains(r) && draws(faceAt(f.Location), r) {
			return faceAt(f.Location)
		}
	}
	return nil
}

// draws is false too for a glyph that has only layers of colour.
func draws(face *typeface.Face, r rune) bool {
	if face == nil {
		return false
	}
	id, has := face.NominalGlyph(r)
	outline, _ := face.GlyphDataOutline(id)
	bitmap, _ := face.GlyphDataBitmap(id)
	return has && (len(outline.Segments) > 0 || bitmap.Format == typeface.PNG || unicode.IsSpace(r))
}
