package sandbox

import (
	"go/types"
	"regexp"
	"strconv"
	"strings"
)

const cellBytes = 60

// brief writes a value for a picture.
func (m *machine) brief(v value, t types.Type) string {
	p := printer{machine: m, verb: "v", inACell: true}
	p.value(v, t, 0, false)
	if len(p.out) > cellBytes {
		return strings.ToValidUTF8(string(p.out[:cellBytes]), "") + "…"
	}
	return string(p.out)
}

// sprint writes one value as %v does.
func (m *machine) sprint(arg value) string { return m.sprintAll([]value{arg}, false) }

// sprintAll is fmt.Sprint, or fmt.Sprintln.
func (m *machine) sprintAll(args []value, asLine bool) string {
	p := printer{machine: m, verb: "v"}
	for i, arg := range args {
		if i > 0 && (asLine || !is(arg.(boxed).typ, types.IsString) && !is(args[i-1].(boxed).typ, types.IsString)) {
			p.add(" ")
		}
		p.argument(arg.(boxed))
	}
	if asLine {
		p.add("\n")
	}
	return string(p.out)
}

// directive has the flags, the width and the precision, the number of an argument, and the verb.
var directive = regexp.MustCompile(`%([-+# 0]*)((?:\d+|\*)?(?:\.(?:\d+|\*)?)?)(?:\[(\d+)\])?((?s).?)`)

func (m *machine) sprintf(format string, args []value) string {
	next, numbered := 0, false
	out := directive.ReplaceAllStringFunc(format, func(written string) string {
		parts := directive.FindStringSubmatch(written)
		p := printer{machine: m, flags: parts[1], size: parts[2], verb: parts[4]}
		for ; strings.Contains(p.size, "*") && next < len(args); next++ {
			p.size = strings.Replace(p.size, "*", m.sprint(args[next]), 1)
		}
		if n, err := strconv.Atoi(parts[3]); err == nil {
			next, numbered = n-1, true
			if n < 1 || n > len(args) {
				next = len(args)
				return "%!" + p.verb + "(BADINDEX)"
			}
		}
		switch {
		case p.verb == "%":
			return "%"
		case p.verb == "":
			return "%!(NOVERB)"
		case next >= len(args):
			return "%!" + p.verb + "(MISSING)"
		}
		p.argument(args[next].(boxed))
		next++
		return string(p.out)
	})
	if numbered || next == len(args) {
		return out
	}
	var extra []string
	for _, arg := range args[next:] {
		extra = append(extra, strings.TrimPrefix(m.sprintf("%T=%[1]v", []value{arg}), "<nil>="))
	}
	return out + "%!(EXTRA " + strings.Join(extra, ", ") + ")"
}

var (
	parameterName    = regexp.MustCompile(`(\(|, )[\pL\pN_]+ `)
	loneResult       = regexp.MustCompile(`\) \(([^(),]+)\)`)
	spelledOtherwise = regexp.MustCompile(`\b(byte|rune|any|struct|interface)\b(\{\}|\{)?|\}`)
	runtimeSpelling  = map[string]string{
		"byte": "uint8", "rune": "int32", "any": "interface {}", "}": " }",
		"struct{}": "struct {}", "struct{": "struct { ", "interface{}": "interface {}", "interface{": "interface { ",
	}
)

// typeName writes a type as the runtime does.
func typeName(t types.Type) string {
	if t == nil {
		return "nil"
	}
	name := types.TypeString(types.Unalias(t), (*types.Package).Name)
	name = parameterName.ReplaceAllString(name, "$1")
	name = loneResult.ReplaceAllString(name, ") $1")
	if !strings.Contains(name, "func(") {
		name = strings.ReplaceAll(name, ", ", ",")
	}
	return spelledOtherwise.ReplaceAllStringFunc(name, func(s string) string { return runtimeSpelling[s] })
}

// noMain qualifies a name as the program's source does.
func noMain(pkg *types.Package) string { return strings.TrimPrefix(pkg.Name(), "main") }
