package probe

import (
	"bytes"
	"reflect"
	"slices"

	"github.com/slicelab/slicelab/internal/live"
)

// An append is watched in one of three ways, chosen so that the compiler treats
// it as it does untraced:
//
//	o := Before(site, s); s = append(s, x); After(f, site, o, s)
//	Around(f, site, Before(site, s), append(s, x), s)     where s can be evaluated twice
//	Close(f, site, append(Open(site, g()), x))

// Operand is a slice as it was before a statement.
type Operand struct {
	words   live.Words
	cap     int
	watched bool
	spare   []byte // a copy of what lay past its length
}

// openOperand is an [Operand] that has no variable to wait in.
type openOperand struct {
	site int
	lane *lane
	live.View
	spare, pin []byte
}

type growth struct {
	Append
	from, to *array
}

var (
	operands []openOperand
	appends  int             // seen so far
	growths  = map[int]int{} // reallocations by site
	// The reallocations of a spent append are still shown, until it is silent too.
	silent [MaxSites]bool
)

//go:norace
func isSilent(site int) bool { return silent[site] }

// Before notes a slice that is about to be appended or assigned to.
//
//go:noinline
func Before[S ~[]E, E any](site int, s S) Operand {
	words := live.WordsOf(s)
	o := Operand{words: *live.Hide(&words), cap: cap(s), watched: !Spent(site)}
	if o.watched {
		o.spare = bytes.Clone(headerOf(s).bytes(len(s), cap(s)))
	}
	return o
}

// Unseen stands for [Before] where it is too early to evaluate the slice.
func Unseen(site int) Operand { return Operand{watched: !Spent(site)} }

// After notes what an append left in its variable.
//
//go:noinline
func After[S ~[]E, E any](f *Frame, site int, o Operand, s S) {
	if !o.watched && (cap(s) == o.cap || isSilent(site)) {
		return
	}
	lock()
	defer mu.Unlock()
	// If a call among the elements changed the slice first, what was noted is out of date.
	old, listed := header{o.words, reflect.TypeFor[S]()}.view(), plan.Sites[site].Listed
	if listed == 0 || old.Len+listed == len(s) {
		f.appended(site, old, o.spare, headerOf(s), "")
	}
}

// Around is [After] within an expression. It can swap in the model's capacity.
//
//go:noinline
func Around[S ~[]E, E any](f *Frame, site int, o Operand, s, old S) S {
	if !o.watched && (cap(s) == cap(old) || isSilent(site)) {
		return s
	}
	lock()
	defer mu.Unlock()
	return conclude(f, site, headerOf(old).view(), o.spare, s)
}

// Open is [Before] for a slice that can be evaluated only once.
//
//go:noinline
func Open[S ~[]E, E any](site int, s S) S {
	if isSilent(site) {
		return s
	}
	lock()
	defer mu.Unlock()
	o := openOperand{site: site, lane: running, View: headerOf(s).view(), spare: Before(site, s).spare}
	if following() {
		o.pin = memory.Bytes(o.Addr, 0)
	}
	operands = append(operands, o)
	return s
}

// Close is [Around] for an append that began with [Open].
//
//go:noinline
func Close[S ~[]E, E any](f *Frame, site int, s S) S {
	if isSilent(site) {
		return s
	}
	lock()
	defer mu.Unlock()
	for i, o := range slices.Backward(operands) {
		if o.site == site && o.lane == running {
			operands = slices.Delete(operands, i, i+1)
			if Spent(site) && !plan.Sites[site].Regrow {
				silent[site] = true
			}
			return conclude(f, site, o.View, o.spare, s)
		}
	}
	return s
}

func conclude[S ~[]E, E any](f *Frame, site int, old live.View, spare []byte, s S) S {
	place := ""
	if plan.Sites[site].Regrow && len(s) > old.Cap {
		s, place = regrow(f, site, old, s)
	}
	f.appended(site, old, spare, headerOf(s), place)
	return s
}

func (f *Frame) appended(site int, old live.View, spare []byte, result header, place string) {
	now := result.view()
	if now.Len < old.Len || now.Elem().Size() == 0 {
		return
	}
	if appends++; following() && begun {
		f.followAppend(site, old, now, place)
	}
	if !Spent(site) {
		round(site)
		senseAppend(site, old, spare, result)
	} else if !plan.Sites[site].Regrow && (stopped || running == unfollowed || !begun || growths[site] > maxGrowths ||
		recorded >= MaxSteps) {
		silent[site] = true
	}
}

const appendsPerStep = 64

// followAppend brings the arrays of the steps up to date.
func (f *Frame) followAppend(id int, old, now live.View, place string) {
	site, moved, watching := plan.Sites[id], now.Cap != old.Cap, f.watching()
	if moved {
		growths[id]++
	}
	if !watching && (!moved || growths[id] > maxGrowths || recorded >= MaxSteps) {
		return
	}
	if f.isFollowed() {
		running.top = f
	}
	var from, to *array
	if old.Cap > 0 {
		from = adopt(old)
	}
	if to = from; moved {
		to = born(now)
	}
	if moved && !site.Library {
		running.grown = append(latest(running.grown, appendsPerStep-1),
			growth{Append{Growth: growthOf(old, now.Len, place),
				Site: id, NewCap: int64(now.Cap), OnStack: onStack(now.Addr), Regrown: site.Regrow}, from, to})
		if !watching {
			spendSteps(false) // for one step that shows it
		}
	}
	if to != nil && !site.Shifts {
		to.appendedAt, to.appendedTo = now.At(old.Len), now.At(now.Len)
	}
	if watching && from != nil && now.Len > old.Len {
		f.checkAppend(id, old, now, from, to)
	}
}

// latest drops all but the last n of a list, and leaves no pointer to the others in its array.
func latest[T any](list []T, n int) []T { return slices.Delete(list, 0, max(0, len(list)-n)) }
