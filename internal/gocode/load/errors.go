package load

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

// ErrNoModule is wrapped by the error for a folder that has no go.mod above it.
var ErrNoModule = errors.New("not in a Go module: there is no go.mod in it or above it")

// BuildError is the first thing that the go command objected to.
type BuildError struct {
	File    string // relative to the module's root; "" if no line is at fault
	Line    int
	Message string        // one line
	More    []*BuildError // the further lines at fault, if this is the first
}

func (e *BuildError) Error() string {
	if e.File == "" {
		return e.Message
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message)
}

var (
	located = regexp.MustCompile(`(?m)^(\S.*?\.(?:go|mod|work|s|c|h)):(\d+)(?::\d+)?: (.*(?:\n\t.*)*)`)
	chatter = regexp.MustCompile(`(?m)^(# .*|go: (downloading|finding) .*)$|^err: .*?stderr: (go: )*|^(go: )+|^FAIL.*`)
)

// explain reduces what the go command printed to one line.
func (m *Module) explain(output string) error {
	output = chatter.ReplaceAllString(output, "")
	all := xslices.Map(located.FindAllStringSubmatch(output, -1), m.errorAt)
	if len(all) == 0 {
		return &BuildError{Message: fmt.Sprintf("%.400s", oneLine(output))}
	}
	all[0].More = all[1:]
	return all[0]
}

func (m *Module) errorAt(match []string) *BuildError {
	path := match[1]
	if !filepath.IsAbs(path) {
		path = filepath.Join(m.Dir, path)
	}
	for original := range m.Sources { // the compiler names the copy that go/packages made
		if strings.Contains(path, "gocommand-") && strings.HasSuffix(path, "-"+filepath.Base(original)) {
			path = original
		}
	}
	line, _ := strconv.Atoi(match[2])
	return &BuildError{File: m.name(path), Line: line, Message: oneLine(match[3])}
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
