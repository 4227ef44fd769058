package sim

// releases has a row for each release whose rules are known. A row says what
// changed since the row before it.
var releases = [...]func(*rules){
	12: func(r *rules) {
		r.classes, r.growPanic = classesOf112, ErrGrowCap
		r.doublesBelow, r.doublingOf, r.beyond = 1024, "len", RuleQuarter
	},
	13: unchanged,
	14: unchanged,
	15: unchanged,
	16: func(r *rules) { r.classes, r.doublingOf = classesOf116, "cap" },
	17: unchanged,
	18: func(r *rules) { r.doublesBelow, r.beyond = 256, RuleSmooth },
	19: unchanged,
	20: func(r *rules) { r.growPanic = ErrGrowLen },
	21: unchanged,
	22: func(r *rules) { r.mallocHeader, r.zeroCopyBytes = true, true },
	23: unchanged,
	24: unchanged,
	25: func(r *rules) { r.stackBuffer = true },
	26: func(r *rules) { r.returnedBuffer = true },
	27: unchanged,
}

// The releases whose rules are known. Later ones are assumed to follow Newest.
const (
	Oldest Release = 12
	Newest Release = Release(len(releases) - 1)
)

// rules is all that differs between releases.
type rules struct {
	classes        sizeClasses
	doublesBelow   int64
	doublingOf     string // "len" or "cap"
	beyond         Rule   // how a slice grows once it no longer doubles
	growPanic      Panic
	mallocHeader   bool
	zeroCopyBytes  bool // a []byte(s) that is only read shares the string's bytes
	stackBuffer    bool
	returnedBuffer bool
}

func unchanged(*rules) {}

var rulesOf = func() (all [len(releases)]rules) {
	for r := Oldest; r <= Newest; r++ {
		all[r] = all[r-1]
		releases[r](&all[r])
	}
	return all
}()

func (t Target) rules() *rules { return &rulesOf[min(max(t.Go, Oldest), Newest)] }

// Rules is the numbers behind a target's growth, as an explanation states them.
type Rules struct {
	DoublesBelow int64  `json:"doublesBelow"`
	DoublingOf   string `json:"doublingOf"`  // "len" or "cap": which is compared with DoublesBelow
	HeaderAbove  int64  `json:"headerAbove"` // see [Target.HeaderAbove]
	WordSize     int64  `json:"wordSize"`
	MaxAlloc     int64  `json:"maxAlloc"`
}

// Rules returns the numbers that hold on the target.
func (t Target) Rules() Rules {
	below, of := t.Doubling()
	return Rules{DoublesBelow: below, DoublingOf: of, HeaderAbove: t.HeaderAbove(), WordSize: t.WordSize(), MaxAlloc: t.MaxAlloc()}
}
