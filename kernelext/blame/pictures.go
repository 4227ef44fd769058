package blame

import (
	"encoding/json"

	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/kernelext/blame/internal/freedom"
	"github.com/slicelab/slicelab/kernelext/blame/internal/freedom/caller"
	"github.com/slicelab/slicelab/kernelext/blame/internal/trial"
)

// takePictures runs the test of each finding that has no picture yet, with its site tracked.
func (fs findings) takePictures() {
	wanted := findings(xslices.Filter(fs.proven(), func(f *finding) bool { return f.Array == nil }))
	for _, f := range wanted {
		t, l := f.suspect, f.stress
		t.report(Drawing, t.name)
		l.Level, l.Tracked = trial.Watched, wanted.sites()
		l.Caller.Freedoms = []string{freedomOf(l), freedom.Tracking(f.sites[0])}
		l.Switches.Cured = xslices.Without(f.fixes, f.sites) // or the test might not get this far
		if t.Build(t.ctx, l.Version, t.pkg) != nil {
			continue // a finding stands without its picture
		}
		for i := 0; i < 2+t.repeats && f.Array == nil; i++ {
			for _, e := range t.run(l).Seen {
				if e.Freedom == caller.Witness {
					f.Array = readArray(e.Picture, l)
				}
			}
			l.Switches.Spare = t.Sites // a slice that is watched gets no stack buffer, and so has less room
		}
	}
}

// unknown stands for the data of a caller that blame has played.
const unknown = "?"

// readArray reads a picture, if there is one. It takes out the room and the data that the stress put in.
func readArray(picture json.RawMessage, stress trial.Launch) (a *Array) {
	name := freedomOf(stress)
	if json.Unmarshal(picture, &a) != nil || name == "" && stress.Switches.Spare == nil {
		return a
	}
	a.Len = a.Cell + 1
	for _, s := range a.Slices {
		a.Len = max(a.Len, s.Offset+s.Len)
	}
	for i, s := range a.Slices {
		if s.Offset+s.Cap > a.Len {
			a.Slices[i].Cap, a.Cropped = a.Len-s.Offset, true
		}
	}
	a.Cells = xslices.Filter(a.Cells, func(c Cell) bool { return c.Index < a.Len })
	for i, c := range a.Cells {
		if name == caller.Room && c.Index == a.Cell {
			a.Cells[i].Before = unknown
		} else if name == caller.Reuse || name == caller.Pool {
			a.Cells[i].Value = unknown
		}
	}
	return a
}
