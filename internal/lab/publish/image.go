package publish

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// MaxFileBytes is the size of the largest file that is published with a notebook.
const MaxFileBytes = 64 << 20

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
	errMissing  = errors.New("was not found")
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
		} else if image, err := nb.imageFile(name); !errors.Is(err, errMissing) {
			return image, err
		}
	}
	return Image{}, errMissing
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
	if !filepath.IsAbs(name) {
		name = filepath.Dir(nb.Path) + string(filepath.Separator) + name
	}
	info, err := os.Stat(name)
	if err != nil || !info.Mode().IsRegular() {
		return Image{}, errMissing
	}
	if info.Size() > MaxFileBytes {
		return Image{}, fmt.Errorf("is over the limit of %d MiB", MaxFileBytes>>20)
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return Image{}, fmt.Errorf("cannot be read: %w", errors.Unwrap(err))
	}
	return newImage(Stem(name), data)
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
	return Image{}, errMissing
}

// lostImage warns of an image that readers will not see, and returns its name.
func (nb *Notebook) lostImage(address string, cause error) string {
	name := fmt.Sprintf("%.120s", Spellings(address)[0])
	nb.Warn("the image %q %v", name, cause)
	return name
}
