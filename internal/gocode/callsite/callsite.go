// Package callsite reads the arguments of a helper's call from its source. Every
// cell links it, so it scans tokens and does without the parser. Where it cannot
// be sure of the call, it gives no names.
package callsite

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// line is a line of source as it was compiled into one function.
type line struct {
	file, helper string
	number       int
	function     uintptr
}

var known = struct {
	sync.Mutex
	files map[string][]token
	lines map[line]*callsOnLine
}{files: map[string][]token{}, lines: map[line]*callsOnLine{}}

// Arguments returns a name for each of the count arguments in the running call
// to helper, which must be the caller of Arguments. A name is "" where the
// source gives no good one, and all may be missing.
func Arguments(helper string, count int) []string {
	var pc [1]uintptr
	runtime.Callers(3, pc[:])
	frame, _ := runtime.CallersFrames(pc[:]).Next()
	known.Lock()
	defer known.Unlock()
	at := line{frame.File, helper, frame.Line, frame.Entry}
	if known.lines[at] == nil {
		known.lines[at] = &callsOnLine{calls: findCalls(tokensOf(at.file), helper, at.number)}
	}
	if c, ok := known.lines[at].running(pc[0]); ok {
		return c.names(count)
	}
	return nil
}

func tokensOf(file string) []token {
	if _, read := known.files[file]; !read {
		known.files[file] = scan(sourceAsBuilt(file))
	}
	return known.files[file]
}

// sourceAsBuilt returns "" for a file that is gone, or may have changed since the build.
func sourceAsBuilt(file string) string {
	program, _ := os.Executable() // if it fails, so does Stat
	built, noProgram := os.Stat(program)
	written, noFile := os.Stat(file)
	if noProgram != nil || noFile != nil || !filepath.IsAbs(file) {
		return ""
	}
	// go run checks the source, and may then run an older program from its cache.
	if cached := strings.HasSuffix(filepath.Dir(program), "-d"); !cached && written.ModTime().After(built.ModTime()) {
		return ""
	}
	source, _ := os.ReadFile(file)
	return string(source)
}

// callsOnLine tells apart the calls of one line, as a running program knows no columns.
type callsOnLine struct {
	calls []call
	seen  []uintptr // where each returns to, in order of their first run
}

func (l *callsOnLine) running(pc uintptr) (call, bool) {
	if len(l.calls) == 0 || len(l.calls) > 1 && !runInOrder(l.calls) {
		return call{}, false
	}
	if !slices.Contains(l.seen, pc) {
		l.seen = append(l.seen, pc)
	}
	return l.calls[slices.Index(l.seen, pc)%len(l.calls)], true // inlining makes copies of the line
}

// runInOrder reports whether each call must first run after the one before it.
func runInOrder(calls []call) bool {
	return !slices.ContainsFunc(calls, func(c call) bool { return c.postponed || c.run != calls[0].run })
}
