//go:build go1.21

package caller

import (
	"runtime"
	"strconv"
	"syscall"
)

// sighting is what a freedom saw at a door.
type sighting struct {
	door    int
	slice   string // the parameter, if it concerns one
	meant   bool   // the call showed that the function means to do it
	empty   bool   // the parent is, so a later call may give a better picture
	byStack bool   // the door is not in an exported function, which the stack must tell
}

var (
	current string // the test that began last
	tests   = map[string]bool{}
	logged  = map[string]bool{}
)

// report logs harm: some slices of one array, and the cell that is or would be written.
func (f *Freedom) report(s sighting, before snapshot, cell uintptr, slices ...span) {
	if f.isOn(s.door) && !logged[f.key(s)] {
		f.log(s, picture(before, cell, slices))
	}
}

func (f *Freedom) excuse(door int, slice string) {
	f.log(sighting{door: door, slice: slice, meant: true}, "")
}

func (f *Freedom) key(s sighting) string {
	return `"freedom":"` + f.Name + `","door":` + strconv.Itoa(s.door) + `,"slice":` + quote(s.slice) +
		`,"empty":` + strconv.FormatBool(s.empty) + `,"meant":` + strconv.FormatBool(s.meant) + `,"during":"` + current + `"`
}

// log writes each sighting once in a test, and at once, since the test may crash.
func (f *Freedom) log(s sighting, picture string) {
	line := f.key(s)
	if logged[line] {
		return
	}
	logged[line] = true
	test, entry := readStack()
	if line += `,"test":"` + test + `"`; s.byStack {
		line += `,"entry":` + quote(entry)
	}
	if picture != "" {
		line += `,"picture":` + picture
	}
	if file, err := syscall.Open(getenv(LogVariable), syscall.O_WRONLY|syscall.O_APPEND|syscall.O_CREAT|syscall.O_CLOEXEC, 0o600); err == nil {
		_, _ = syscall.Write(file, []byte("{"+line+"}\n"))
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

// contains saves importing strings, whose own tests could then have no doors.
func contains(text, part string) bool {
	for i := 0; i+len(part) <= len(text); i++ {
		if text[i:i+len(part)] == part {
			return true
		}
	}
	return false
}

// quote writes text as JSON does.
func quote(text string) string {
	quoted := []rune{'"'}
	for _, r := range text {
		if r == '"' || r == '\\' {
			quoted = append(quoted, '\\')
		}
		quoted = append(quoted, max(r, ' '))
	}
	return string(append(quoted, '"'))
}
