package footprint

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"github.com/slicelab/slicelab/internal/live"
)

// A loss is large if it is this many bytes, and one part in this many of the whole.
const (
	leastLoss  = 1 << 10
	leastShare = 100
)

type losses map[lossKey]*loss

type lossKey struct {
	owner *route
	kind  LossKind
}

type loss struct {
	Loss
	holders map[*route]int64 // the bytes that each uses
}

// canChange reports whether the user can write the change that makes a route let go.
func (r *route) canChange() bool {
	switch r.kind {
	case reflect.Slice, reflect.String, reflect.Map, buffer, pastLen:
		return r.access == own && r.walk != untyped
	case reflect.Pointer:
		return r.access == own && r.walk == typed && !r.target.pinned
	}
	return false
}

// describe returns a loss at a route, without its bytes.
func (r *route) describe(kind LossKind) Loss {
	if r.kind == pastLen {
		kind = PastLen
	}
	if r.walk == stale {
		r = r.parent
	}
	l := Loss{Kind: kind, Path: r.Path.Path, Type: typeName(r.typ), Text: r.kind == reflect.String}
	if r.holder != nil {
		l.Holder = typeName(r.holder)
	}
	return l
}

// add notes n times the bytes of each, which are freed if all the sights let go.
func (all losses) add(kind LossKind, sights []*claims, owner *route, each Loss, n int64) *loss {
	key := lossKey{owner, kind}
	if all[key] == nil {
		all[key] = &loss{owner.describe(kind), map[*route]int64{}}
	}
	l := all[key]
	l.Frees, l.Bytes, l.Used = l.Frees+n*each.Frees, l.Bytes+n*each.Bytes, l.Used+n*each.Used
	for _, s := range sights {
		for _, holder := range s.route.holders {
			l.holders[holder] += n * int64(s.used-s.from)
		}
	}
	return l
}

// note takes n blocks that are seen alike, and the parts of one.
func (all losses) note(heap *live.Heap, sights []*claims, owner *claims, p Parts, n int64) {
	r, each := owner.route, Loss{Frees: p.Bytes, Bytes: p.Bytes, Used: p.Used + p.Padding}
	if r.walk == stale {
		all.add(Outside, sights, r, each, n)
	}
	if r.walk != typed || r.kind == reflect.Map || r.kind == groups || owner.Tiny() {
		return
	}
	for _, s := range sights { // each header needs a copy of its own
		each.Frees -= int64((s.repeats + 1) * heap.RoundUp(s.used-s.from, owner.Pointers))
		if !s.route.canChange() && s.route.kind != outside {
			each.Frees = 0
		}
	}
	switch {
	case each.Frees <= 0:
	case p.Unseen > p.Spare:
		all.add(Piece, sights, r, each, n)
	case p.Spare > 0:
		all.add(Roomy, sights, r, each, n)
	}
	if size := r.target.size; r.bestFields != nil && r.bestSize < size && p.Unseen == 0 {
		reordered := heap.RoundUp((owner.end-owner.from)/size*r.bestSize, owner.Pointers)
		if each.Frees = p.Bytes - int64(reordered); each.Frees > 0 {
			l := all.add(Padded, nil, r, each, n)
			l.Type, l.Fields, l.Size, l.BestSize = typeName(r.target.typ), r.bestFields, int64(size), int64(r.bestSize)
		}
	}
}

// large returns the losses that are worth a change, and that the user can fix.
func (all losses) large(total int64) []Loss {
	large := []Loss{}
	for _, l := range all {
		holders := slices.SortedFunc(maps.Keys(l.holders), compareRoutes)
		isStuck := slices.ContainsFunc(holders, func(r *route) bool { return !r.canChange() })
		if isStuck || l.Frees < max(leastLoss, total/leastShare) {
			continue
		}
		for _, r := range holders {
			holder := r.describe(Piece)
			if holder.Used = l.holders[r]; r.kind == reflect.Map {
				holder.Kind, holder.Used = SparseMap, l.Used
			}
			if l.Holders = append(l.Holders, holder); holder.Path != l.Path {
				l.With = insert(l.With, holder.Path)
			}
		}
		if len(holders) < 2 {
			l.Holders = nil
		}
		large = append(large, l.Loss)
	}
	slices.SortFunc(large, func(a, b Loss) int {
		return cmp.Or(cmp.Compare(b.Frees, a.Frees), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Kind, b.Kind))
	})
	return large
}
