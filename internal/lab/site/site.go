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
	templates    = template.Must(template.New("").Parse(templateText))
)

// Site is a site that is being put together, in memory.
type Site struct {
	Plan
	title   string
	scripts page.Scripts
	lessons []*lesson
	files   publish.Files
}

// lesson is a notebook's page. Its addresses are relative, and all pages are in one folder.
type lesson struct {
	*publish.Article
	file                     string
	Address, Download, Cover string
	Previous, Next           *lesson
}

// New starts a site. An empty title is that of the plan.
func New(plan Plan, title string, scripts page.Scripts) *Site {
	return &Site{Plan: plan, title: cmp.Or(strings.TrimSpace(title), plan.Title()), scripts: scripts, files: publish.Files{}}
}

// Add makes the next page, of a source that has run.
func (s *Site) Add(ctx context.Context, source Source, nb *publish.Notebook) error {
	article, err := nb.Article(ctx, s.shareImage)
	if err != nil {
		return err
	}
	article.Relink(func(address string) string { return s.relink(nb, address) })
	article.ShareScripts(func(script []byte) string { return s.share("output.js", script) })
	l := &lesson{Article: article, file: source.page(), Address: publish.Address(source.page()), Download: publish.Address(source.download())}
	if cover, ok := article.Cover(); ok {
		l.Cover = s.shareImage(cover)
	}
	if len(s.lessons) > 0 {
		l.Previous = s.lessons[len(s.lessons)-1]
		l.Previous.Next = l
	}
	s.lessons = append(s.lessons, l)
	if nb.LacksCode {
		nb.Warn("its download leaves out the code that tags remove, and may need that to run")
	}
	s.files[source.download()], err = nb.Download()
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

// view is what the templates see.
type view struct {
	Title      string
	Lessons    []*lesson
	Current    *lesson
	Playground template.HTML
}

// Write puts the site in a folder, around the playground's fragment, and removes the last site's leftovers.
func (s *Site) Write(out publish.Folder, playground string, warn func(line string)) error {
	if err := s.render(playground); err != nil {
		return err
	}
	if err := out.Add(s.files); err != nil {
		return err
	}
	return out.Prune(s.files, warn)
}

func (s *Site) render(playground string) error {
	for _, l := range s.lessons {
		if err := s.addPage(l.file, "lesson", page.Page{Title: l.Title, Description: l.Summary, Lang: l.Lang, TeX: l.TeX}, view{Current: l}); err != nil {
			return err
		}
	}
	if err := s.addPage(indexPage, "index", page.Page{Title: s.title, Lang: s.lang()}, view{}); err != nil {
		return err
	}
	return s.addPage(playgroundPage, "playground", page.Page{Title: "Playground", Lang: "en"}, view{Playground: template.HTML(playground)})
}

// lang is the language of all the lessons, if they have one.
func (s *Site) lang() string {
	if len(s.lessons) == 0 || slices.ContainsFunc(s.lessons, func(l *lesson) bool { return l.Lang != s.lessons[0].Lang }) {
		return ""
	}
	return s.lessons[0].Lang
}

func (s *Site) addPage(file, layout string, p page.Page, v view) (err error) {
	v.Title, v.Lessons = s.title, s.lessons
	var body strings.Builder
	if err := templates.ExecuteTemplate(&body, layout, v); err != nil {
		return err
	}
	p.Body = template.HTML(body.String())
	needed := p.Needs(s.scripts)
	if file == playgroundPage {
		needed.ECharts, needed.Model = s.scripts.ECharts, s.scripts.Model
	}
	s.files[file], err = p.Linked(page.Links{
		Style:      s.share("site.css", []byte(page.Style+publish.Style+style)),
		ECharts:    s.share(pinned.ECharts.Name(), needed.ECharts),
		Model:      s.share(page.ModelFile, needed.Model),
		Typesetter: s.share("tex.js", needed.TeX),
	})
	return err
}
