package sim

import "errors"

// MaxPeriods bounds the History of a [Slice].
const MaxPeriods = 512

// Period is the values that a [Slice] had after each of the operations First to Last, counted from 1.
type Period struct {
	First int64 `json:"first"`
	Last  int64 `json:"last"`
	Len   Range `json:"len"`
	Cap   Range `json:"cap"`
	Alive Range `json:"alive"`
}

// Range is the least and the greatest of some values.
type Range struct {
	Min int64 `json:"min"`
	Max int64 `json:"max"`
}

func (r *Range) include(other Range) { r.Min, r.Max = min(r.Min, other.Min), max(r.Max, other.Max) }

func (p *Period) include(next *Period) {
	p.Last = next.Last
	p.Len.include(next.Len)
	p.Cap.include(next.Cap)
	p.Alive.include(next.Alive)
}

// record adds an operation to the history. When that is full, neighbours are
// joined in pairs, so memory is bounded and no peak is lost.
func (s *Slice) record() {
	if s.Allocated < 0 {
		panic(errors.New("the slice has allocated more bytes than an int64 can count"))
	}
	s.Operations++
	now := Period{s.Operations, s.Operations, Range{s.Len, s.Len}, Range{s.Cap, s.Cap}, Range{s.Alive, s.Alive}}
	periods := len(s.History)
	if periods > 0 && s.Operations <= int64(periods)*s.History[0].Last { // the last period has room
		s.History[periods-1].include(&now)
		return
	}
	if periods == MaxPeriods {
		for i := range periods / 2 {
			s.History[i] = s.History[2*i]
			s.History[i].include(&s.History[2*i+1])
		}
		s.History = s.History[:periods/2]
	}
	s.History = append(s.History, now)
}
