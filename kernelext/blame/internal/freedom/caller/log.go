//go:build go1.21

package caller

import (
	"runtime"
	"strconv"
	"syscall"
)

// event is what was seen at a point.
type event struct {
	freedom string
	point   int
	slice   string // its name, if it concerns one
	excuse  string // why the function seems to mean it
	later   bool   // it came about in a later call
}

// An event is logged this often in a test. The second picture is often the fuller one.
const maxLogged = 2

var (
	current string // the test that began last
	tests   = map[string]bool{}
	logged  = map[event]int{} // in that test
)

// report logs harm: some slices of one array, and the cell that is or would be written.
func (e event) report(before snapshot, cell uintptr, slices ...span) {
	if isOn(e.freedom, e.point) && logged[e] < maxLogged {
		e.log(picture(before, cell, slices))
	}
}

// log writes at once, since the test may crash.
func (e event) log(picture string) {
	if logged[e]++; logged[e] > maxLogged {
		return
	}
	test, entry := current, ""
	if e.freedom != Reuse { // it needs neither, and a test may be waiting by the clock
		test, entry = readStack()
	}
	line := text("freedom", e.freedom) + number("point", e.point) + text("slice", e.slice) + text("excuse", e.excuse) +
		text("test", test) + text("entry", entry) + `,"later":` + strconv.FormatBool(e.later)
	if picture != "" {
		line += `,"picture":` + picture
	}
	const flags = syscall.O_WRONLY | syscall.O_APPEND | syscall.O_CREAT | syscall.O_CLOEXEC
	if file, err := syscall.Open(getenv(LogVariable), flags, 0o600); err == nil {
		_, _ = syscall.Write(file, []byte(object(line)+"\n"))
		_ = syscall.Close(file)
	}
}

func stack() (frames []runtime.Frame) {
	pcs := make([]uintptr, 256)
	for rest, more := runtime.CallersFrames(pcs[:runtime.Callers(2, pcs)]), true; more; {
		var frame runtime.Frame
		frame, more = rest.Next()
		frames = append(frames, frame)
	}
	return frames
}

// readStack returns the test that is running, and the function that it has called.
// Tests that run in parallel make the stack a better guide than their order.
func readStack() (test, entry string) {
	test = current
	frames := stack()
	for i, frame := range frames {
		if !isTestFile(frame.File) {
			continue
		}
		if entry == "" && i > 0 {
			entry = frames[i-1].Function
		}
		for name := range tests {
			if contains(frame.Function+".", "."+name+".") {
				test = name
			}
		}
	}
	return test, entry
}

func isTestGoroutine() bool {
	frames := stack()
	first := frames[max(0, len(frames)-2)].Function
	return first == "testing.tRunner" || first == "runtime.main"
}

func isTestFile(name string) bool { return contains(name+"\x00", "_test.go\x00") }

// contains saves importing strings, whose own tests could then not be watched.
func contains(text, part string) bool {
	for i := 0; i+len(part) <= len(text); i++ {
		if text[i:i+len(part)] == part {
			return true
		}
	}
	return false
}

// object takes JSON fields, each with a comma before it, as number and text write them.
func object(fields string) string { return "{" + fields[1:] + "}" }

func number(name string, n int) string { return `,"` + name + `":` + strconv.Itoa(n) }

func text(name, value string) string {
	var quoted []rune
	for _, r := range value {
		if r == '"' || r == '\\' {
			quoted = append(quoted, '\\')
		}
		quoted = append(quoted, max(r, ' '))
	}
	return `,"` + name + `":"` + string(quoted) + `"`
}
