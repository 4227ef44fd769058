package publish

import (
	"cmp"
	"errors"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"
)

// mendImages writes a cell's images so that nbconvert knows each for one, and looks up no attachment.
func (nb *Notebook) mendImages(cell object) error {
	if cell["cell_type"] != "markdown" {
		return nil
	}
	cell["source"] = replaceImages(text(cell["source"]), func(address string) string {
		if strings.HasPrefix(address, "attachment:") {
			if image, err := nb.image(address, cell); err == nil {
				return image.DataURL()
			}
			return Address(Spellings(address)[0])
		}
		if strings.Contains(address, " ") && !strings.HasPrefix(address, "data:") {
			return strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29").Replace(address)
		}
		return ""
	})
	return nil
}

// placeImage leaves a visible note in the place of an image that cannot be shown.
func (nb *Notebook) placeImage(img *html.Node, store func(Image) string) {
	address := strings.TrimSpace(dom.GetAttributeOr(img, "src", ""))
	if address == "" || strings.HasPrefix(address, "data:") {
		return
	}
	image, err := nb.image(address, nil)
	if err == nil {
		setAttribute(img, "src", store(image))
		dropAlternatives(img)
		return
	}
	name := nb.lostImage(address, err)
	note := element("span", "Missing image: "+name, "class", "absent")
	if errors.Is(err, errOnTheWeb) {
		note = element("a", "Image on the web: "+name, "class", "absent", "href", address)
	}
	dom.ReplaceNode(img, note)
}

// dropAlternatives keeps a browser from preferring a file that is not published.
func dropAlternatives(img *html.Node) {
	if _, has := dom.GetAttribute(img, "srcset"); has {
		setAttribute(img, "srcset", "")
	}
	if dom.NodeName(img.Parent) == "picture" {
		for _, source := range find(img.Parent, named("source")) {
			dom.RemoveNode(source)
		}
	}
}

// linkToMedia replaces a frame or a player, which the page's policy would leave blank.
func (nb *Notebook) linkToMedia(player *html.Node) {
	var address string
	for _, n := range append([]*html.Node{player}, find(player, named("source"))...) {
		address = cmp.Or(address, dom.GetAttributeOr(n, "src", ""), dom.GetAttributeOr(n, "data", ""))
	}
	if address != "" && !strings.HasPrefix(address, "data:") {
		nb.Warn("the %s %q becomes a link, since the page loads nothing else", player.Data, address)
		dom.ReplaceNode(player, element("a", address, "class", "absent", "href", address))
	}
}
