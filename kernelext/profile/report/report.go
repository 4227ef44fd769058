// Package report holds what profiling a module finds. It is apart from the
// package that profiles, so that a program can read a report and link little.
package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/slicelab/slicelab/kernelext/profile/internal/limited"
	"github.com/slicelab/slicelab/sim"
)

// Report is what the slices and strings of one module cost in one heap profile.
type Report struct {
	Source   sim.Source `json:"source"`
	Target   sim.Target `json:"target"` // whose rules the ladders were read by
	Module   string     `json:"module"`
	Workload Workload   `json:"workload"`
	// Rate is the mean number of bytes between samples. At 1 every allocation
	// was counted; above it, counts are estimates with intervals.
	Rate  int64 `json:"rate"`
	Total Cost  `json:"total"` // of the whole program
	// InUse is the part of Total that was alive at the last collection before the profile was written.
	InUse Cost `json:"inUse"`
	// MuchAlive is set if that is large enough to matter more than what was allocated.
	MuchAlive bool `json:"muchAlive,omitempty"`
	Live      bool `json:"live,omitempty"` // sites are ranked, and runs compared, by bytes in use
	// ByAllocations is set if sites are ranked by how often they allocate, and not by bytes.
	ByAllocations bool        `json:"byAllocations,omitempty"`
	Kinds         []Kind      `json:"kinds,omitempty"` // they add up to Total; the most bytes first
	Growth        Growth      `json:"growth"`          // of the sites that grow a slice
	Sites         []Site      `json:"sites"`           // the most to be saved first, and then the most bytes
	Comparison    *Comparison `json:"comparison,omitempty"`
	Notices       []Notice    `json:"notices"` // where the profile and the source disagree
	Proof         *Proof      `json:"proof,omitempty"`
	// Reached are the user's files that changed while altered code ran in a copy of
	// the tree. It can still write them through an absolute path or a link.
	Reached []string `json:"reached,omitempty"`
}

// Weight returns what a site, or the whole program, is ranked by: bytes or allocations, in all or in use.
func (r Report) Weight(allocated, inUse Cost) int64 {
	if r.Live {
		allocated = inUse
	}
	if r.ByAllocations {
		return allocated.Allocations
	}
	return allocated.Bytes
}

// Cost is a number of heap blocks and their bytes.
type Cost struct {
	Allocations int64 `json:"allocations"`
	Bytes       int64 `json:"bytes"`
}

// Plus returns the sum of two costs.
func (c Cost) Plus(d Cost) Cost { return Cost{c.Allocations + d.Allocations, c.Bytes + d.Bytes} }

// Minus returns c less d.
func (c Cost) Minus(d Cost) Cost { return Cost{c.Allocations - d.Allocations, c.Bytes - d.Bytes} }

// Kind is all that is allocated in one way.
type Kind struct {
	Via Via `json:"via"`
	Cost
	InUse Cost `json:"inUse"`
}

// Growth sums up the sites that grow a slice.
type Growth struct {
	Cost
	Share      float64 `json:"share"`      // of the whole program's bytes, 0 to 1
	ThrownAway int64   `json:"thrownAway"` // bytes, at the sites whose ladder was read
	Unread     int64   `json:"unread"`     // bytes at the others, which may throw away more
	Avoidable  Cost    `json:"avoidable"`  // simulated: what following all the advice saves
}

// Interval holds the true value with 95% confidence, or for a prediction from
// exact counts, whatever the lengths were.
type Interval struct {
	Low  int64 `json:"low"`
	High int64 `json:"high"`
}

// Work is what was profiled.
type Work string

// The kinds of work.
const (
	Tests      Work = "tests"
	Benchmarks Work = "benchmarks" // while their timers run, as for -benchmem
	Program    Work = "program"
	Saved      Work = "file"
)

// Workload says where a profile came from.
type Workload struct {
	Kind     Work     `json:"kind"`
	File     string   `json:"file,omitempty"`
	Packages []string `json:"packages,omitempty"`
	// Args are the flags of go test or the program's arguments, as they were run.
	Args []string `json:"args,omitempty"`
}

// Mismatch is a way in which a profile is not what was assumed.
type Mismatch string

// The mismatches.
const (
	// OtherSource: functions of File are not where the profile has them. Their
	// allocations are left out.
	OtherSource Mismatch = "other-source"
	// OtherTarget: the profile fits Likely better than Assumed.
	OtherTarget Mismatch = "other-target"
	// Uncounted: the run that counts lengths could not be built, for Error. They are inferred from the blocks.
	Uncounted Mismatch = "uncounted"
)

// Notice is one mismatch.
type Notice struct {
	Kind      Mismatch    `json:"kind"`
	File      string      `json:"file,omitempty"`
	Error     string      `json:"error,omitempty"`
	Functions []string    `json:"functions,omitempty"`
	Assumed   *sim.Target `json:"assumed,omitempty"`
	// Likely stands for all targets that round alike: block sizes tell no more.
	Likely *sim.Target `json:"likely,omitempty"`
}

// Read reads a report that was saved as JSON.
func Read(path string) (r Report, err error) {
	data, err := limited.ReadFile(path)
	if err != nil {
		return r, err
	}
	return Parse(path, data)
}

// Parse is [Read] for what has been read from a file.
func Parse(path string, data []byte) (r Report, err error) {
	if json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &r) != nil || r.Sites == nil {
		return Report{}, fmt.Errorf("%s is not a report of slicelab profile: save one as JSON", path)
	}
	return r, nil
}

// Site returns the site that has a line at place, such as "parse.go:42": one that
// grows a slice, if there are several. With no place it is the first such whose ladder was read.
func (r Report) Site(place string) (Site, error) {
	place = filepath.ToSlash(strings.TrimSpace(place))
	for _, grows := range []bool{true, false} {
		for _, s := range r.Sites {
			if s.Via.Grows() == grows && (place == "" && grows && s.Ladder.Unread == "" || s.has(place)) {
				return s, nil
			}
		}
	}
	if place == "" {
		return Site{}, errors.New("the profile has no site whose ladder could be read")
	}
	return Site{}, fmt.Errorf("the profile has no site at %q: give one as FILE:LINE", place)
}

func (s Site) has(place string) bool {
	is := func(l Line) bool { return strings.HasSuffix("/"+l.String(), "/"+strings.TrimPrefix(place, "./")) }
	return is(Line{Place: s.Place}) || slices.ContainsFunc(s.Lines, is)
}

// Place is a line of the module.
type Place struct {
	File string `json:"file"` // relative to the module's root, with forward slashes
	Line int    `json:"line"`
}

// String returns "dir/file.go:42".
func (p Place) String() string { return p.File + ":" + strconv.Itoa(p.Line) }
