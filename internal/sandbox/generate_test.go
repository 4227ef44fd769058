package sandbox

import (
	"fmt"
	"maps"
	"math/rand"
	"regexp"
	"strings"
)

// grammar has the ways to write each $symbol. A program's variables are a, b and c
// of type []T, g of [][]T, r of [4]T, the string w, its bytes y and runes z, and the int n.
var grammar = map[string][]string{
	"v": {"a", "b", "c"},
	"d": {"0", "1", "1", "2", "2", "3", "4", "5"},
	"i": {
		"$d",
		"$d",
		"$d",
		"$d",
		"n",
		"n-1",
		"len($v)",
		"len($v)-1",
		"cap($v)",
		"cap($v)+1",
		"len($v)/2",
		"n%3",
		"7/n",
		"uint(n)-1",
		"len(r)",
	},
	"k":   {"$d", "$d", "n", "n-2", "len($v)"},
	"big": {"7", "13", "31", "33", "70", "255", "300", "1100"},
	"e":   {"$lit", "$lit", "$lit", "$lit", "$v[$i]", "r[$i]"},
	"es":  {"$e", "$e", "$e, $e", "$e, $lit, $e", "$lit, $lit, $lit, $lit, $lit"},
	"fresh": {
		"[]$T{$lit, $lit, $lit}",
		"[]$T{$lit, $lit, $lit, $lit, $lit}",
		"[]$T{}",
		"[]$T(nil)",
		"make([]$T, $d)",
		"make([]$T, 2, 8)",
		"make([]$T, $big)",
	},
	"part": {
		"$v",
		"$v",
		"$v",
		"$v[$i:]",
		"$v[:$i]",
		"$v[:$i]",
		"$v[$i:$i]",
		"$v[$i:$i:$i]",
		"$v[:$i:$i]",
		"r[:]",
		"r[$i:$i]",
		"r[:$i:$i]",
		"g[$i]",
		"g[$d][:$i]",
	},
	"s":     {"$part", "$part", "$part", "$fresh", "make([]$T, $i, $i)", "$grown", "$grown", "$grown"},
	"grown": {"append($part, $es)", "append($part, $es)", "append($part, $part...)", "append($s, $e)", "append($part)"},
	"edited": {
		"slices.Clone($part)",
		"slices.Clip($part)",
		"slices.Grow($part, $k)",
		"slices.Grow($v, $big)",
		"slices.Insert($part, $k, $es)",
		"slices.Insert($v, $k, $part...)",
		"slices.Delete($part, $k, $k)",
		"slices.Replace($v, $k, $k, $es)",
		"slices.Replace($v, $k, $k, $part...)",
		"slices.Compact($part)",
		"slices.Concat($part, $part)",
		"slices.Repeat($part, $k)",
	},
	"text": {`""`, `"hello"`, `"héllo, 世界"`, "w", "w[$i:]", "w[:$i]", `w + "ab"`, "string(y)", "string(z[$i:])"},
	"statement": {
		"$v = $s",
		"$v = $s",
		"$v = $grown",
		"$v = $grown",
		"$v = $edited",
		"$v = $edited",
		"$v = $edited",
		"$v, $v = $s, $part",
		"$v = nil",
		"$v[$i] = $e",
		"$v[$i] += $e",
		"$v[$d], $v[$d] = $e, $e",
		"r[$i] = $e",
		"r = [4]$T{$lit, $e}",
		"n = copy($part, $part)",
		"clear($part)",
		"slices.Reverse($part)",
		"slices.Sort($part)",
		"n = slices.Index($v, $e)",
		"n = $i",
		"n++",
		"g = append(g, $part)",
		"g = append(g[:$i], $v, nil)",
		"g[$i] = append(g[$i], $e)",
		"g[$d][$i] = $e",
		"g = slices.Clone(g)",
		"g = [][]$T{{$es}, $v}",
		"g = make([][]$T, $big)",
		"w = $text",
		"y = []byte($text)",
		"z = []rune($text)",
		"y = append(y[:$i], $text...)",
		"y = append(y, w[$i]+200)",
		"n = copy(y, $text)",
		"for i := 0; i < $d; i++ { $v = append($v, $e) }",
		"for range $big { a = append(a, $lit) }",
		"for i := range $v { $v[i] = $e }",
		"for i, x := range $part { if x == $lit { a = append(a[:i], a[i+1:]...); continue }; n += i }",
		"for i, x := range r { r[3-i] = x; if i > n && len(a) > 1 { break } }",
		"for i, x := range w { z = append(z, x); n = i }",
		"{ q := r; q[0] = $e; a := q[1:]; b = append(a[:1], $e) }",
		"fmt.Println($part, $e, $text, $v == nil, slices.Equal($v, $part), slices.Contains($v, $e), r)",
	},
}

