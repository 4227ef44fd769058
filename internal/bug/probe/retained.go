package probe

import (
	"cmp"
	"slices"

	"github.com/slicelab/slicelab/internal/live"
)

const (
	largeBytes = 8 << 10
	// A variable that is in scope but done with keeps nothing alive. That is worth
	// telling only of an array of this size.
	hugeBytes  = 1 << 20
	vastBytes  = 16 << 20 // which is worth telling of even within the call that made it
	smallShare = 16       // a part is small if it is at most one in this many bytes
)

// retention is what decides whether a small part keeps a large array alive.
type retention struct {
	wasFilled bool // a length has covered much of it, so it is no mere reserve
	reused    bool
	hidden    bool // something unseen may hold it too
	cut       int  // the site that last cut it, or 0
}

func (a *array) noteLength(v live.View) { a.wasFilled = a.wasFilled || 2*lenBytes(v) >= a.size() }

func (a *array) noteUse(site int, u Use, h holder) {
	if a.size() < largeBytes {
		return
	}
	small := lenBytes(h.View)*smallShare <= a.size()
	a.reused = a.reused || u.How&Reuses != 0 || u.How&Fills != 0 && a.size() < hugeBytes
	a.hidden = a.hidden || !small && u.How&(Hides|Cuts) == Hides
	if !small && (u.How&Cuts != 0 || u.How&Keeps != 0 && !slices.ContainsFunc(a.holders, func(other holder) bool { return other.Len < h.Len })) {
		a.cut = site
	}
	if small && u.How&Keeps != 0 && !plan.Vars[u.Var].Copied {
		a.checkRetained(site, func(candidate holder) bool { return candidate == h })
	}
}

// needed reports whether the program may still use a variable.
func (v *variable) needed() bool {
	return v.frame == nil || plan.Vars[v.id].ByAddress || plan.Sites[v.frame.site].Pos <= plan.Vars[v.id].LastUse
}

// checkRetained reports the first holder that is in use, if all that are still
// needed are small and it has outlived the call that made the array.
func (a *array) checkRetained(site int, inUse func(holder) bool) {
	if a.size() < largeBytes || !a.wasFilled || a.reused || a.hidden || onStack(a.whole.Addr) {
		return
	}
	kept := 0
	for _, h := range a.holders {
		if h.needed() || a.size() < hugeBytes {
			if kept += lenBytes(h.View); h.partial {
				return
			}
		}
	}
	at := slices.IndexFunc(a.holders, inUse)
	if at < 0 || kept == 0 || kept*smallShare > a.size() {
		return
	}
	h := a.holders[at]
	if h.frame != nil && a.frame.inUse() && a.size() < vastBytes {
		return
	}
	s := Sighting{What: OnlyHolder, Site: cmp.Or(a.cut, site), Step: recorded, Len: lenBytes(h.View), Count: a.size()}
	if s.Name, s.Func = h.title(); plan.Sites[running.top.site].Kind != "end" {
		s.Step = max(0, recorded-1)
	}
	if !sighted[s.Key()] {
		update(s)
	}
}
