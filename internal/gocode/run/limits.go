package run

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"time"
)

// Limits end a run that goes wrong. A zero sets no limit. Sizes are in bytes.
type Limits struct {
	Time    time.Duration
	Silence time.Duration // for tests: without one of them starting or ending
	Output  int64         // for a program: on each of standard output and standard error
	Memory  int64         // resident, as often as it is looked at
	// Mapped is the memory past which Linux refuses more at once. It needs a limit
	// on Time, and is not for a sanitizer, which maps far more than it uses.
	Mapped int64
}

// Limit names the one that ended a run.
type Limit string

// The limits.
const (
	OverTime   Limit = "time"
	OverOutput Limit = "output"
	OverMemory Limit = "memory"
	OverInput  Limit = "input"
)

func (l Limit) Error() string { return string(l) }

func (l Limits) passed(took time.Duration, memory int64) Limit {
	switch {
	case l.Time > 0 && took > l.Time:
		return OverTime
	case l.Memory > 0 && memory > l.Memory:
		return OverMemory
	}
	return ""
}

// resident returns the memory that a process holds, or 0 once it has ended.
// Without /proc, each look starts a process, so there are fewer.
var resident, pollEvery = func() (func(pid int) int64, time.Duration) {
	if runtime.GOOS == "linux" {
		return residentByProc, 20 * time.Millisecond
	}
	return residentByPS, 100 * time.Millisecond
}()

func residentByProc(pid int) int64 {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
	var size, pages int64
	_, _ = fmt.Sscan(string(text), &size, &pages)
	return pages * int64(os.Getpagesize())
}

func residentByPS(pid int) int64 {
	out, _ := exec.Command("ps", "-o", "rss=", "-p", strconv.Itoa(pid)).Output()
	kib, _ := strconv.ParseInt(strings.TrimSpace(string(out)), 10, 64)
	return kib << 10
}
