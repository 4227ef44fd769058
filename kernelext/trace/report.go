package trace

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// report is what the compiler printed under -m and -S about the user's lines.
type report struct {
	verdicts  []verdict
	functions []*function
	// The symbols of the user's functions that were inlined, and the lines where.
	inlined   map[string]bool
	inlinedOn map[int]bool
}

type verdict struct {
	line, column int
	text         string
}

type function struct {
	symbol       string
	firstLine    int
	instructions []instruction
}

type instruction struct {
	line int // 0 for code inlined from elsewhere
	text string
}

var verdictLine = regexp.MustCompile(`^\S*` + sourceName + `:(\d+)(?::(\d+))?: (.*)`) // far along a line there is no column

func parseReport(out string) *report {
	r := &report{}
	var in *function
	for text := range strings.Lines(out) {
		if symbol, _, starts := strings.Cut(text, " STEXT"); starts && text[0] != '\t' {
			in = &function{symbol: symbol}
			r.functions = append(r.functions, in)
		} else if m := verdictLine.FindStringSubmatch(text); m != nil {
			line, _ := strconv.Atoi(m[1])
			column, _ := strconv.Atoi(m[2])
			r.verdicts = append(r.verdicts, verdict{line, column, m[3]})
		} else if in != nil && !strings.Contains(text, "\tPCDATA\t") && !strings.Contains(text, "\tFUNCDATA\t") {
			in.read(text)
		}
	}
	r.findInlined()
	return r
}

// read takes a line such as "\t0x0004 00004 (file.go:12)\tJLS\t78". There are too many for a regexp.
func (f *function) read(text string) {
	place, operation, found := strings.Cut(strings.TrimSuffix(text, "\n"), ")\t")
	if !found || !strings.HasPrefix(place, "\t0x") || !strings.Contains(place, ":") {
		return
	}
	_, number, _ := strings.Cut(place, sourceName+":")
	number, _, _ = strings.Cut(number, "[")
	line, _ := strconv.Atoi(number)
	if strings.HasPrefix(operation, "TEXT\t") {
		f.firstLine = line
	}
	f.instructions = append(f.instructions, instruction{line, strings.ReplaceAll(operation, "\t", " ")})
}

// runtimeCall returns the runtime function that an instruction calls, or "".
func (i instruction) runtimeCall() string {
	name, calls := strings.CutPrefix(i.text, "CALL runtime.")
	if !calls {
		return ""
	}
	return strings.TrimSuffix(name, "(SB)")
}

func (r *report) findInlined() {
	own := map[string]bool{}
	for _, v := range r.verdicts {
		if name, ok := strings.CutPrefix(v.text, "can inline "); ok {
			own[name] = true
		}
	}
	r.inlined, r.inlinedOn = map[string]bool{}, map[int]bool{}
	for _, v := range r.verdicts {
		if name, ok := strings.CutPrefix(v.text, "inlining call to "); ok && own[name] {
			r.inlined["main."+name], r.inlinedOn[v.line] = true, true
		}
	}
}

const iteratorLines = 300

// inliningProfile returns a profile under which the instrumented program, whose
// functions are too large to inline, is inlined as this one was. Inlining
// decides what escapes, and so which slices get a stack buffer. The compiler
// treats callees and call sites as hot independently of one another.
func (r *report) inliningProfile() string {
	if len(r.inlined) == 0 {
		return ""
	}
	callees, lines := slices.Sorted(maps.Keys(r.inlined)), maps.Clone(r.inlinedOn)
	// The body of a range over a function is called from a line of the iterator,
	// which is not reported and may be in the standard library.
	if slices.ContainsFunc(callees, func(symbol string) bool { return strings.Contains(symbol, "-range") }) {
		for line := range max(iteratorLines, slices.Max(slices.Collect(maps.Keys(lines)))) {
			lines[line+1] = true
		}
	}
	var b strings.Builder
	b.WriteString("GO PREPROFILE V1\n")
	for _, caller := range r.functions {
		if caller.firstLine == 0 {
			continue
		}
		for line := range lines {
			fmt.Fprintf(&b, "%s\n%s\n%d 1\n", caller.symbol, callees[0], line-caller.firstLine)
		}
	}
	for _, callee := range callees {
		fmt.Fprintf(&b, "main.main\n%s\n%d 1\n", callee, 2*MaxSource) // an offset that no line has
	}
	return b.String()
}

// calls returns the lines that call a runtime function whose name starts with
// prefix. What an inlined function does on its own counts only if its inlined
// copies do the like; the compiler may place that on the line of the call.
func (r *report) calls(prefix string) map[int]bool {
	lines, unused := map[int]bool{}, map[int]bool{}
	copiesToo := false
	for _, f := range r.functions {
		for _, i := range f.instructions {
			switch {
			case !strings.HasPrefix(i.runtimeCall(), prefix):
			case r.inlined[f.symbol]:
				unused[i.line] = true
			default:
				lines[i.line], copiesToo = true, copiesToo || r.inlinedOn[i.line]
			}
		}
	}
	if copiesToo {
		maps.Copy(lines, unused)
	}
	return lines
}

// inlinesAt reports whether the function that starts on a line was inlined.
func (r *report) inlinesAt(line int) bool {
	return slices.ContainsFunc(r.verdicts, func(v verdict) bool {
		name, ok := strings.CutPrefix(v.text, "can inline ")
		return ok && v.line == line && r.inlined["main."+name]
	})
}

const appendStaysLocal = "append does not escape"

// stackUses counts, by line, the decisions that can change a capacity.
func (r *report) stackUses() map[int]int {
	uses := map[int]int{}
	for _, v := range r.verdicts {
		converts := strings.HasPrefix(v.text, "([]byte)(") || strings.HasPrefix(v.text, "([]rune)(")
		if v.text == appendStaysLocal || converts && strings.HasSuffix(v.text, "does not escape") || strings.HasPrefix(v.text, "zero-copy") {
			uses[v.line]++
		}
	}
	for line := range r.calls("growsliceBuf") {
		uses[line]++
	}
	return uses
}

// affectedLines returns the lines on which two builds differ in such decisions.
func affectedLines(plain, traced *report) (lines []int) {
	differences := plain.stackUses()
	for line, n := range traced.stackUses() {
		differences[line] -= n
	}
	maps.DeleteFunc(differences, func(_, n int) bool { return n == 0 })
	return slices.Sorted(maps.Keys(differences))
}
