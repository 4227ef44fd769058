package cure

import (
	"bytes"
	"os"
	"slices"

	"github.com/slicelab/slicelab/internal/bug/cure/hook"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
)

// Setting says which switches are on in a run.
type Setting struct {
	Cured []*Site // their sharing ends. Only a Piece changes a capacity too
	Spare []*Site // these appends leave room for as much again, and 16 more, when they grow
	Moved []*Site // these Pieces get a new array and keep their capacity
	// Log names a file that does not exist yet, for [Reached]. It may be "".
	Log string
}

// Env returns what to add to the environment of a program that has this many sites.
func (s Setting) Env(sites int) []string {
	modes := bytes.Repeat([]byte{'0'}, sites)
	for mode, sites := range map[byte][]*Site{hook.Cure: s.Cured, hook.Spare: s.Spare, hook.Move: s.Moved} {
		for _, site := range sites {
			modes[site.ID] |= mode
		}
	}
	return []string{hook.ModesVariable + "=" + string(modes), hook.ReachedVariable + "=" + s.Log}
}

// Reach is the sites that a run came to.
type Reach struct {
	Ran     []*Site
	Curable []*Site // their fix would have changed something
	Grown   []*Site // the appends that grew. No other switch can matter
}

// Reached reads the log of a run.
func Reached(log string, sites []*Site) Reach {
	records, _ := os.ReadFile(log) // there is none if no site ran
	modes := map[int]byte{}
	for record := range slices.Chunk(records[:len(records)&^3], 4) {
		modes[int(record[0])|int(record[1])<<8|int(record[2])<<16] |= record[3]
	}
	with := func(mode byte) []*Site {
		return xslices.Filter(sites, func(s *Site) bool { return modes[s.ID]&mode != 0 })
	}
	return Reach{with(hook.Ran | hook.Spare), with(hook.Cure), with(hook.Spare)}
}
