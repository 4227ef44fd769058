// Package heap reads a Go heap profile as counts of blocks by stack and size.
package heap

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/google/pprof/profile"

	"github.com/slicelab/slicelab/kernelext/profile/internal/limited"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// Profile is every allocation since a program started, or a sample of them.
type Profile struct {
	Rate    int64 // 1 if it is exact
	Samples []Sample
	Frames  []*Frame // each once
	// OfHeap is set if it was saved as a picture of what is alive, and not as "allocs".
	OfHeap bool
}

// Sample is the blocks of one size that one stack allocated.
type Sample struct {
	Stack []*Frame // innermost first, never empty
	Block int64
	report.Cost
	InUse report.Cost // the part that was not freed by the last collection
}

// Frame is one call or allocation in the machine code. A line has several if
// it allocates twice or was inlined.
type Frame struct {
	Function string
	// Package is the import path in Function. For a closure in an inlined function it is that of the caller.
	Package     string
	Name        string // the rest of Function, without type arguments: "(*Stack).Push.func1"
	File        string
	Line, Start int // Start is the function's first line, or 0 before Go 1.20
	Address     uint64
	// Copy tells apart the compiled copies of a line, which inlining, generics and test binaries make.
	Copy string
	// Maker is the runtime's function that it called to allocate, such as "makeslice". A saved profile does not tell.
	Maker string
}

// Read reads a profile, gzipped or not. Its errors are one line.
func Read(file string) (*Profile, error) {
	data, err := limited.ReadFile(file)
	if err != nil {
		return nil, err
	}
	return Parse(file, data)
}

// Parse is [Read] for what has been read from a file.
func Parse(file string, data []byte) (*Profile, error) {
	const again = "from /debug/pprof/allocs or with go test -memprofile"
	if len(data) == 0 {
		return nil, fmt.Errorf("%s is empty", file)
	}
	p, err := profile.ParseData(data)
	if err != nil {
		return nil, fmt.Errorf("%s is cut short or is not a pprof profile: save it again %s", file, again)
	}
	objects, space := column(p, "alloc_objects"), column(p, "alloc_space")
	switch {
	case objects < 0 || space < 0:
		return nil, fmt.Errorf("%s is %s, not a heap profile: save one %s", file, kind(p), again)
	case len(p.Sample) > 0 && len(p.Function) == 0:
		return nil, fmt.Errorf("%s has no function names: save it without debug=1", file)
	}
	return convert(p, objects, space), nil
}

func column(p *profile.Profile, name string) int {
	return slices.IndexFunc(p.SampleType, func(t *profile.ValueType) bool { return t.Type == name })
}

func kind(p *profile.Profile) string {
	switch {
	case column(p, "cpu") >= 0:
		return "a CPU profile"
	case column(p, "contentions") >= 0:
		return "a block or mutex profile"
	case column(p, "goroutine") >= 0:
		return "a goroutine profile"
	}
	return "another kind of profile"
}

func convert(p *profile.Profile, objects, space int) *Profile {
	out := &Profile{Rate: max(p.Period, 1), Samples: make([]Sample, 0, len(p.Sample))}
	live, liveSpace := column(p, "inuse_objects"), column(p, "inuse_space")
	out.OfHeap = liveSpace >= 0 && p.DefaultSampleType != "alloc_space"
	inlined := make(map[*profile.Location][]*Frame, len(p.Location))
	for _, l := range p.Location {
		inlined[l] = frames(l)
		out.Frames = append(out.Frames, inlined[l]...)
	}
	var stack []*Frame
	for _, s := range p.Sample {
		stack = stack[:0]
		for _, l := range s.Location {
			stack = append(stack, inlined[l]...)
		}
		if len(stack) == 0 {
			stack = append(stack, &Frame{})
		}
		sample := Sample{Stack: slices.Clone(stack),
			Cost: report.Cost{Allocations: s.Value[objects], Bytes: s.Value[space]}}
		if live >= 0 && liveSpace >= 0 {
			sample.InUse = report.Cost{Allocations: s.Value[live], Bytes: s.Value[liveSpace]}
		}
		if sizes := s.NumLabel["bytes"]; len(sizes) > 0 {
			sample.Block = sizes[0]
		}
		if sample.Allocations > 0 {
			out.Samples = append(out.Samples, sample)
		}
	}
	return out
}

func frames(l *profile.Location) []*Frame {
	all := make([]*Frame, len(l.Line))
	var inlining string
	for i, line := range slices.Backward(l.Line) {
		f := line.Function
		inlining += fmt.Sprintln(f.Name, line.Line)
		all[i] = &Frame{Function: f.Name, File: strings.ReplaceAll(f.Filename, `\`, "/"),
			Line: max(int(line.Line), 0), Start: int(f.StartLine), Address: l.Address, Copy: inlining}
		all[i].Package, all[i].Name = Split(f.Name)
	}
	return all
}

// Add joins another program's profile, of the same rate, to p.
func (p *Profile) Add(other *Profile) {
	for _, f := range other.Frames {
		f.Copy += fmt.Sprint(len(p.Frames))
	}
	p.Samples = append(p.Samples, other.Samples...)
	p.Frames = append(p.Frames, other.Frames...)
}

// Total is the cost of the whole program.
func (p *Profile) Total() (total report.Cost) {
	for _, s := range p.Samples {
		total = total.Plus(s.Cost)
	}
	return total
}

// InUse is the part of the total that was alive.
func (p *Profile) InUse() (total report.Cost) {
	for _, s := range p.Samples {
		total = total.Plus(s.InUse)
	}
	return total
}

// Split returns the [Frame.Package] and the [Frame.Name] in a function's full name.
func Split(function string) (pkg, name string) {
	var bare strings.Builder
	depth := 0
	for _, r := range function {
		switch {
		case r == '[':
			depth++
		case r == ']':
			depth--
		case depth == 0:
			bare.WriteRune(r)
		}
	}
	folder, rest := path.Split(bare.String())
	pkg, name, _ = strings.Cut(rest, ".")
	return folder + strings.ReplaceAll(pkg, "%2e", "."), name
}
