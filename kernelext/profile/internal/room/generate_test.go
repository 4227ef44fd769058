package room_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A home is where a generated function keeps its slice. In all pieces, S stands for that slice.
type home struct{ slice, results, birth, end string }

var homes = []home{
	{"s", "[]int", "var s []int", "return s"},
	{"s", "[]int", "var s []int", "return s"},
	{"s", "[]int", "s := []int{}", "return s"},
	{"s", "[]int", "s := make([]int, 0, 2)", "return s"},
	{"s", "[]int", "s := []int{9}; e.Peek = func() bool { return len(s) == 1 && cap(s) == 1 }", "return s"},
	{"s", "(s []int)", "", "return"},
	{"s", "(s []int)", "defer func() { recover() }()", "return"},
	{"s", "(s []int)", "if n > 0 { s = []int{} }", "return"},
	{"s", "[]int", "var s []int; e.Peek = func() bool { return s == nil }", "return s"},
	{"s", "[]int", "var s []int; e.Pointer = &s", "return s"},
	{"e.Items", "[]int", "", "return e.Items"},
	{"e.Items", "[]int", "", "return e.Items"},
	{"e.Lists[1]", "[]int", "", "return e.Lists[1]"},
	{"e.Next.Items", "[]int", "", "return nil"},
}

var (
	loops = []string{"for _, x := range xs { BODY }", "for _, x := range xs { BODY }",
		"for _, x := range e.Source { BODY }",
		"for i := 0; i < len(xs); i++ { x := xs[i]; BODY }", "for i := 1; i < len(xs); i++ { x := xs[i]; BODY }",
		"for i := len(xs) - 1; i >= 0; i-- { x := xs[i]; BODY }", "for x := 0; x < n; x++ { e.Tick(); BODY }",
		"for x := range n { e.Tick(); BODY }",
		"for x := range 5 { BODY }", "for _, x := range xs { for range xs { if x == 3 { BODY } } }",
		"for x := range e.Stream(xs) { BODY }",
		"for _, x := range e.Next.Source { BODY }", "for _, x := range xs { xs := xs[:0]; _ = xs; BODY }"}
	// around go before and after an append.
	around = []string{"", "", "", "", "", "", "e.Log(S == nil)", "e.Log(len(S))", "e.Log(len(e.Lists))", "e.Look()",
		"e.Yield()", "e.Flush(x)",
		"if x%2 == 1 { continue }", "if x == 3 { break }", "if x == 0 { END }", "if x == 3 { return nil }",
		"if x == 0 { panic(x) }",
		"if S != nil { S = append(S, -1) }", "if len(S) > 0 { e.Log(S[0]) }",
		"if len(S) < 2 { e.Log(cap(S) == 2 && FIXED) }", "n--"}
	values = []string{"x", "x", "x", "x + 1", "x, x", "len(e.Lists)", "xs[x]", "10 / x", "e.Push(x)", "e.Look()",
		"e.Count(S == nil)", "len(S)", "1 << x"}
	appends = []string{"ADD", "ADD", "ADD", "if x > 2 { ADD }", "e.Lock(); ADD; e.Unlock()",
		"switch x { case 1: ADD; default: ADD }"}
	sums = []string{"for _, row := range e.Rows { S = append(S, row...) }",
		"for i := range e.Rows { if i > 0 { S = append(S, 0) }; S = append(S, e.Rows[i]...) }",
		"for _, row := range e.Rows { e.Rows[1] = nil; S = append(S, row...) }"}
	// outside go before and after the loop.
	outside = []string{"", "", "", "", "", "", "S = append(S, 7)", "if n == 3 { S = append(S, 7) }", "e.Log(S == nil)",
		"if n < 0 { END }",
		"S = append(S, xs...)", "for _, x := range xs { S = append(S, x) }", "e.Flush(3)"}
	writers = []string{"var b strings.Builder", "var b bytes.Buffer", "b := new(bytes.Buffer)"}
	writes  = []string{"b.WriteByte(byte(x))", "b.WriteString(e.Word)", "fmt.Fprint(AT, x)",
		"if x > 2 { b.WriteString(`ab`) }", "e.Show(AT); b.WriteByte(1)"}
)

// generate returns the source of small functions, F0 and on, that fill a slice or a writer.
func generate(random *rand.Rand, functions int) string {
	pick := func(list []string) string { return list[random.IntN(len(list))] }
	var source strings.Builder
	source.WriteString("package funcs\n\nimport (\"bytes\"; \"fmt\"; \"strings\"; " +
		"\"m/world\")\n\nvar All = []world.Func{")
	for i := range functions {
		fmt.Fprintf(&source, "F%d,", i)
	}
	source.WriteString("}\n")
	for i := range functions {
		h := homes[random.IntN(len(homes))]
		add := strings.ReplaceAll(pick(appends), "ADD", "S = append(S, "+pick(values)+")")
		code := strings.ReplaceAll(pick(loops), "BODY", "_ = x; "+pick(around)+"; "+add+"; "+pick(around))
		if i%12 == 0 {
			code = pick(sums)
		}
		if i%3 == 2 { // near enough to what may be reserved for that one piece decides
			h = homes[random.IntN(10)]
			code = strings.ReplaceAll(pick(loops), "BODY", "_ = x; "+pick(around)+"; S = append(S, "+pick(values)+")")
		}
		code = strings.Join([]string{h.birth, pick(outside), code, pick(outside), h.end}, "\n")
		if i%8 == 1 {
			h.results, code = "[]int", generateWriter(pick)
		}
		code = strings.NewReplacer("END", h.end, "FIXED", fmt.Sprint(strings.Contains(h.birth, "make")), "S ",
			h.slice+" ", "(S", "("+h.slice).Replace(code)
		fmt.Fprintf(&source, "\nfunc F%d(e *world.World, xs []int, n int) %s {\n%s\n}\n", i, h.results, code)
	}
	return source.String()
}

func generateWriter(pick func([]string) string) string {
	birth, at, end := pick(writers), "&b", "e.Log(b.String())"
	switch {
	case strings.Contains(birth, "Builder"):
		end = pick([]string{end, end, "c := b; c.WriteByte(0)"})
	case strings.Contains(birth, "new"):
		at = "b"
		fallthrough
	default:
		end = pick([]string{end, "e.Log(b.Bytes() == nil)"})
	}
	loop := strings.ReplaceAll(pick(loops), "BODY", "_ = x; "+strings.ReplaceAll(pick(writes), "AT", at))
	return birth + "\n" + loop + "\n" + end + "\nreturn nil"
}
