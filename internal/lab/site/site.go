package site

import (
	"cmp"
	"context"
	_ "embed"
	"html/template"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/lab/publish"
	"github.com/slicelab/slicelab/internal/render/pinned"
	"github.com/slicelab/slicelab/internal/serve/export/page"
)

var (
	//go:embed site.css
	style string
	//go:embed site.tmpl
	templateText string
	functions    = template.FuncMap{"address": publish.Address}
	templates    = template.Must(template.New("").Funcs(functions).Parse(templateText))
)

// Site is a site that is being put together, in memory. All its pages are in one folder.
type Site struct {
	Sources []Source // in the order of reading
	Title   string
	Scripts page.Scripts
	Lessons []*lesson

	dir         string
	files       publish.Files
	fromRemoved map[string]bool   // the files in dir that removed cells wrote
	before      map[string]string // the versions of the files in dir, while a removed cell runs
}

// lesson is a notebook's page.
type lesson struct {
	Source
	Article        *publish.Article
	Part, Cover    string
	Previous, Next *lesson
	notebook       *publish.Notebook
}

// Add makes the page of the next source, which has just run.
func (s *Site) Add(ctx context.Context, nb *publish.Notebook) error {
	source := s.Sources[len(s.Lessons)]
	s.BeforeCell(false)
	article, err := nb.Article(ctx, "html", s.shareImage)
	if err != nil {
		return err
	}
	article.ShareScripts(func(script []byte) string { return s.share("output.js", script) })
	l := &lesson{Source: source, Article: article, Part: string(nb.Metadata.Slicelab.Part), notebook: nb}
	l.Cover = s.shareImage(article.Cover())
	if len(s.Lessons) > 0 {
		l.Previous = s.Lessons[len(s.Lessons)-1]
		l.Previous.Next = l
	}
	s.Lessons = append(s.Lessons, l)
	if nb.LacksCode {
		nb.Warn("its download leaves out the code that is removed, and may need that to run")
	}
	s.files[source.Download], err = nb.Download()
	return err
}

func (s *Site) shareImage(image publish.Image) string { return s.share(image.File(), image.Data) }

// share returns the address of a file that is stored once, or nothing if there is no data.
func (s *Site) share(name string, data []byte) string {
	if data == nil {
		return ""
	}
	return publish.Address(s.files.Share("assets", name, data))
}

// Finish returns all the site's files, given the playground's fragment.
func (s *Site) Finish(playground string) (_ publish.Files, err error) {
	s.Title = cmp.Or(strings.TrimSpace(s.Title), s.folderTitle())
	var languages []string
	for _, l := range s.Lessons {
		// Links wait until now, because a later notebook may write in a linked folder.
		l.Article.Relink(func(address string) string { return s.relink(l.notebook, address) })
		err = cmp.Or(err, s.addPage(l.Page, "lesson", l.Article.Page, l))
		languages = append(languages, l.Article.Lang)
	}
	index := page.Page{Title: s.Title}
	if len(slices.Compact(languages)) == 1 {
		index.Lang = languages[0]
	}
	return s.files, cmp.Or(err, s.addPage(indexPage, "index", index, nil),
		s.addPage(playgroundPage, "playground", page.Page{Title: "Playground", Lang: "en"}, template.HTML(playground)))
}

// addPage gives a template the site, and what is Current on this page.
func (s *Site) addPage(file, layout string, p page.Page, current any) (err error) {
	var body strings.Builder
	data := map[string]any{"Site": s, "File": file, "Current": current}
	if err := templates.ExecuteTemplate(&body, layout, data); err != nil {
		return err
	}
	p.Body = template.HTML(body.String())
	needed := p.Needs(s.Scripts)
	s.files[file], err = p.Linked(page.Links{
		Style:      s.share("site.css", []byte(page.Style+publish.Style+style)),
		ECharts:    s.share(pinned.ECharts.Name(), needed.ECharts),
		Model:      s.share(page.ModelFile, needed.Model),
		Typesetter: s.share("tex.js", needed.TeX),
	})
	return err
}

// StartsPart reports whether a lesson's part differs from that of the one before it.
func (l *lesson) StartsPart() bool { return l.Previous == nil || l.Previous.Part != l.Part }
