package freedom

import (
	"bytes"
	"encoding/json"
	"os"
	"strings"

	"github.com/slicelab/slicelab/kernelext/blame/internal/freedom/caller"
)

// Setting says what the caller does in a run.
type Setting struct {
	Freedoms []string // as package caller names them
	Points   []int    // where they apply; nil for everywhere
}

// Env returns what to add to the environment of a run that logs to a file.
func (p *Points) Env(s Setting, log string) []string {
	open := bytes.Repeat([]byte{'0'}, len(p.All))
	if s.Points == nil {
		open = bytes.Repeat([]byte{'1'}, len(p.All))
	}
	for _, point := range s.Points {
		open[point] = '1'
	}
	return []string{
		caller.PointsVariable + "=" + string(open), caller.LogVariable + "=" + log,
		caller.FreedomsVariable + "=" + strings.Join(s.Freedoms, " ") + " ",
	}
}

// Harm is what a freedom may bring about at a point.
type Harm struct {
	Freedom string
	Point   int
	Slice   string // its name, if it concerns one
}

// Event is a harm that a run showed, or a buffer that it overwrote.
type Event struct {
	Harm
	Excuse  string // why the function seems to mean it
	Later   bool   // an argument was written to in a later call
	Test    string
	Entry   string // the function that the test had called, as the runtime names it
	Picture json.RawMessage
}

// ReadLog returns the events of a run.
func ReadLog(log string) (all []Event) {
	text, _ := os.ReadFile(log) // there is none if nothing was seen
	for line := range bytes.Lines(text) {
		var e Event
		if json.Unmarshal(line, &e) == nil { // a run may be killed as it writes
			all = append(all, e)
		}
	}
	return all
}
