package publish

import (
	"cmp"
	"errors"
	"strings"

	"github.com/slicelab/slicelab/internal/lab/notebook"
)

const attachmentScheme = "attachment:"

// spellOutImages puts a cell's attachments into its text, and escapes the addresses that nbconvert would misread.
func spellOutImages(cell notebook.Cell) notebook.Cell {
	if cell.Type != "markdown" {
		return cell
	}
	cell.Source = replaceImages(cell.Source, func(address string) string {
		if attached, ok := strings.CutPrefix(address, attachmentScheme); ok {
			for _, name := range Spellings(attached) {
				if image, err := bundledImage(cell.Attachments[name]); err == nil {
					return image.DataURL()
				}
			}
			return Address(Spellings(address)[0]) // nbconvert fails on an attachment that is missing
		}
		if strings.Contains(address, " ") {
			return strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29").Replace(address)
		}
		return ""
	})
	return cell
}

// placeImages leaves a visible note in the place of an image that cannot be shown.
func (nb *Notebook) placeImages(root nodes, store func(Image) string) {
	for _, img := range root.Find(`img[src]:not([src=""], [src^="data:"])`).EachIter() {
		address := strings.TrimSpace(img.AttrOr("src", ""))
		image, err := nb.image(address)
		switch {
		case err == nil:
			// A browser would prefer these alternatives, which are not published.
			img.SetAttr("src", store(image)).RemoveAttr("srcset").SiblingsFiltered("source").Remove()
		case errors.Is(err, errOnTheWeb):
			linkInstead(img, address, "Image on the web: "+nb.lostImage(address, err))
		default:
			replaceWith(img, `<span class="absent">`).SetText("Missing image: " + nb.lostImage(address, err))
		}
	}
}

// linkToMedia replaces each frame and player, which the page's policy would leave blank.
func (nb *Notebook) linkToMedia(root nodes) {
	for _, player := range root.Find("iframe, video, audio, embed, object").EachIter() {
		address := cmp.Or(player.AttrOr("src", ""), player.AttrOr("data", ""), player.Find("source").AttrOr("src", ""))
		if address != "" && !strings.HasPrefix(address, "data:") {
			nb.Warn("the %s %q becomes a link, since the page loads nothing else", player.Get(0).Data, address)
			linkInstead(player, address, address)
		}
	}
}

func linkInstead(n nodes, address, text string) {
	replaceWith(n, `<a class="absent">`).SetAttr("href", address).SetText(text)
}
