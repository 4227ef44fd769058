package kernelext

import (
	"strings"

	"github.com/slicelab/slicelab/internal/view"
	"github.com/slicelab/slicelab/internal/view/request"
)

// Profile shows what the slices and strings in and below a folder of a module
// cost, and what to change. It runs the tests with every allocation counted, or with
// [TestFlags] the benchmarks, or else the one main program. It edits no file.
// The code runs with the caller's rights.
func Profile(dir string, options ...Option) {
	q, c := request.Profile{Tests: view.Tests{Dir: strings.TrimSuffix(dir, "...")}}, newCall()
	c.configure("Profile", options, partsOf(&q, &c.Look, (*request.PatchFile)(&q.Patch))...).send(q)
}

// What [Plot] can choose for [Profile], in place of the whole picture.
const (
	SiteLadder Metric = "ladder" // the chosen site's cap against len
	SiteStarts Metric = "starts" // its cost against starting capacity
)

// FromProfile has [Profile] read a saved heap profile, and run nothing.
func FromProfile(path string) Option {
	copied := strings.Clone(path)
	return option("FromProfile", func(q *request.Profile) { q.From = copied })
}

// ByBytesInUse has [Profile] rank its sites, and compare them, by the bytes that are still alive.
func ByBytesInUse() Option {
	return option("ByBytesInUse", func(q *request.Profile) { q.Live = true })
}

// ByAllocations has [Profile] rank its sites by how often they allocate, and not by bytes.
func ByAllocations() Option {
	return option("ByAllocations", func(q *request.Profile) { q.ByAllocations = true })
}

// ComparedWith has [Profile] show what grew and what shrank since an earlier report or heap profile.
func ComparedWith(path string) Option {
	copied := strings.Clone(path)
	return option("ComparedWith", func(q *request.Profile) { q.Base = copied })
}

// RunMain has [Profile] run the main program with these arguments, even if there are tests.
func RunMain(args ...string) Option {
	copied := cloned(args)
	return option("RunMain", func(q *request.Profile) { q.Program, q.TestFlags = true, copied })
}

// Patch has [Profile] build, test and measure the advice that is safe on every input, and write what holds
// up to a file, as a diff for git apply. It has [Blame] write every cure there, tested together.
func Patch(path string) Option {
	copied := strings.Clone(path)
	return option("Patch", func(file *request.PatchFile) { *file = request.PatchFile(copied) })
}

// Trade lets [Profile] advise a change that takes up to so many more bytes for
// each allocation that it saves.
func Trade(bytes int) Option {
	return option("Trade", func(q *request.Profile) { q.Trade = int64(bytes) })
}

// AtSite has [Profile] show first the site at a line, such as "parse.go:42".
func AtSite(place string) Option {
	copied := strings.Clone(place)
	return option("AtSite", func(q *request.Profile) { q.Site = copied })
}
