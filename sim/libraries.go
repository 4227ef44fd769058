package sim

// libraries holds how other languages' lists choose a capacity when they are full.
var libraries = map[string]struct {
	title string
	grow  func(Elem, Step) int64
}{
	"c++":    {"C++ vector (libstdc++ 12)", growVector},
	"rust":   {"Rust Vec (1.95)", growVec},
	"java":   {"Java ArrayList (OpenJDK 17)", growArrayList},
	"python": {"Python list (CPython 3.11)", growList},
}

func growVector(_ Elem, s Step) int64 { return max(2*s.OldLen, s.Need) }

func growVec(e Elem, s Step) int64 {
	least := int64(4)
	if e.Size == 1 {
		least = 8
	} else if e.Size > 1024 {
		least = 1
	}
	return max(2*s.OldCap, s.Need, least)
}

func growArrayList(_ Elem, s Step) int64 {
	if s.OldCap == 0 {
		return max(10, s.Need)
	}
	return max(s.OldCap+s.OldCap/2, s.Need)
}

func growList(_ Elem, s Step) int64 {
	roomy := (s.Need + s.Need/8 + 6) / 4 * 4
	switch {
	case s.OldCap == 0 && s.Add > 1: // extend of an empty list
		return s.Need + s.Need%2
	case s.Add > roomy-s.Need: // another batch like this would not fit anyway
		return (s.Need + 3) / 4 * 4
	}
	return roomy
}
