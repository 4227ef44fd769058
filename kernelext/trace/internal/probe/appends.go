package probe

import (
	"reflect"

	"github.com/slicelab/slicelab/internal/live"
)

// An append is watched in one of three ways, chosen so that the compiler treats
// it as it does untraced:
//
//	Before(f, site, s); s = append(s, x); After(f, site, s)
//	Both(f, site, append(s, x), s)              where s can be evaluated twice
//	Result(f, site, append(Pass(f, site, g()), x))

type operand struct {
	site int
	live.View
	pin []byte
}

type growth struct {
	Append
	from, to *array
}

var (
	operands []operand       // of the appends under way
	grown    []growth        // since the last step
	growths  = map[int]int{} // reallocations by site
)

func viewOf[S any](s S) live.View {
	words := live.WordsOf(s)
	return memory.ViewOf("", words.As(reflect.TypeFor[S]()))
}

// Before notes the slice that is about to be appended to.
//
//go:noinline
func Before[S ~[]E, E any](_ *Frame, site int, s S) {
	mu.Lock()
	defer mu.Unlock()
	o := operand{site: site, View: viewOf(s)}
	if following() {
		o.pin = memory.Bytes(o.Addr, 0)
	}
	operands = append(operands, o)
}

// After notes what an append left in its variable.
//
//go:noinline
func After[S ~[]E, E any](f *Frame, site int, s S) {
	mu.Lock()
	defer mu.Unlock()
	// If a call among the elements changed the slice first, what was noted is out of date.
	listed := plan.Sites[site].Listed
	if old, ok := takeOperand(site); ok && (listed == 0 || old.Len+listed == len(s)) {
		f.appended(site, old.View, viewOf(s), "")
	}
}

// Pass is [Before] within an expression.
//
//go:noinline
func Pass[S ~[]E, E any](f *Frame, site int, s S) S {
	Before(f, site, s)
	return s
}

// Result is [After] within an expression. It can swap in the model's capacity.
//
//go:noinline
func Result[S ~[]E, E any](f *Frame, site int, s S) S {
	mu.Lock()
	defer mu.Unlock()
	if old, ok := takeOperand(site); ok {
		return result(f, site, old.View, s)
	}
	return s
}

// Both is [Pass] and [Result] in one.
//
//go:noinline
func Both[S ~[]E, E any](f *Frame, site int, s, old S) S {
	mu.Lock()
	defer mu.Unlock()
	return result(f, site, viewOf(old), s)
}

func result[S ~[]E, E any](f *Frame, site int, old live.View, s S) S {
	place := ""
	if plan.Sites[site].Regrow && len(s) > old.Cap {
		s, place = regrow(f, site, old, s)
	}
	f.appended(site, old, viewOf(s), place)
	return s
}

// Made notes the result of a make.
//
//go:noinline
func Made[S ~[]E, E any](f *Frame, line int, s S) S {
	mu.Lock()
	defer mu.Unlock()
	if v := viewOf(s); (f.watching() || f == nil && following()) && v.End() > v.Addr {
		a := born(v)
		a.noteLength(v)
		if v.Len > 0 {
			a.zeros = &zeroRun{line: line, n: v.Len}
		}
	}
	return s
}

// takeOperand skips the operands of appends that a panic cut short.
func takeOperand(site int) (operand, bool) {
	for i := len(operands) - 1; i >= 0; i-- {
		if o := operands[i]; o.site == site {
			clear(operands[i:])
			operands = operands[:i]
			return o, true
		}
	}
	return operand{}, false
}

func (f *Frame) appended(site int, old, now live.View, place string) {
	moved := now.Cap != old.Cap
	if !following() || now.Len < old.Len || now.Elem().Size() == 0 {
		return
	}
	if moved {
		growths[site]++
	}
	watching := f.watching()
	if !watching && (!moved || growths[site] > maxGrowths || recorded >= MaxSteps) {
		return
	}
	if f != nil && f.followed {
		current = f
	}
	var from, to *array
	if old.Cap > 0 {
		from = adopt(old)
	}
	if to = from; moved {
		to = born(now)
		s := plan.Sites[site]
		grown = append(grown[max(0, len(grown)-appendsPerStep+1):], growth{Append{Growth: growthOf(old, now.Len, place),
			Line: s.Line, NewCap: int64(now.Cap), OnStack: onStack(now.Addr), Regrown: s.Regrow}, from, to})
	}
	if to != nil && !plan.Sites[site].Library {
		to.appendedAt, to.appendedTo = now.At(old.Len), now.At(now.Len)
	}
	if watching && to != nil {
		f.checkAppend(plan.Sites[site], old, now, from, to)
	}
}

const appendsPerStep = 4
