package hooks

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/listing"
	"github.com/slicelab/slicelab/kernelext/trace/internal/program"
)

// report is what the compiler printed under -m and -S about the user's lines.
type report struct {
	verdicts  []verdict
	functions []*function
	// The symbols of the user's functions that were inlined, where they start, and where they were inlined.
	inlined                 map[string]bool
	inlinedFuncs, inlinedOn map[program.Place]bool
	inlinedAbroad           map[program.Place]bool // those of inlinedFuncs that another package inlines
}

type verdict struct {
	program.Place
	column    int
	text, pkg string
}

type function struct {
	symbol       string
	start        program.Place
	instructions []instruction
}

type instruction struct {
	program.Place // none for code inlined from elsewhere
	text          string
}

var verdictLine = regexp.MustCompile(`^(\S.*?\.go):(\d+)(?::(\d+))?: (.*)`) // far along a line there is no column

func parseReport(p *program.Program, out string) *report {
	r, pkg := &report{}, ""
	for text := range strings.Lines(out) {
		if text[0] == '\t' { // assembly
			continue
		}
		if heading, ok := strings.CutPrefix(text, "# "); ok {
			pkg = strings.Fields(heading)[0]
		} else if m := verdictLine.FindStringSubmatch(text); m != nil {
			line, _ := strconv.Atoi(m[2])
			column, _ := strconv.Atoi(m[3])
			if at, known := p.Locate(pkg, m[1], line); known {
				r.verdicts = append(r.verdicts, verdict{at, column, m[4], pkg})
			}
		}
	}
	for _, symbol := range listing.Symbols(out) {
		f := &function{symbol: symbol.Name}
		for _, op := range symbol.Operations {
			at, _ := p.Locate(symbol.Package, op.File, op.Line)
			if f.instructions = append(f.instructions, instruction{at, op.Text}); len(f.instructions) == 1 {
				f.start = at
			}
		}
		r.functions = append(r.functions, f)
	}
	r.findInlined(p)
	return r
}

// calls returns the lines that call a runtime function whose name starts with
// prefix. What an inlined function does on its own counts only if its inlined
// copies do the like; the compiler may place that on the line of the call.
func (r *report) calls(prefix string) map[program.Place]bool {
	lines, unused := map[program.Place]bool{}, map[program.Place]bool{}
	copiesToo := false
	for _, f := range r.functions {
		for _, i := range f.instructions {
			switch {
			case !strings.HasPrefix(i.text, "CALL runtime."+prefix):
			case r.inlined[f.symbol]:
				unused[i.Place] = true
			default:
				lines[i.Place], copiesToo = true, copiesToo || r.inlinedOn[i.Place]
			}
		}
	}
	if copiesToo {
		maps.Copy(lines, unused)
	}
	return lines
}

const appendStaysLocal = "append does not escape"

// stackUses counts, by line, the decisions that can change a capacity.
func (r *report) stackUses() map[program.Place]int {
	uses := map[program.Place]int{}
	for _, v := range r.verdicts {
		converts := strings.HasPrefix(v.text, "([]byte)(") || strings.HasPrefix(v.text, "([]rune)(")
		if v.text == appendStaysLocal || converts && strings.HasSuffix(v.text, "does not escape") ||
			strings.HasPrefix(v.text, "zero-copy") {
			uses[v.Place]++
		}
	}
	for line := range r.calls("growsliceBuf") {
		uses[line]++
	}
	return uses
}

// affectedPlaces returns the lines on which two builds differ in such decisions.
func affectedPlaces(plain, traced *report) []program.Place {
	differences := plain.stackUses()
	for line, n := range traced.stackUses() {
		differences[line] -= n
	}
	maps.DeleteFunc(differences, func(_ program.Place, n int) bool { return n == 0 })
	return slices.Collect(maps.Keys(differences))
}
