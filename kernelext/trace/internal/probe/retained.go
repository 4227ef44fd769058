package probe

import (
	"slices"

	"github.com/slicelab/slicelab/internal/live"
)

const (
	largeBytes = 8 << 10
	// A variable that is in scope but done with keeps nothing alive. That is worth
	// telling only of an array of this size.
	hugeBytes  = 1 << 20
	smallShare = 16 // a part is small if it is at most one in this many bytes
)

// retention is what decides whether a small part keeps a large array alive.
type retention struct {
	wasFilled bool // a length has covered much of it, so it is no mere reserve
	reused    bool
	hidden    bool // something unseen may hold it too
	cutLine   int
}

func lenBytes(v live.View) int { return int(v.At(v.Len) - v.Addr) }

func (a *array) noteLength(v live.View) { a.wasFilled = a.wasFilled || 2*lenBytes(v) >= a.size() }

func (a *array) noteUse(site Site, u Use, h holder) {
	if a.size() < largeBytes {
		return
	}
	small := lenBytes(h.View)*smallShare <= a.size()
	a.reused = a.reused || u.How&Reuses != 0
	a.hidden = a.hidden || !small && u.How&(Hides|Cuts) == Hides
	if !small && (u.How&Cuts != 0 || u.How&Keeps != 0 && !slices.ContainsFunc(a.holders, func(other holder) bool { return other.Len < h.Len })) {
		a.cutLine = site.Line
	}
	if small && u.How&Keeps != 0 && !plan.Vars[u.Var].Copied {
		a.checkRetained(site.Line, func(candidate holder) bool { return candidate == h })
	}
}

// needed reports whether the program may still use a variable.
func (v *variable) needed() bool {
	return v.frame == nil || plan.Sites[v.frame.site].Pos <= plan.Vars[v.id].LastUse
}

// checkRetained reports the first holder that is in use, if all that are still
// needed are small.
func (a *array) checkRetained(line int, inUse func(holder) bool) {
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
	if a.cutLine != 0 {
		line = a.cutLine
	}
	h := a.holders[at]
	f := finding("retained", line, "%s holds %d bytes, yet it is all that keeps an array of %d bytes alive.", h.title(current), lenBytes(h.View), a.size())
	if plan.Sites[current.site].Kind != "end" {
		f.Step = max(0, recorded-1)
	}
	report(f)
}
