package site

import (
	"archive/zip"
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/slicelab/slicelab/internal/lab/publish"
	"github.com/slicelab/slicelab/internal/serve/export/page"
	"github.com/slicelab/slicelab/internal/testenv"
)

func folderOf(t *testing.T, names ...string) string {
	dir := filepath.Join(t.TempDir(), "my-course")
	for _, name := range names {
		testenv.WriteFile(t, filepath.Join(dir, name), "text of "+name)
	}
	return dir
}

func TestPagesAreInOrderAndNeverCollide(t *testing.T) {
	plan := testenv.Must(Find(folderOf(t, "10 b.ipynb", "2-a.IPYNB", "Index.ipynb", "playground.ipynb", "_z.ipynb", "z.ipynb",
		"._z.ipynb", "notes.txt", ".ipynb_checkpoints/z.ipynb", "solutions/z.ipynb")))
	var pages []string
	for _, source := range plan.Sources {
		pages = append(pages, source.page())
	}
	if diff := cmp.Diff([]string{"2-a.html", "10 b.html", "z.html", "Index-2.html", "playground-2.html", "z-2.html"}, pages); diff != "" {
		t.Error(diff)
	}
	if plan.Title() != "My course" {
		t.Errorf("the title is %q", plan.Title())
	}
}

func TestAFolderWithoutNotebooksIsRefused(t *testing.T) {
	dir := folderOf(t, "sub/a.ipynb")
	for path, cause := range map[string]string{"": "has no .ipynb file", "sub/a.ipynb": "use slicelab run", "gone": "no such file"} {
		_, err := Find(filepath.Join(dir, path))
		testenv.WantError(t, err, cause)
	}
}

// fixed stands in for nbconvert.
type fixed string

func (f fixed) HTML(context.Context, []byte) ([]byte, error)     { return []byte(f), nil }
func (f fixed) Slides(context.Context, []byte) ([]byte, error)   { return []byte(f), nil }
func (f fixed) Markdown(context.Context, []byte) ([]byte, error) { return []byte(f), nil }

// build makes a site in which every notebook converts to the same HTML.
func build(t *testing.T, dir, html string) (files publish.Files, warnings []string) {
	s := New(testenv.Must(Find(dir)), "<Go>", page.Scripts{ECharts: []byte("charts"), Model: []byte("model")})
	options := publish.Options{Converter: fixed(html), Warn: func(line string) { warnings = append(warnings, line) }}
	for _, source := range s.Sources {
		if err := s.Add(t.Context(), source, testenv.Must(publish.Open([]byte("{}"), source.Path, options))); err != nil {
			t.Fatal(err)
		}
	}
	if err := s.render("<p>play</p>"); err != nil {
		t.Fatal(err)
	}
	return s.files, warnings
}

func TestLinks(t *testing.T) {
	dir := folderOf(t, "a: #1?.ipynb", "data/my table.csv", ".env", ".git/config", "solutions/a.ipynb", "../outside.txt")
	for link, target := range map[string]string{"link.txt": "../outside.txt", "env.txt": ".env", "git": ".git", "key.json": "solutions/a.ipynb", "all": "."} {
		if err := os.Symlink(target, filepath.Join(dir, link)); err != nil {
			t.Fatal(err)
		}
	}
	const lesson = "a%3A%20%231%3F"
	for link, want := range map[string]struct{ address, warning string }{
		"./" + lesson + ".ipynb#Part":       {lesson + ".html#Part", ""},
		"../my-course/" + lesson + ".ipynb": {lesson + ".html", ""},
		"playground.html#make?len=3":        {"playground.html#make?len=3", ""},
		"data/my table.csv":                 {"files/data/my%20table.csv", ""},
		"https://example.com/a.ipynb":       {"https://example.com/a.ipynb", ""},
		"#Part":                             {"#Part", ""},
		"data/":                             {"files/data.zip", ""},
		"solutions":                         {"solutions", "nothing that may be published"},
		".":                                 {".", "not a file"},
		"all":                               {"all", "not a file"},
		"git":                               {"git", "hidden"},
		"gone.ipynb":                        {"gone.ipynb", "was not found"},
		"solutions/a.ipynb":                 {"solutions/a.ipynb", "not part of the site"},
		".env":                              {".env", "hidden"},
		"../outside.txt":                    {"../outside.txt", "outside"},
		"link.txt":                          {"link.txt", "outside"},
		"env.txt":                           {"env.txt", "hidden"},
		"git/config":                        {"git/config", "hidden"},
		"key.json":                          {"key.json", "not part of the site"},
	} {
		files, warnings := build(t, dir, `<a href="`+link+`">link</a>`)
		if !strings.Contains(string(files["a: #1?.html"]), `<a href="`+want.address+`">link`) {
			t.Errorf("%s does not lead to %s", link, want.address)
		}
		if told := strings.Join(warnings, "\n"); !strings.Contains(told, want.warning) || (told == "") != (want.warning == "") {
			t.Errorf("%s: warned %q, want %q", link, told, want.warning)
		}
		for name, data := range files {
			if strings.HasPrefix(string(data), "text of") && name != "files/data/my table.csv" {
				t.Errorf("%s publishes %s", link, name)
			}
		}
	}
}

func TestALinkedFolderHoldsOnlyWhatMayBePublished(t *testing.T) {
	dir := folderOf(t, "a.ipynb", "shop/go.mod", "shop/cart/cart.go", "shop/.env", "shop/.git/config", "shop/solution.ipynb", "../outside.txt")
	if err := os.Symlink("../../outside.txt", filepath.Join(dir, "shop", "link.txt")); err != nil {
		t.Fatal(err)
	}
	files, _ := build(t, dir, `<a href="shop">the shop</a>`)
	packed, held := files["files/shop.zip"], map[string]string{}
	for _, f := range testenv.Must(zip.NewReader(bytes.NewReader(packed), int64(len(packed)))).File {
		held[f.Name] = string(testenv.Must(io.ReadAll(testenv.Must(f.Open()))))
	}
	if diff := cmp.Diff(map[string]string{"shop/go.mod": "text of shop/go.mod", "shop/cart/cart.go": "text of shop/cart/cart.go"}, held); diff != "" {
		t.Error(diff)
	}
}

func TestSharedFilesAreStoredOnce(t *testing.T) {
	files, _ := build(t, folderOf(t, "a.ipynb", "b.ipynb"), `<div class="slicelab-controls"></div><div class="slicelab"></div><script>activate()</script>`)
	var all string
	for _, data := range files {
		all += "\n" + string(data) + "\n"
	}
	for _, shared := range []string{"\ncharts\n", "\nmodel\n", "activate()", page.Style} {
		if copies := strings.Count(all, shared); copies != 1 {
			t.Errorf("%d copies of %.20q", copies, shared)
		}
	}
	if index := string(files[indexPage]); strings.Contains(index, "<script") || strings.Contains(index, "<Go>") {
		t.Errorf("the index has a script, or its title is markup:\n%s", index)
	}
}
