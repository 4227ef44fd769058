//go:build !darwin

package bench

import (
	"os"
	"strings"
)

func processor() string {
	info, _ := os.ReadFile("/proc/cpuinfo") // without it, the processor is not named
	_, rest, _ := strings.Cut(string(info), "model name\t:")
	name, _, _ := strings.Cut(rest, "\n")
	return strings.TrimSpace(name)
}