var literals = map[string][]string{
	"int": {
		"1",
		"2",
		"2",
		"7",
		"-9",
	},
	"byte":  {"1", "'a'", "200", "200"},
	"int16": {"3", "3", "-4", "30000"},
	"rune":  {"'x'", "'世'", "0"},
	"string": {
		`"a"`,
		`"bc"`,
		`"bc"`,
		`""`,
	},
	"float64": {"0.1", "2", "-1.5", "1e21"},
	"float32": {"0.1", "3"},
	"bool":    {"true", "false"},
	"uint64":  {"1", "1<<61", "9223372036854775807"},
}

var elemTypes = []string{
	"int",
	"int",
	"byte",
	"int16",
	"rune",
	"string",
	"string",
	"float64",
	"float32",
	"bool",
	"uint64",
}

const prelude = "a := $fresh; b := $fresh; var c []$T; g := [][]$T{a, {$lit}}; r := [...]$T{$lit, $lit, $lit, " +
	"$lit}; w := \"gophers\"; var y []byte; var z []rune; n := $d"

var symbol = regexp.MustCompile(`\$[a-zA-Z]+`)

type generator struct {
	*rand.Rand
	elem string
}

func (g generator) write(text string) string {
	return symbol.ReplaceAllStringFunc(text, func(name string) string {
		ways := grammar[name[1:]]
		switch name {
		case "$T":
			return g.elem
		case "$lit":
			ways = literals[g.elem]
		}
		return g.write(ways[g.Intn(len(ways))])
	})
}

// watched has a statement on each line, and its variables escape.
type watched []string

const variables = "&a, &b, &c, &g, &r, &w, &y, &z, &n"

func (p watched) code() string {
	return p[0] + "; _ = fmt.Sprintf(\"%T\", []interface{}{" + variables + "})\n" + strings.Join(p[1:], "\n")
}

// function is the program for the real toolchain, which reports its variables after each line.
func (p watched) function(number int) string {
	return fmt.Sprintf("func p%d() {\n%s; watch(%s); look()\n%s; look()\n}\n", number, p[0], variables,
		strings.Join(p[1:], "; look()\n"))
}

// userGrammar is for programs with functions, in which little escapes. Each function has the slices s and t, and the int n.
var userGrammar = map[string][]string{
	"x": {"s", "s", "t"},
	"start": {
		"var s []$T",
		"var s []$T",
		"var s []$T",
		"s := []$T{}",
		"s := []$T{$lit}",
		"s := make([]$T, 0)",
		"s := make([]$T, 1, 2)",
		"s := []$T(nil)",
	},
	"add": {
		"$x = append($x, $lit)",
		"s = append(s, $lit)",
		"t = append(t, $lit)",
		"s = append(s, $lit, $lit)",
		"t = append(s, $lit)",
		"s = append(s, t...)",
		"for i := 0; i < n; i++ { s = append(s, $lit) }",
		"for i := 0; i < $d; i++ { s = append(s, $lit); $look }",
		"for range t { s = append(s, $lit) }",
		"if n > 2 { s = append(s, $lit) }",
	},
	"look": {
		"fmt.Println(len($x), cap($x))",
		"fmt.Println(cap(s))",
		"n += cap($x)",
		"n += len($x)",
		`fmt.Printf("%d\n", cap(t))`,
	},
	"act": {
		"$add",
		"$add",
		"$add",
		"$add",
		"$add",
		"$add",
		"$look",
		"$look",
		"fmt.Println($x)",
		"s = s[:0]",
		"s = s[len(s)/2:]",
		"t = s",
		"t = s[:len(s):len(s)]",
		"s = nil",
		"kept = $x",
		"for _, e := range $x { fmt.Print(e) }",
		"if len(s) > 0 { s[0] = $lit }",
		"n += copy(t, s)",
		"{ u := append(s, $lit); v := append(s, $lit); fmt.Println(u[len(s)], v[len(s)]) }",
		"for i := 0; i < 2; i++ { var u []$T; u = append(u, $lit); n += cap(u) }",
		"{ b := box{items: s}; b.items = append(b.items, $lit); n += cap(b.items) }",
		"{ var b box; b.push($lit); n += cap(b.items) }",
		"{ p := &s; *p = append(*p, $lit) }",
		"{ m := map[int][]$T{}; m[1] = append(m[1], $lit); n += cap(m[1]) }",
		"{ w := fmt.Sprint(n); y := []byte(w); $bytes; n += cap(y) }",
	},
	"bytes": {
		"",
		"",
		"y[0] = 1",
		"y = append(y, 1)",
		"fmt.Println(y)",
		"fmt.Println(string(y))",
		"n += bytes.IndexByte(y, 1)",
		"n += len(bytes.TrimSpace(y))",
	},
	"runes":  {"", "z[0] = 1", "z = append(z, 1)", "fmt.Println(string(z))", "fmt.Println(z)"},
	"suffix": {"", "", "[1:]", " + w"},
	"acts":   {"$act", "$act\n$act", "$act\n$act\n$act", "$add\n$add\n$act"},
	"call": {
		"$act",
		"$act",
		"$add",
		"$add",
		"s = build($d)",
		"t = build(n)",
		"$x = extend($x, $d)",
		"t = extend(nil, 2)",
		"inspect($x, n)",
		"inspect(nil, 1)",
		"t = named($d)",
		"for i := 0; i < 2; i++ { t = build(i + 1); $look }",
		"for i := 0; i < 2; i++ { inspect(nil, i) }",
		"s = recursive(s, 2)",
		"t = generic(s, $lit)",
		"func() { $add }()",
		"{ f := func(s []$T) int { $one; return cap(s) }; n += f(s) + f(nil) }",
		"n += count($x...)",
		"n += count($lit, $lit)",
		"{ var z sizer = list(s); n += z.size() }",
		"n += list($x).size()",
		"defer func() { $look }()",
		"for e := range slices.Values(t) { s = append(s, e) }",
		"s = slices.Collect(slices.Values(t))",
		"s, t = both($d)",
		"t = wrapped($d).items",
		"{ add := func() { $add }; add(); $act; add() }",
		"t = gather($d)",
		"{ var l list; l.add($lit); n += cap(l) }",
		"n += cap(append(s, $lit))",
		"{ g := make([][]$T, 2); g[0] = append(g[0], $lit); n += cap(g[0]) }",
		"{ var g [][]$T; g = append(g, s); n += cap(g) }",
		"{ var a [2][]$T; a[0] = append(a[0], $lit); n += cap(a[0]) }",
		"{ b := &box{}; b.items = append(b.items, $lit); n += cap(b.items) }",
		"switch n { case 1: $add; case 2: $add; default: $act }",
		"s, t = append(s, $lit), append(t, $lit)",
		"s, t = t, s",
		"t = append(s[:0], $lit)",
		"{ w := fmt.Sprint(n); z := []rune(w); $runes; n += cap(z) }",
		"{ w := \"ab\"; y := []byte(w$suffix); $bytes; n += cap(y) }",
		"slices.Reverse($x)",
		"t = slices.Clone(s)",
		"s = slices.Insert(s, 0, $lit)",
		"n += slices.Index($x, $lit)",
		"s = slices.Clip(s)",
		"s = slices.Grow(s, 1)",
		"s = slices.Delete(s, 0, len(s)/2)",
		"slices.Sort($x)",
		"s = slices.Compact(s)",
		"sort.Slice(s, func(i, j int) bool { return s[i] < s[j] })",
	},
	"one": {"s = append(s, $lit)", "s = s[:0]", "fmt.Println(s)"},
}

