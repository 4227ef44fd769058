package plot

import (
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"unicode"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/recorder"

	"github.com/slicelab/slicelab/internal/doc"
)

// speller writes text so that a format shows it as what it is.
type speller func(string) string

// spellerFor leaves runes to the reader's own fonts in an SVG. Other formats have only this machine's.
func spellerFor(format string) speller {
	if format == "svg" {
		return doc.OneLine
	}
	return escaped
}

// escaped writes each rune that would not be seen as its Go escape.
func escaped(text string) string {
	var b strings.Builder
	for _, r := range doc.OneLine(text) {
		if visible(r) && !lacksFont(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return b.String()
}

// visible takes in the joiners, which have no glyph, but change those beside them.
func visible(r rune) bool { return unicode.IsPrint(r) || unicode.Is(unicode.Join_Control, r) }

func lacksFont(r rune) bool {
	if isPlain(r) || !unicode.IsPrint(r) || unicode.Is(unicode.Variation_Selector, r) {
		return false
	}
	faces.Lock()
	defer faces.Unlock()
	return !draws(faceAt(builtInSans), r) && machineFace(r) == nil
}

// isPlain is true of a rune that gonum can write: the built-in fonts have it, and it needs no shaping.
func isPlain(r rune) bool {
	has := func(f font.Font) bool {
		glyph, _ := font.DefaultCache.Lookup(f, 1).Face.GlyphIndex(nil, r)
		return glyph != 0
	}
	return r <= unicode.MaxASCII ||
		unicode.IsPrint(r) && !unicode.In(r, unicode.M, unicode.Hebrew) && has(sans(1)) && has(mono)
}

func needsShaping(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return !isPlain(r) })
}

// FontAdvice is [Sized.FontAdvice] for a document's picture.
func FontAdvice(d doc.Doc) string {
	s, err := spelled(d, doc.OneLine)
	if err != nil { // whoever draws it will hear of that
		return ""
	}
	return s.FontAdvice()
}

// FontAdvice says what to install if a PNG or PDF of the plot has escapes for want of a font. Else it is empty.
func (s Sized) FontAdvice() string {
	var page recorder.Canvas
	s.Draw(draw.NewCanvas(&page, s.Width, s.Height))
	var lacking []rune
	for _, action := range page.Actions {
		if text, ok := action.(*recorder.FillString); ok {
			for _, r := range text.String {
				if len(lacking) < 8 && !strings.ContainsRune(string(lacking), r) && lacksFont(r) {
					lacking = append(lacking, r)
				}
			}
		}
	}
	if lacking == nil {
		return ""
	}
	fonts := "a Noto font for that script"
	if runtime.GOOS == "linux" {
		fonts += " (on Debian or Ubuntu: fonts-noto-cjk, fonts-noto-core or fonts-noto-color-emoji)"
	}
	return fmt.Sprintf(
		"no font on this machine has %q, so a PNG or PDF shows Go escapes there: install %s, or save an SVG",
		string(lacking),
		fonts,
	)
}
