package freedom

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"strconv"

	"github.com/slicelab/slicelab/internal/bug/cure"
	"github.com/slicelab/slicelab/kernelext/blame/internal/freedom/caller"
)

// Setting says what the caller does in a run.
type Setting struct {
	Freedoms []*caller.Freedom
	Doors    []*Door
	Others   bool       // the other doors are open too, only to look at what these have lent
	Apart    bool       // see [caller.ApartVariable]
	Track    *cure.Site // the site whose picture is taken
}

// Env returns what to add to the environment of a run that logs to a file.
func (d *Doors) Env(s Setting, log string) []string {
	open, names := bytes.Repeat([]byte{'0'}, len(d.All)), ""
	if s.Others {
		open = bytes.Repeat([]byte{'?'}, len(d.All))
	}
	for _, door := range s.Doors {
		open[door.ID] = '1'
	}
	for _, f := range s.Freedoms {
		names += f.Name + " "
	}
	env := []string{caller.DoorsVariable + "=" + string(open), caller.FreedomsVariable + "=" + names, caller.LogVariable + "=" + log}
	if s.Apart {
		env = append(env, caller.ApartVariable+"=1")
	}
	if s.Track != nil {
		env = append(env, caller.TrackVariable+"="+strconv.Itoa(s.Track.ID))
	}
	return env
}

// Harm is what a freedom may bring about at a door.
type Harm struct {
	Freedom string
	Door    int
	Slice   string // the parameter, if it concerns one
}

// Sighting is a harm that a run showed, or a buffer that it spoilt.
type Sighting struct {
	Harm
	Meant   bool // the call showed that the function means it
	Empty   bool // its picture has an empty parent
	Test    string
	Entry   string // the function that the test called, as the runtime names it, if that is not the door's
	Picture json.RawMessage
}

// ReadLog returns the sightings of a run.
func ReadLog(log string) (all []Sighting, err error) {
	text, err := os.ReadFile(log)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for line := range bytes.Lines(text) {
		var s Sighting
		if bytes.HasSuffix(line, []byte("\n")) { // a run may be killed as it writes
			err = cmp.Or(err, json.Unmarshal(line, &s))
			all = append(all, s)
		}
	}
	return all, err
}
