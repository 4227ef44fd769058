package publish

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"strings"
)

// Files are the contents of files, by their paths within a folder. Paths have slashes.
type Files map[string][]byte

var unsafeInName = regexp.MustCompile(`[^\pL\pN.-]+`)

// Share adds a file to dir unless its contents are there already, and returns
// its path. The name holds a checksum, so that no cache serves an old version.
func (f Files) Share(dir, name string, data []byte) string {
	ending := "-" + checksum(data)[:12] + path.Ext(name)
	for known := range f {
		if strings.HasSuffix(known, ending) && path.Dir(known) == path.Clean(dir) {
			return known
		}
	}
	stem := cmp.Or(strings.Trim(unsafeInName.ReplaceAllString(Stem(name), "-"), ".-"), "file")
	added := path.Join(dir, fmt.Sprintf("%.40s%s", stem, ending))
	f[added] = data
	return added
}

func checksum(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// Address returns a relative path as an address that is safe in HTML and in Markdown.
func Address(file string) string {
	return strings.NewReplacer("+", "%20", "%2F", "/").Replace(url.QueryEscape(file))
}

var notRelative = regexp.MustCompile(`^(?:[a-zA-Z][a-zA-Z0-9+.-]*:|[/#?]|$)`)
