package sandbox

import (
	"go/types"
	"math"
	"reflect"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/tools/go/ssa"
)

// linked are real functions that a program can call. They take and return only numbers, bools and new strings.
var linked = map[string]any{
	"math.Abs": math.Abs, "math.Ceil": math.Ceil, "math.Floor": math.Floor, "math.Inf": math.Inf, "math.Log": math.Log,
	"math.Log2": math.Log2, "math.Max": math.Max, "math.Min": math.Min, "math.Mod": math.Mod, "math.NaN": math.NaN,
	"math.Pow": math.Pow, "math.Round": math.Round, "math.Sqrt": math.Sqrt,

	"strconv.Itoa": strconv.Itoa, "strconv.FormatInt": strconv.FormatInt, "strconv.Quote": strconv.Quote,

	"strings.Compare": strings.Compare, "strings.ContainsAny": strings.ContainsAny, "strings.Count": strings.Count,
	"strings.EqualFold": strings.EqualFold, "strings.Index": strings.Index, "strings.IndexAny": strings.IndexAny,
	"strings.IndexByte": strings.IndexByte, "strings.IndexRune": strings.IndexRune,
	"strings.LastIndex": strings.LastIndex, "strings.LastIndexByte": strings.LastIndexByte,
	"strings.ToLower": strings.ToLower, "strings.ToUpper": strings.ToUpper,

	"unicode.IsDigit": unicode.IsDigit, "unicode.IsLetter": unicode.IsLetter, "unicode.IsLower": unicode.IsLower,
	"unicode.IsNumber": unicode.IsNumber, "unicode.IsPunct": unicode.IsPunct, "unicode.IsSpace": unicode.IsSpace,
	"unicode.IsUpper": unicode.IsUpper, "unicode.ToLower": unicode.ToLower, "unicode.ToUpper": unicode.ToUpper,

	"unicode/utf8.DecodeRuneInString": utf8.DecodeRuneInString, "unicode/utf8.RuneLen": utf8.RuneLen,
	"unicode/utf8.DecodeLastRuneInString": utf8.DecodeLastRuneInString, "unicode/utf8.ValidString": utf8.ValidString,
	"unicode/utf8.RuneCountInString": utf8.RuneCountInString,
}

// intrinsics runs a function that has no body.
func (m *machine) intrinsics(fn *ssa.Function, args []value) value {
	switch fn.Name() {
	case stopName:
		panic(m.problem)
	case "refuse":
		m.stop(Outside, m.read(args[0]))
	case "write":
		m.write(&m.Stdout, m.read(args[0]))
	case "Sprint", "Sprintln":
		return m.newString(m.sprintAll(m.elements(args[0].(header)), fn.Name() == "Sprintln"))
	case "sprintf":
		return m.newString(m.sprintf(m.read(args[0]), m.elements(args[1].(header))))
	case "length":
		return args[0].(boxed).value.(header).len
	case "swap":
		s := args[0].(boxed).value.(header)
		i, j := s.pointer(args[1].(int64)), s.pointer(args[2].(int64))
		x, y := m.load(i), m.load(j)
		m.store(i, y)
		m.store(j, x)
	case "sortValues":
		s := args[0].(boxed).value.(header)
		for i, v := range slices.SortedFunc(slices.Values(m.elements(s)), m.compare) {
			m.store(s.pointer(int64(i)), v)
		}
	case "sortBy":
		if isStable := args[3].(bool); isStable {
			sort.Stable(sorter{m, args})
		} else {
			sort.Sort(sorter{m, args})
		}
	default:
		return m.callLinked(fn, args)
	}
	return nil
}

// sorter is sortBy(n, less, swap, stable). The real sort makes equal elements end where Go leaves them.
type sorter struct {
	*machine
	args []value
}

func (s sorter) Len() int           { return int(s.args[0].(int64)) }
func (s sorter) Less(i, j int) bool { return s.call(s.args[1], nil, int64(i), int64(j)).(bool) }
func (s sorter) Swap(i, j int)      { s.call(s.args[2], nil, int64(i), int64(j)) }

func (m *machine) callLinked(fn *ssa.Function, args []value) value {
	f := reflect.ValueOf(linked[fn.String()])
	var in []reflect.Value
	for i, arg := range args {
		in = append(in, reflect.ValueOf(m.native(arg, fn.Signature.Params().At(i).Type())).Convert(f.Type().In(i)))
	}
	var results tuple
	for _, out := range f.Call(in) {
		switch {
		case out.CanInt():
			results = append(results, out.Int())
		case out.Kind() == reflect.String:
			results = append(results, m.newString(out.String()))
		default:
			results = append(results, out.Interface())
		}
	}
	return results.single()
}

// native returns a number, a bool or a string as the Go value that prints alike.
func (m *machine) native(v value, t types.Type) any {
	if _, isText := v.(text); isText {
		return m.read(v)
	}
	if t.Underlying().(*types.Basic).Kind() == types.Float32 {
		return float32(v.(float64))
	}
	return v
}
