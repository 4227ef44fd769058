package form

import (
	"cmp"
	"path"
	"strconv"
	"strings"
	"unicode"

	"github.com/slicelab/slicelab/internal/view"
)

func typeName(e view.Element) string {
	if e.From == view.FromShape {
		return AsInACell(e.Shape.Name)
	}
	return e.Expr
}

// AsInACell undoes reflect's spelling of a type, and leaves its tags alone.
func AsInACell(name string) string {
	var out strings.Builder
	for name != "" {
		end := strings.IndexFunc(name+" ", func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_./-~%·", r)
		})
		tag, notTag := strconv.QuotedPrefix(name)
		switch {
		case notTag == nil:
			end = len(tag)
			out.WriteString(tag)
		case strings.HasPrefix(name, "interface {}"):
			end = len("interface {}")
			out.WriteString("any")
		case end == 0 || name[0] == '.':
			end = 1
			out.WriteByte(name[0])
		default:
			out.WriteString(nameInACell(name[:end]))
		}
		name = name[end:]
	}
	return out.String()
}

// nameInACell respells one name. Within a type argument, reflect qualifies it by a whole import path.
func nameInACell(word string) string {
	word, _, _ = strings.Cut(word, "·") // which numbers a local type
	dot := strings.LastIndexByte(word, '.')
	if dot < 0 {
		return cmp.Or(map[string]string{"uint8": "byte"}[word], word)
	}
	dir, pkg := path.Split(word[:dot])
	if _, err := strconv.Atoi(strings.TrimPrefix(pkg, "v")); err == nil { // a major version
		pkg = path.Base(dir)
	}
	if pkg, _, _ = strings.Cut(pkg, "%"); pkg == "main" {
		return word[dot+1:]
	}
	return pkg + word[dot:]
}
