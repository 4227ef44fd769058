package cure

import (
	"bytes"
	"errors"
	"io/fs"
	"os"

	"github.com/slicelab/slicelab/internal/bug/cure/hook"
)

// Setting says which switches are on in a run.
type Setting struct {
	Cured []*Site // their sharing ends. Only a Piece changes a capacity too
	Spare []*Site // these appends leave room for as much again, and 16 more, when they grow
	Moved []*Site // these Pieces get a new array and keep their capacity
	Sham  []*Site // these allocate as if cured, and go on sharing
	// Log names a file that does not exist yet, for [Reached]. It may be "".
	Log string
}

// Env returns what to add to the environment of a program that has this many sites.
func (s Setting) Env(sites int) []string {
	modes := bytes.Repeat([]byte{'0'}, sites)
	for mode, sites := range map[byte][]*Site{hook.Cure: s.Cured, hook.Spare: s.Spare, hook.Move: s.Moved, hook.Sham: s.Sham} {
		for _, site := range sites {
			modes[site.ID] |= mode
		}
	}
	return []string{hook.ModesVariable + "=" + string(modes), hook.ReachedVariable + "=" + s.Log}
}

// Reached reads the log of a run. It returns the sites whose cure would have
// changed something, and the appends that grew. No other switch can matter.
func Reached(log string, sites []*Site) (curable, grown []*Site, err error) {
	records, err := os.ReadFile(log)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, err
	}
	modes := map[int]byte{}
	for ; len(records) >= 4; records = records[4:] {
		modes[int(records[0])|int(records[1])<<8|int(records[2])<<16] |= records[3]
	}
	for _, site := range sites {
		if modes[site.ID]&hook.Cure != 0 && site.Curable {
			curable = append(curable, site)
		}
		if modes[site.ID]&hook.Spare != 0 {
			grown = append(grown, site)
		}
	}
	return curable, grown, nil
}
