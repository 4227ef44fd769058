package publish

import (
	"cmp"
	"context"
	_ "embed"
	"html/template"
	"strings"

	"github.com/slicelab/slicelab/internal/serve/export/page"
)

// Style is the look of a notebook's cells.
//
//go:embed cells.css
var Style string

// Article is a notebook as the main part of a page.
type Article struct {
	page.Page      // without its Body
	Headed    bool // the title is a heading of its own
	Sections  []Section
	root      nodes
}

// Section is a heading below the title.
type Section struct{ Title, ID string }

// Page returns the notebook as one HTML file.
func (nb *Notebook) Page(ctx context.Context, scripts page.Scripts) ([]byte, error) {
	a, err := nb.Article(ctx, "html", Image.DataURL)
	if err != nil {
		return nil, err
	}
	a.Body = `<main class="alone">` + a.HTML() + "</main>"
	return a.Alone(scripts, Style)
}

// Article converts the notebook to html or slides. store gives the address of each image file that it shows.
func (nb *Notebook) Article(ctx context.Context, format string, store func(Image) string) (*Article, error) {
	cells, err := nb.convert(ctx, format, spellOutImages)
	if err != nil {
		return nil, err
	}
	root, err := parse(cells)
	if err != nil {
		return nil, err
	}
	root.Find(".anchor-link").Remove()
	root.Find(".slicelab").SetAttr("lang", "en")
	nb.placeImages(root, store)
	nb.linkToMedia(root)

	prose := root.Find(":not(aside) > " + markdownCell) // an aside holds a speaker's notes
	titles := prose.Find(headings).Filter(notBlank)
	a := &Article{root: root, Headed: titles.Length() > 0, Page: page.Page{
		Title:       cmp.Or(words(titles.First()), string(nb.Metadata.Title), Stem(nb.Path)),
		Description: words(prose.ChildrenFiltered("p" + notBlank).First()),
		Lang:        nb.lang(),
		TeX:         markTeX(root),
	}}
	for _, heading := range titles.NotSelection(titles.First()).Filter("h1[id], h2[id]").EachIter() {
		a.Sections = append(a.Sections, Section{words(heading), heading.AttrOr("id", "")})
	}
	return a, nil
}

// HTML returns the article as it now is.
func (a *Article) HTML() template.HTML {
	text, _ := a.root.Html() // it is written to memory
	return template.HTML(text)
}

// Relink gives each relative link the address that replace returns.
func (a *Article) Relink(replace func(address string) string) {
	for _, link := range a.root.Find("a").EachIter() {
		if address := strings.TrimSpace(link.AttrOr("href", "")); !notRelative.MatchString(address) {
			link.SetAttr("href", replace(address))
		}
	}
}

// ShareScripts moves the scripts that outputs repeat to the addresses that store returns.
func (a *Article) ShareScripts(store func(script []byte) string) {
	for _, script := range a.root.Find(".slicelab + script:not([src], [type])").EachIter() {
		script.SetAttr("src", store([]byte(script.Text()))).Empty()
	}
}

// Cover returns the first chart, or else the first picture that a cell drew, or else an image without data.
// It passes over pictures in folds, which may be answers.
func (a *Article) Cover() Image {
	pictures := a.root.Find(".slicelab-chart img").AddSelection(a.root.Find(".jp-OutputArea img"))
	image, _ := decodeImage(pictures.Not("details img").Filter(`[src^="data:"]`).AttrOr("src", ""))
	return image
}
