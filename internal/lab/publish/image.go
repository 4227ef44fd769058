package publish

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/slicelab/slicelab/internal/lab/notebook"
)

// Image is a picture that a notebook shows.
type Image struct {
	Type string // "image/png"
	Data []byte
}

// File returns the name under which to store the image.
func (i Image) File() string {
	return "figure." + strings.NewReplacer("image/", "", "+xml", "", "x-icon", "ico", "jpeg", "jpg").Replace(i.Type)
}

// DataURL returns an address that holds the image itself.
func (i Image) DataURL() string {
	return "data:" + i.Type + ";base64," + base64.StdEncoding.EncodeToString(i.Data)
}

var (
	errOnTheWeb = errors.New("is on the web, and the page asks nothing of the web")
	hasHost     = regexp.MustCompile(`^(?:[a-zA-Z][a-zA-Z0-9+.-]*:)?//`)
	avifStart   = regexp.MustCompile(`(?s)^....ftypavif`)
	svgStart    = regexp.MustCompile(
		`(?s)^\x{FEFF}?\s*(?:<\?.*?\?>\s*|<!--.*?-->\s*|<!DOCTYPE[^\[>]*(?:\[.*?\])?\s*>\s*)*<svg\b`)
)

// image loads what an address names: data, or a file.
func (nb *Notebook) image(address string) (Image, error) {
	if strings.HasPrefix(address, "data:") {
		return decodeImage(address)
	}
	if hasHost.MatchString(address) {
		return Image{}, errOnTheWeb
	}
	name := Find(filepath.Dir(nb.Path), address)
	data, outside, err := Read(filepath.Dir(nb.Path), name)
	switch {
	case err != nil:
		return Image{}, err
	case outside && nb.Contained:
		return Image{}, ErrOutside
	case outside:
		nb.Warn("the image %q %v, and readers will get it", name, ErrOutside)
	}
	return newImage(data)
}

// newImage goes by contents, so that no other kind of file is published as a picture.
func newImage(data []byte) (Image, error) {
	kind := http.DetectContentType(data)
	switch {
	case svgStart.Match(data):
		kind = "image/svg+xml"
	case avifStart.Match(data):
		kind = "image/avif"
	case !strings.HasPrefix(kind, "image/"):
		return Image{}, errors.New("is not a picture that browsers show")
	}
	return Image{kind, data}, nil
}

func decodeImage(address string) (Image, error) {
	_, payload, _ := strings.Cut(address, ",")
	if unescaped, err := url.PathUnescape(payload); err == nil {
		payload = unescaped
	}
	return embeddedImage(payload)
}

// bundledImage returns the best image in an output or an attachment.
func bundledImage(b notebook.Bundle) (Image, error) {
	return embeddedImage(string(cmp.Or(b.SVG, b.PNG, b.JPEG, b.GIF, b.WebP, b.AVIF, b.BMP)))
}

// embeddedImage reads base64, or else the image itself, as an SVG may be given.
func embeddedImage(payload string) (Image, error) {
	data, err := base64.StdEncoding.DecodeString(strings.TrimSpace(payload))
	if err != nil {
		data = []byte(payload)
	}
	return newImage(data)
}

// lostImage warns of an image that readers will not see, and returns its name.
func (nb *Notebook) lostImage(address string, cause error) string {
	name := fmt.Sprintf("%.120s", Spellings(address)[0])
	nb.Warn("the image %q %v", name, cause)
	return name
}
