package publish

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/slicelab/slicelab/internal/lab/notebook"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

// WriteMarkdown hands write the Markdown for a file at path, and puts its pictures in a folder beside that.
func (nb *Notebook) WriteMarkdown(ctx context.Context, path string, write func([]byte) error) error {
	name, pictures := Stem(path)+"_files", Files{}
	store := func(image Image) string { return Address(name + "/" + pictures.Share("", image.File(), image.Data)) }
	markdown, err := nb.convert(ctx, "markdown", post{nb, store}.prepare)
	if err != nil {
		return err
	}
	writeText := func() error { return write([]byte(strings.Trim(markdown, "\n") + "\n")) }
	folder := Folder(filepath.Join(filepath.Dir(path), name))
	if _, used := folder.read(recordFile); !used && len(pictures) == 0 {
		return writeText()
	}
	return folder.Update(pictures, nb.Log, writeText)
}

// post is a notebook on its way to Markdown.
type post struct {
	*Notebook
	store func(Image) string
}

// prepare gives a cell's pictures their addresses, and its outputs a form in Markdown.
func (p post) prepare(cell notebook.Cell) notebook.Cell {
	switch cell.Type {
	case "markdown":
		cell.Source, cell.Attachments = replaceImages(spellOutImages(cell).Source, p.storeImage), nil
	case "code":
		cell.Outputs = xslices.Map(cell.Outputs, p.withMarkdown)
	}
	return cell
}

func (p post) withMarkdown(out notebook.Output) notebook.Output {
	switch image, err := bundledImage(out.Data); {
	case out.Data.HTML != "":
		out.Data.Markdown = notebook.Text(p.fromHTML(string(out.Data.HTML)))
	case err == nil:
		out.Data.Markdown = notebook.Text(fmt.Sprintf("![figure](%s)", p.store(image)))
	default:
		out.Data.Markdown = replaceImages(out.Data.Markdown, p.storeImage)
	}
	return out
}

// storeImage returns the image's new address, or nothing where the old one stays.
func (p post) storeImage(address string) string {
	image, err := p.image(address)
	if err == nil {
		return p.store(image)
	}
	if !errors.Is(err, errOnTheWeb) {
		p.lostImage(address, err)
	}
	return ""
}
