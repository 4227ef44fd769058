// Package pprof writes a document's profile as a file for go tool pprof.
package pprof

import (
	"bytes"
	"errors"

	"github.com/google/pprof/profile"

	"github.com/slicelab/slicelab/internal/doc"
)

// Render returns the file, in which each name is a function.
func Render(d doc.Doc) ([]byte, error) {
	if d.Profile == nil {
		return nil, errors.New("only a footprint can be written for pprof")
	}
	p := &profile.Profile{
		Comments:          []string{doc.OneLine(d.Title), d.Label},
		DefaultSampleType: "inuse_space",
		SampleType: []*profile.ValueType{
			{Type: "inuse_space", Unit: "bytes"},
			{Type: "inuse_objects", Unit: "count"},
			{Type: "unused_space", Unit: "bytes"},
		},
	}
	locations := map[string]*profile.Location{}
	for _, s := range d.Profile {
		sample := &profile.Sample{Value: []int64{s.Bytes, s.Blocks, s.Unused}}
		for _, name := range s.Stack {
			if locations[name] == nil {
				id := uint64(len(locations) + 1)
				p.Function = append(p.Function, &profile.Function{ID: id, Name: doc.OneLine(name)})
				locations[name] = &profile.Location{ID: id, Line: []profile.Line{{Function: p.Function[id-1]}}}
				p.Location = append(p.Location, locations[name])
			}
			sample.Location = append(sample.Location, locations[name])
		}
		p.Sample = append(p.Sample, sample)
	}
	var file bytes.Buffer
	err := p.Write(&file)
	return file.Bytes(), err
}
