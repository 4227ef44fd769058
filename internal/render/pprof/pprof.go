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
	p := &profile.Profile{DefaultSampleType: d.Profile.Measures[0].Name, Comments: []string{doc.OneLine(d.Title), d.Label}}
	for _, m := range d.Profile.Measures {
		p.SampleType = append(p.SampleType, &profile.ValueType{Type: m.Name, Unit: m.Unit})
	}
	locations := map[string]*profile.Location{}
	for _, s := range d.Profile.Samples {
		sample := &profile.Sample{Value: s.Values}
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
