package doc

// Level is one picture of a [Scene] that can be clicked into.
type Level struct {
	Name  string
	Above int // the level that it opens from
	Scene *Scene
	Areas []Area
}

// Area is a part of a [Level] that answers to the pointer and the keyboard.
type Area struct {
	X, Y, W, H int
	Tip        string
	Opens      int // a level, or 0 for none
}

// Sample is the memory under a stack of names, as pprof shows it.
type Sample struct {
	Stack                 []string // the innermost first
	Bytes, Blocks, Unused int64
}
