package publish

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
)

// Image is a picture that a notebook shows.
type Image struct {
	Name string // without an extension
	Type string // "image/png"
	Data []byte
}

// File returns the name under which to store the image.
func (i Image) File() string {
	return i.Name + "." + strings.NewReplacer("image/", "", "+xml", "", "x-icon", "ico", "jpeg", "jpg").Replace(i.Type)
}

// DataURL returns an address that holds the image itself.
func (i Image) DataURL() string {
	return "data:" + i.Type + ";base64," + base64.StdEncoding.EncodeToString(i.Data)
}

var (
	errOnTheWeb = errors.New("is on the web, and the page asks nothing of the web")
	hasHost     = regexp.MustCompile(`^(?:[a-zA-Z][a-zA-Z0-9+.-]*:)?//`)
	svgStart    = regexp.MustCompile(`(?s)^\x{FEFF}?\s*(?:<\?.*?\?>\s*|<!--.*?-->\s*|<!DOCTYPE[^\[>]*(?:\[.*?\])?\s*>\s*)*<svg\b`)
)

// image loads what an address names: data, an attachment of the cell, or a file.
func (nb *Notebook) image(address string, cell object) (Image, error) {
	if strings.HasPrefix(address, "data:") {
		return decodeImage(address)
	}
	if hasHost.MatchString(address) {
		return Image{}, errOnTheWeb
	}
	for _, name := range Spellings(address) {
		if attached, ok := strings.CutPrefix(name, "attachment:"); ok {
			if image, err := bundledImage(field(field(cell, "attachments"), attached), Stem(attached)); err == nil {
				return image, nil
			}
		} else if image, err := nb.imageFile(name); !errors.Is(err, ErrMissing) {
			return image, err
		}
	}
	return Image{}, ErrMissing
}

// Spellings returns the names that a local address may mean: as a browser reads it, and as it was typed.
func Spellings(address string) (names []string) {
	path := address
	if end := strings.IndexAny(address, "?#"); end >= 0 {
		path = address[:end]
	}
	for _, escaped := range []string{path, address} {
		if name, err := url.PathUnescape(escaped); err == nil {
			names = append(names, strings.ReplaceAll(name, `\`, "/"), name)
		}
	}
	return append(names, address)
}

func (nb *Notebook) imageFile(name string) (Image, error) {
	file, err := Locate(filepath.Dir(nb.Path), name)
	if err != nil {
		return Image{}, err
	}
	if file.Outside && nb.options.Contained {
		return Image{}, ErrOutside
	}
	data, err := file.Read()
	if err != nil {
		return Image{}, err
	}
	image, err := newImage(Stem(name), data)
	if err == nil && file.Outside {
		nb.Warn("the image %q %v, and readers will get it", name, ErrOutside)
	}
	return image, err
}

// newImage goes by contents, so that no other kind of file is published as a picture.
func newImage(name string, data []byte) (Image, error) {
	kind := http.DetectContentType(data)
	switch {
	case svgStart.Match(data):
		kind = "image/svg+xml"
	case len(data) > 4 && bytes.HasPrefix(data[4:], []byte("ftypavif")):
		kind = "image/avif"
	case !strings.HasPrefix(kind, "image/"):
		return Image{}, errors.New("is not a picture that browsers show")
	}
	return Image{name, kind, data}, nil
}

func decodeImage(address string) (Image, error) {
	kind, payload, _ := strings.Cut(address, ",")
	if unescaped, err := url.PathUnescape(payload); err == nil {
		payload = unescaped
	}
	if strings.HasSuffix(kind, ";base64") {
		return base64Image("figure", payload)
	}
	return newImage("figure", []byte(payload))
}

func base64Image(name, payload string) (Image, error) {
	data, err := base64.StdEncoding.DecodeString(strings.TrimSpace(payload))
	if err != nil {
		return Image{}, errors.New("is damaged")
	}
	return newImage(name, data)
}

// bundledImage returns the best image in an output's or an attachment's data.
func bundledImage(bundle object, name string) (Image, error) {
	for _, kind := range []string{"svg+xml", "png", "jpeg", "gif", "webp", "avif", "bmp"} {
		payload := text(bundle["image/"+kind])
		if svgStart.MatchString(payload) {
			return newImage(name, []byte(payload))
		}
		if payload != "" {
			return base64Image(name, payload)
		}
	}
	return Image{}, ErrMissing
}

// lostImage warns of an image that readers will not see, and returns its name.
func (nb *Notebook) lostImage(address string, cause error) string {
	name := fmt.Sprintf("%.120s", Spellings(address)[0])
	nb.Warn("the image %q %v", name, cause)
	return name
}
