package publish

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"strings"
)

// Files are the contents of files, by their paths within a folder. Paths have slashes.
type Files map[string][]byte

// Share adds a file to dir, and returns its path. The name gets a checksum, so
// that equal files are stored once and no cache serves an old version.
func (f Files) Share(dir, name string, data []byte) string {
	added := path.Join(dir, Stem(name)+"-"+checksum(data)[:12]+path.Ext(name))
	f[added] = data
	return added
}

func checksum(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// Address returns a relative path as an address that is safe in HTML and in Markdown.
func Address(file string) string {
	return strings.NewReplacer("+", "%20", "%2F", "/").Replace(url.QueryEscape(file))
}

var notRelative = regexp.MustCompile(`^(?:[a-zA-Z][a-zA-Z0-9+.-]*:|[/#?]|$)`)
