package sandbox

import (
	"fmt"
	"math/rand"
	"regexp"
	"strings"
)

// grammar has the ways to write each $symbol. A program's variables are a, b and c
// of type []T, g of [][]T, r of [4]T, the string w, its bytes y and runes z, and the int n.
var grammar = map[string][]string{
	"v":     {"a", "b", "c"},
	"d":     {"0", "1", "1", "2", "2", "3", "4", "5"},
	"i":     {"$d", "$d", "$d", "$d", "n", "n-1", "len($v)", "len($v)-1", "cap($v)", "cap($v)+1", "len($v)/2", "n%3", "7/n", "uint(n)-1", "len(r)"},
	"k":     {"$d", "$d", "n", "n-2", "len($v)"},
	"big":   {"7", "13", "31", "33", "70", "255", "300", "1100"},
	"e":     {"$lit", "$lit", "$lit", "$lit", "$v[$i]", "r[$i]"},
	"es":    {"$e", "$e", "$e, $e", "$e, $lit, $e", "$lit, $lit, $lit, $lit, $lit"},
	"fresh": {"[]$T{$lit, $lit, $lit}", "[]$T{$lit, $lit, $lit, $lit, $lit}", "[]$T{}", "[]$T(nil)", "make([]$T, $d)", "make([]$T, 2, 8)", "make([]$T, $big)"},
	"part":  {"$v", "$v", "$v", "$v[$i:]", "$v[:$i]", "$v[:$i]", "$v[$i:$i]", "$v[$i:$i:$i]", "$v[:$i:$i]", "r[:]", "r[$i:$i]", "r[:$i:$i]", "g[$i]", "g[$d][:$i]"},
	"s":     {"$part", "$part", "$part", "$fresh", "make([]$T, $i, $i)", "$grown", "$grown", "$grown"},
	"grown": {"append($part, $es)", "append($part, $es)", "append($part, $part...)", "append($s, $e)", "append($part)"},
	"edited": {"slices.Clone($part)", "slices.Clip($part)", "slices.Grow($part, $k)", "slices.Grow($v, $big)", "slices.Insert($part, $k, $es)", "slices.Insert($v, $k, $part...)",
		"slices.Delete($part, $k, $k)", "slices.Replace($v, $k, $k, $es)", "slices.Replace($v, $k, $k, $part...)", "slices.Compact($part)", "slices.Concat($part, $part)", "slices.Repeat($part, $k)"},
	"text": {`""`, `"hello"`, `"héllo, 世界"`, "w", "w[$i:]", "w[:$i]", `w + "ab"`, "string(y)", "string(z[$i:])"},
	"statement": {
		"$v = $s", "$v = $s", "$v = $grown", "$v = $grown", "$v = $edited", "$v = $edited", "$v = $edited", "$v, $v = $s, $part", "$v = nil",
		"$v[$i] = $e", "$v[$i] += $e", "$v[$d], $v[$d] = $e, $e", "r[$i] = $e", "r = [4]$T{$lit, $e}", "n = copy($part, $part)", "clear($part)",
		"slices.Reverse($part)", "slices.Sort($part)", "n = slices.Index($v, $e)", "n = $i", "n++",
		"g = append(g, $part)", "g = append(g[:$i], $v, nil)", "g[$i] = append(g[$i], $e)", "g[$d][$i] = $e", "g = slices.Clone(g)", "g = [][]$T{{$es}, $v}", "g = make([][]$T, $big)",
		"w = $text", "y = []byte($text)", "z = []rune($text)", "y = append(y[:$i], $text...)", "y = append(y, w[$i]+200)", "n = copy(y, $text)",
		"for i := 0; i < $d; i++ { $v = append($v, $e) }", "for range $big { a = append(a, $lit) }", "for i := range $v { $v[i] = $e }",
		"for i, x := range $part { if x == $lit { a = append(a[:i], a[i+1:]...); continue }; n += i }",
		"for i, x := range r { r[3-i] = x; if i > n && len(a) > 1 { break } }", "for i, x := range w { z = append(z, x); n = i }",
		"{ q := r; q[0] = $e; a := q[1:]; b = append(a[:1], $e) }",
		"fmt.Println($part, $e, $text, $v == nil, slices.Equal($v, $part), slices.Contains($v, $e), r)",
	},
}

var literals = map[string][]string{
	"int": {"1", "2", "2", "7", "-9"}, "byte": {"1", "'a'", "200", "200"}, "int16": {"3", "3", "-4", "30000"}, "rune": {"'x'", "'世'", "0"},
	"string": {`"a"`, `"bc"`, `"bc"`, `""`}, "float64": {"0.1", "2", "-1.5", "1e21"}, "float32": {"0.1", "3"}, "bool": {"true", "false"}, "uint64": {"1", "1<<61", "9223372036854775807"},
}

var elemTypes = []string{"int", "int", "byte", "int16", "rune", "string", "string", "float64", "float32", "bool", "uint64"}

const prelude = "a := $fresh; b := $fresh; var c []$T; g := [][]$T{a, {$lit}}; r := [...]$T{$lit, $lit, $lit, $lit}; w := \"gophers\"; var y []byte; var z []rune; n := $d"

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

// program has a statement on each line. A quiet one lets no slice escape by printing it.
type program struct {
	lines []string
	quiet bool
}

func (p program) code() string { return strings.Join(p.lines, "\n") }

// function is the program for the real toolchain, which reports its variables after each line.
func (p program) function(number int) string {
	start, look := "watch(&a, &b, &c, &g, &r, &w, &y, &z, &n)", "look()"
	if p.quiet {
		start, look = "_, _, _, _ = g, r, w, n", "caps(cap(a), cap(b), cap(c), cap(y), cap(z))"
	}
	return fmt.Sprintf("func p%d() {\n%s; %s; %s\n%s; %[4]s\n}\n", number, p.lines[0], start, look, strings.Join(p.lines[1:], "; "+look+"\n"))
}
