package site

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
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
	plan := testenv.Must(
		Find(folderOf(t, "10 b.ipynb", "2-a.IPYNB", "Index.ipynb", "playground.ipynb", "_z.ipynb", "z.ipynb",
			"._z.ipynb", "notes.txt", ".ipynb_checkpoints/z.ipynb", "solutions/z.ipynb")),
	)
	var pages []string
	for _, source := range plan.Sources {
		pages = append(pages, source.Page)
	}
	if diff := cmp.Diff([]string{"2-a.html", "10 b.html", "z.html", "Index-2.html", "playground-2.html", "z-2.html"},
		pages); diff != "" {
		t.Error(diff)
	}
	if plan.folderTitle() != "My course" {
		t.Errorf("the title is %q", plan.folderTitle())
	}
}

func TestAFolderWithoutNotebooksIsRefused(t *testing.T) {
	dir := folderOf(t, "sub/a.ipynb")
	for path, cause := range map[string]string{"": "has no .ipynb file", "sub/a.ipynb": "use slicelab run", "gone": "no such file"} {
		_, err := Find(filepath.Join(dir, path))
		testenv.WantError(t, err, cause)
	}
}

// build makes a site in which every notebook converts to the same HTML.
func build(t *testing.T, dir, html string) (files publish.Files, log string) {
	return finish(t, testenv.Must(Find(dir)), html)
}

// finish adds the notebooks, each in the part that is given for it.
func finish(t *testing.T, s *Site, html string, parts ...string) (publish.Files, string) {
	s.Title, s.Scripts = "<Go>", page.Scripts{ECharts: []byte("charts"), Model: []byte("model")}
	var log strings.Builder
	convert := func(context.Context, string, []byte) ([]byte, error) { return []byte(html), nil }
	parts = append(parts, make([]string, len(s.Sources))...)
	for i, source := range s.Sources {
		executed := fmt.Appendf(nil, `{"nbformat": 4, "cells": [], "metadata": {"slicelab": {"part": %q}}}`, parts[i])
		nb := testenv.Must(publish.Open(executed, source.Path, publish.Options{Convert: convert, Log: &log}))
		if err := s.Add(t.Context(), nb); err != nil {
			t.Fatal(err)
		}
	}
	return testenv.Must(s.Finish("<p>play</p>")), log.String()
}

func TestLinks(t *testing.T) {
	dir := folderOf(t, "a: #1?.ipynb", "data/my table.csv", ".env", ".git/config", "solutions/a.ipynb",
		"../outside.txt")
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
		files, told := build(t, dir, `<a href="`+link+`">link</a>`)
		if !strings.Contains(string(files["a: #1?.html"]), `<a href="`+want.address+`">link`) {
			t.Errorf("%s does not lead to %s", link, want.address)
		}
		if !strings.Contains(told, want.warning) || strings.Contains(told, "warning") != (want.warning != "") {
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
	lacks := map[string]string{
		"shop/.env":              "is hidden",
		"shop/.git":              "is hidden",
		"shop/solution.ipynb":    "is a notebook",
		"shop/link.txt":          "is a symbolic link",
		"shop/main.go~":          "is an editor's backup",
		"shop/#main.go#":         "is an editor's backup",
		"shop/cart/cart.go.ORIG": "is an editor's backup",
		"shop/key.pem":           "fewer users may read",
		"shop/private":           "fewer users may read",
		"shop/debug.log":         "git ignores",
		"shop/build":             "git ignores",
		"shop/lib/own.txt":       "git ignores",
		"shop/answers.txt":       "a removed cell wrote",
		"shop/edited.txt":        "a removed cell wrote",
	}
	dir := folderOf(t, "a.ipynb", "../outside.txt", "shop/go.mod", "shop/cart/cart.go", "shop/run.sh",
		"shop/tracked.log", "shop/.env", "shop/.git/config", "shop/solution.ipynb", "shop/main.go~", "shop/#main.go#",
		"shop/cart/cart.go.ORIG", "shop/key.pem", "shop/private/a.txt", "shop/debug.log", "shop/build/a.txt",
		"shop/lib/own.txt", "shop/edited.txt")
	shell := exec.Command(
		"sh",
		"-ec",
		`chmod -R a+rX .; chmod 600 shop/key.pem; chmod 700 shop/private; chmod 755 shop/run.sh
		ln -s ../../outside.txt shop/link.txt
		git init -q; printf '*.log\nbuild/\n' >.gitignore; git add -f shop/tracked.log
		git init -q shop/lib; echo own.txt >shop/lib/.gitignore`,
	)
	shell.Dir = dir
	if out, err := shell.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	s := testenv.Must(Find(dir))
	for _, cell := range []struct {
		removed bool
		writes  string
	}{{false, "before.txt"}, {true, "answers.txt"}, {false, "after.txt"}, {true, "edited.txt"}} {
		s.BeforeCell(cell.removed)
		testenv.WriteFile(t, filepath.Join(dir, "shop", cell.writes), "new")
	}
	files, log := finish(t, s, `<a href="shop">the shop</a> <a href="shop/">again</a>`)
	packed, held := files["files/shop.zip"], map[string]string{}
	for _, f := range testenv.Must(zip.NewReader(bytes.NewReader(packed), int64(len(packed)))).File {
		held[f.Name] = fmt.Sprintf("%o %s", f.Mode(), testenv.Must(io.ReadAll(testenv.Must(f.Open()))))
		if strings.Count(log, "holds "+f.Name+"\n") != 1 {
			t.Errorf("%s is not named once in:\n%s", f.Name, log)
		}
	}
	want := map[string]string{
		"shop/go.mod":       "644 text of shop/go.mod",
		"shop/cart/cart.go": "644 text of shop/cart/cart.go",
		"shop/run.sh":       "755 text of shop/run.sh",
		"shop/tracked.log":  "644 text of shop/tracked.log",
		"shop/before.txt":   "644 new",
		"shop/after.txt":    "644 new",
	}
	if diff := cmp.Diff(want, held); diff != "" {
		t.Error(diff)
	}
	for name, reason := range lacks {
		if !strings.Contains(log, "lacks "+name+", which "+reason) {
			t.Errorf("%s is not explained in:\n%s", name, log)
		}
	}
}

func TestTheIndexAndTheSideBarShowParts(t *testing.T) {
	s := testenv.Must(Find(folderOf(t, "1.ipynb", "2.ipynb", "3.ipynb", "4.ipynb", "5.ipynb")))
	files, _ := finish(t, s, "", "", "Using <b>", " Using <b> ", "Inside")
	for file, lists := range map[string]string{indexPage: ".cards", "3.html": ".contents > ol"} {
		var got []string
		for _, list := range testenv.Must(goquery.NewDocumentFromReader(bytes.NewReader(files[file]))).Find(lists).EachIter() {
			got = append(got, fmt.Sprint(list.PrevFiltered(".part").Text(), ":", list.Children().Length()))
		}
		if diff := cmp.Diff([]string{":1", "Using <b>:2", "Inside:1", ":1"}, got); diff != "" {
			t.Errorf("%s: %s", file, diff)
		}
	}
}

func TestSharedFilesAreStoredOnce(t *testing.T) {
	files, _ := build(
		t,
		folderOf(t, "a.ipynb", "b.ipynb"),
		`<div class="slicelab-controls"></div><div class="slicelab"></div><script>activate()</script>`,
	)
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
