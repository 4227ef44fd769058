package sim

// releases has a row for each release whose rules are known. A row says what
// changed since the row before it.
var releases = [...]func(*rules){
	12: func(r *rules) {
		r.classes, r.growPanic = classesOf112, ErrGrowCap
		r.doublesBelow, r.doublingOf, r.beyond = 1024, "len", RuleQuarter
		r.builderCalls, r.builderPanic = "makeslice", ErrMakeCap
		r.guesser, r.roundupFile = "growslice", "runtime/msize.go"
		r.tables = tableNames{"runtime/sizeclasses.go", "size_to_class8", "size_to_class128", "class_to_size"}
	},
	13: unchanged,
	14: unchanged,
	15: unchanged,
	16: func(r *rules) { r.classes, r.doublingOf = classesOf116, "cap" },
	17: func(r *rules) { r.makeFillsStackLimit = true },
	18: func(r *rules) { r.doublesBelow, r.beyond = 256, RuleSmooth },
	19: func(r *rules) { r.bufferDoubles = true },
	20: func(r *rules) { r.growPanic = ErrGrowLen },
	21: func(r *rules) { r.builderCalls, r.builderPanic, r.tagSuffix = "bytealg_MakeNoZero", ErrMakeLen, ".0" },
	22: func(r *rules) {
		r.mallocHeader, r.zeroCopyBytes, r.emptyCloneShares = true, true, true
		r.guesser, r.roundupFile = "nextslicecap", "runtime/msize_allocheaders.go"
	},
	23: func(r *rules) { r.builderRounds, r.roundupFile = true, "runtime/msize.go" },
	24: func(r *rules) { r.emptyCloneShares = false },
	25: func(r *rules) {
		r.stackBuffer = true
		r.tables = tableNames{
			"internal/runtime/gc/sizeclasses.go",
			"SizeToSizeClass8",
			"SizeToSizeClass128",
			"SizeClassToSize",
		}
	},
	26: func(r *rules) { r.returnedBuffer = true },
	27: func(r *rules) { r.functionPerClassUpTo = 80 },
}

// The releases whose rules are known. Later ones are assumed to follow Newest.
const (
	Oldest Release = 12
	Newest Release = Release(len(releases) - 1)
)

// rules is all that differs between releases.
type rules struct {
	// The runtime.
	classes      sizeClasses
	doublesBelow int64
	doublingOf   string // "len" or "cap"
	beyond       Rule   // how a slice grows once it no longer doubles
	growPanic    Panic
	mallocHeader bool

	// The compiler.
	zeroCopyBytes       bool // a []byte(s) that is only read shares the string's bytes
	stackBuffer         bool // for an append, and for a make of variable size
	returnedBuffer      bool
	makeFillsStackLimit bool // a make on the stack may reach MaxStackMake, not only come close

	// bytes.Buffer and strings.Builder.
	bufferDoubles bool // and rounds up to the block; before, it took exactly twice plus n
	builderRounds bool
	builderPanic  Panic

	emptyCloneShares bool // slices.Clone of an empty slice keeps its array alive

	// The source, for a [Walk].
	tagSuffix            string
	guesser              string
	builderCalls         string
	roundupFile          string
	tables               tableNames
	functionPerClassUpTo int64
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
	return Rules{
		DoublesBelow: below,
		DoublingOf:   of,
		HeaderAbove:  t.HeaderAbove(),
		WordSize:     t.WordSize(),
		MaxAlloc:     t.MaxAlloc(),
	}
}