var userDeclarations = map[string]string{
	"kept": "var kept []$T",
	"box":  "type box struct{ items []$T }\nfunc (b *box) push(e $T) { b.items = append(b.items, e) }",
	"list": "type list []$T\ntype sizer interface{ size() int }\nfunc (s list) size() int { $one; return cap(s) }\n" +
		"func (s *list) add(e $T) { *s = append(*s, e) }",
	"build":     "func build(n int) []$T {\n$start\nvar t []$T\n$acts\n_ = len(t)\nreturn s\n}",
	"named":     "func named(n int) (s []$T) {\nvar t []$T\n$acts\n_ = len(t)\nreturn\n}",
	"extend":    "func extend(s []$T, n int) []$T {\nvar t []$T\n$acts\n_ = len(t)\nreturn s\n}",
	"inspect":   "func inspect(s []$T, n int) {\nvar t []$T\n$acts\n_ = len(t)\n$look\n}",
	"recursive": "func recursive(s []$T, n int) []$T {\nif n == 0 { return s }\n$one\nreturn recursive(s, n-1)\n}",
	"both":      "func both(n int) ([]$T, []$T) {\n$start\nvar t []$T\n$acts\nreturn s, t\n}",
	"wrapped":   "func wrapped(n int) box {\n$start\nvar t []$T\n$acts\n_ = len(t)\nreturn box{s}\n}",
	"gather": "func gather(n int) []$T {\n$start\nadd := func() { s = append(s, $lit) }\nfor i := 0; i < n; " +
		"i++ { add() }\nreturn s\n}",
	"generic": "func generic[E any](s []E, e E) []E { return append(s, e) }",
	"count":   "func count(s ...$T) int { $one; return cap(s) }",
}

func init() { maps.Copy(grammar, userGrammar) }

// userProgram declares only what main comes to use.
func (g generator) userProgram() string {
	code := g.write("func main() {\n$start\nvar t []$T\nn := $d\n" + strings.Repeat("$call\n", 1+g.Intn(4)) +
		"fmt.Println(len(s), cap(s), len(t), cap(t), n)\n}\n")
	for _, name := range []string{"both", "wrapped", "gather", "build", "named", "extend", "inspect", "recursive", "generic", "count", "list", "box", "kept"} {
		if strings.Contains(code, name) {
			code += g.write(userDeclarations[name]) + "\n"
		}
	}
	return code
}
