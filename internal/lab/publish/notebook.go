// Package publish turns a notebook that has run into what readers get: a page,
// Markdown or a download, and the files that go with them. nbconvert converts the cells.
package publish

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/text/language"

	"github.com/slicelab/slicelab/internal/lab/notebook"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

// Options are how to publish a notebook.
type Options struct {
	// Convert is nbconvert. The format is html, slides or markdown.
	Convert   func(ctx context.Context, format string, notebook []byte) ([]byte, error)
	Lang      string    // overrides the language that the notebook names
	Log       io.Writer // is told of whatever readers will not get
	Contained bool      // leaves out images from outside the notebook's folder
	Notes     bool      // keeps the speaker's notes, for a deck
}

// Notebook is the part of a notebook that readers may have.
type Notebook struct {
	notebook.Notebook
	Options
	Path      string
	LacksCode bool // code has been removed, which the rest may need to run
}

// gonbFolder is where gonb builds cells, such as /tmp/gonb_0123abcd. Errors and stack traces name it.
var gonbFolder = regexp.MustCompile(`(?:/[\pL\pN_.@+-]+)*/?gonb_[0-9a-f]{8}\b`)

// Open takes the result of running the notebook at path.
func Open(executed []byte, path string, options Options) (*Notebook, error) {
	whole, err := notebook.Parse(gonbFolder.ReplaceAll(executed, []byte("gonb")))
	if err != nil {
		return nil, err
	}
	nb := &Notebook{Notebook: *whole, Options: options, Path: path}
	nb.withholdQuotes()
	nb.keepWhatIsShown()
	return nb, nil
}

// Download returns the notebook as a file that holds no more than its page shows.
func (nb *Notebook) Download() ([]byte, error) {
	return json.MarshalIndent(nb.edited(explainRemovedInput), "", " ")
}

// explainRemovedInput keeps a download from having an empty cell, which loses its output when it is run.
func explainRemovedInput(cell notebook.Cell) notebook.Cell {
	if cell.Tagged(notebook.RemoveInput) {
		cell.Source = "// The author left out the code that made this output. Running the cell clears it."
		cell.Metadata.Tags = []string{notebook.RemoveInput, notebook.SkipExecution}
	}
	return cell
}

// cellEdit returns a changed copy of a cell.
type cellEdit func(notebook.Cell) notebook.Cell

func (nb *Notebook) edited(edit cellEdit) notebook.Notebook {
	edited := nb.Notebook
	edited.Cells = xslices.Map(nb.Cells, edit)
	return edited
}

// convert runs nbconvert on a copy of the notebook in which each cell has been edited.
func (nb *Notebook) convert(ctx context.Context, format string, edit cellEdit) (string, error) {
	edited := nb.edited(edit)
	// gonb names no lexer, which nbconvert takes for Python's.
	edited.Metadata.LanguageInfo.Name, edited.Metadata.LanguageInfo.Lexer = "go", "go"
	data, err := json.Marshal(edited)
	if err == nil {
		data, err = nb.Convert(ctx, format, data)
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", nb.Path, err)
	}
	return string(data), nil
}

// Warn reports something about this notebook.
func (nb *Notebook) Warn(format string, args ...any) {
	fmt.Fprintf(nb.Log, "warning: %s: %s\n", nb.Path, fmt.Sprintf(format, args...))
}

// Stem returns a file's name without its folder and extension.
func Stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// ParseLang returns a language's code as a page wants it.
func ParseLang(code string) (string, error) {
	tag, err := language.Parse(strings.TrimSpace(code))
	if err != nil {
		return "", fmt.Errorf("%q is not a language code such as en, de or zh-CN", code)
	}
	return tag.String(), nil
}

// lang is empty if the language is not known: a wrong one would mislead screen readers.
func (nb *Notebook) lang() string {
	code, err := ParseLang(cmp.Or(nb.Lang, string(cmp.Or(nb.Metadata.Lang, nb.Metadata.Language))))
	if err != nil && nb.Metadata.Lang != "" {
		nb.Warn("its lang %v", err)
	}
	return code
}
