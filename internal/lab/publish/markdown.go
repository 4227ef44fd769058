package publish

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
)

// WriteMarkdown hands write the Markdown for a file at path, and puts its pictures in a folder beside that.
func (nb *Notebook) WriteMarkdown(ctx context.Context, path string, write func([]byte) error) error {
	name, pictures := Stem(path)+"_files", Files{}
	p := post{nb, func(image Image) string { return Address(name + "/" + pictures.Share("", image.File(), image.Data)) }}
	markdown, err := nb.convert(ctx, nb.options.Markdown, p.prepare)
	if err != nil {
		return err
	}
	folder := Folder(filepath.Join(filepath.Dir(path), name))
	if err := folder.Add(pictures); err != nil {
		return err
	}
	if err := write(append(bytes.Trim(markdown, "\n"), '\n')); err != nil {
		return err
	}
	return folder.Prune(pictures, nb.options.Warn)
}

// post is a notebook on its way to Markdown.
type post struct {
	*Notebook
	store func(Image) string
}

// prepare gives a cell's pictures their addresses, and its outputs a form in Markdown.
func (p post) prepare(cell object) error {
	if cell["cell_type"] == "markdown" {
		cell["source"] = p.storeImages(text(cell["source"]), cell)
		delete(cell, "attachments")
	}
	for _, output := range objects(cell["outputs"]) {
		markdown, err := p.output(field(output, "data"))
		if err != nil {
			return err
		}
		if markdown != "" {
			output["data"] = object{"text/markdown": markdown}
		}
	}
	return nil
}

func (p post) output(data object) (string, error) {
	if fragment := text(data["text/html"]); fragment != "" {
		return p.fromHTML(fragment)
	}
	if image, err := bundledImage(data, "figure"); err == nil {
		return fmt.Sprintf("![figure](%s)", p.store(image)), nil
	}
	return p.storeImages(text(data["text/markdown"]), nil), nil
}

func (p post) storeImages(markdown string, cell object) string {
	return replaceImages(markdown, func(address string) string { return p.storeImage(address, cell) })
}

// storeImage returns the image's new address, or nothing where the old one stays.
func (p post) storeImage(address string, cell object) string {
	image, err := p.image(address, cell)
	if err == nil {
		return p.store(image)
	}
	if !errors.Is(err, errOnTheWeb) {
		p.lostImage(address, err)
	}
	return ""
}
