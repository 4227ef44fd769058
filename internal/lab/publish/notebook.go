// Package publish turns a notebook that has run into what readers get: a page,
// Markdown or a download, and the files that go with them. nbconvert converts the cells.
package publish

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"golang.org/x/text/language"

	"github.com/slicelab/slicelab/internal/lab/notebook"
)

// Converter is nbconvert.
type Converter interface {
	HTML(ctx context.Context, notebook []byte) ([]byte, error)
	Slides(ctx context.Context, notebook []byte) ([]byte, error)
	Markdown(ctx context.Context, notebook []byte) ([]byte, error)
}

type conversion func(ctx context.Context, notebook []byte) ([]byte, error)

// Options are how to publish a notebook.
type Options struct {
	Converter
	Lang string            // overrides the language that the notebook names
	Warn func(line string) // is told of whatever readers will not get
	// Contained leaves out images from outside the notebook's folder.
	Contained bool
	Notes     bool // keeps the speaker's notes, for a deck
}

// object is a part of a notebook's JSON, with all its fields.
type object = map[string]any

// Notebook is a notebook without the parts that its tags remove.
type Notebook struct {
	Path string
	// LacksCode says that tags have removed code, which the rest may need to run.
	LacksCode bool
	options   Options
	public    []byte
	metadata  object
}

// Open takes the result of running the notebook at path.
func Open(executed []byte, path string, options Options) (*Notebook, error) {
	whole, err := decode(executed)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	nb := &Notebook{Path: path, options: options, metadata: field(whole, "metadata")}
	var typed notebook.Notebook
	if err := json.Unmarshal(executed, &typed); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	cells := objects(whole["cells"])
	code, secret := typed.Code(), placesOf(cells)
	for i, cell := range cells {
		if code.Removed != "" && !tagged(cell, "remove-cell") && !tagged(cell, "remove-output") {
			nb.screen(i, cell, code, secret)
		}
	}
	whole["cells"] = nb.withoutRemoved(cells)
	nb.public, err = json.Marshal(whole)
	return nb, err
}

// Download returns the notebook as a file that holds no more than its page shows.
func (nb *Notebook) Download() ([]byte, error) {
	whole, err := decode(nb.public)
	if err != nil {
		return nil, err
	}
	for _, cell := range objects(whole["cells"]) {
		explainRemovedInput(cell)
	}
	return json.MarshalIndent(whole, "", " ")
}

// Warn reports something about this notebook.
func (nb *Notebook) Warn(format string, args ...any) {
	nb.options.Warn(nb.Path + ": " + fmt.Sprintf(format, args...))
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
	named := text(nb.metadata["lang"])
	// Some editors keep the programming language under "language".
	code, err := ParseLang(cmp.Or(nb.options.Lang, named, text(nb.metadata["language"])))
	if err != nil && named != "" {
		nb.Warn("its lang %v", err)
	}
	return code
}

// convert runs nbconvert on a copy of the notebook in which each cell has been edited.
func (nb *Notebook) convert(ctx context.Context, to conversion, edit func(cell object) error) ([]byte, error) {
	whole, err := decode(nb.public)
	if err != nil {
		return nil, err
	}
	// gonb names no lexer, which nbconvert takes for Python's.
	whole["metadata"] = object{"language_info": object{"name": "go", "pygments_lexer": "go"}}
	for _, cell := range objects(whole["cells"]) {
		if err := edit(cell); err != nil {
			return nil, fmt.Errorf("%s: %w", nb.Path, err)
		}
	}
	converted, err := json.Marshal(whole)
	if err == nil {
		converted, err = to(ctx, converted)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", nb.Path, err)
	}
	return converted, nil
}

func decode(data []byte) (whole object, err error) {
	exact := json.NewDecoder(bytes.NewReader(data))
	exact.UseNumber()
	err = exact.Decode(&whole)
	return whole, err
}

func field(of object, name string) object {
	value, _ := of[name].(object)
	return value
}

func objects(list any) []object {
	items, _ := list.([]any)
	all := make([]object, 0, len(items))
	for _, item := range items {
		if fields, ok := item.(object); ok {
			all = append(all, fields)
		}
	}
	return all
}

// text returns a string that a notebook may store as a list of lines.
func text(value any) string {
	lines, ok := value.([]any)
	if !ok {
		lines = []any{value}
	}
	var whole strings.Builder
	for _, line := range lines {
		part, _ := line.(string)
		whole.WriteString(part)
	}
	return whole.String()
}
