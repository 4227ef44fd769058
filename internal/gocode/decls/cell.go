package decls

import (
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"
)

// logVariable names the open file to which the kernel has gonb log each cell that it runs.
const logVariable = "SLICELAB_CELLS"

var quoted = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// cellText returns the running cell as it was typed, or "". gonb's program has it rearranged.
func cellText() string {
	log, err := os.Open(os.Getenv(logVariable))
	if err != nil {
		return ""
	}
	defer log.Close()
	size, _ := log.Seek(0, io.SeekEnd)
	tail, _ := io.ReadAll(io.NewSectionReader(log, max(0, size-1<<20), size))
	var lines []string
	for entry := range strings.Lines(string(tail)) {
		if _, list, found := strings.Cut(entry, "ExecuteCell: ["); found {
			lines = quoted.FindAllString(list, -1)
		}
	}
	for i, line := range lines {
		lines[i], _ = strconv.Unquote(line) // it was written with %q
	}
	return strings.Join(lines, "\n")
}

// locate returns the line of each place where some code stands in a text, whatever its spacing.
func locate(code, text string) (lines []int) {
	words := strings.Fields(regexp.QuoteMeta(code))
	if pattern, err := regexp.Compile(strings.Join(words, `\s+`)); err == nil {
		for _, at := range pattern.FindAllStringIndex(text, -1) {
			lines = append(lines, 1+strings.Count(text[:at[0]], "\n"))
		}
	}
	return lines
}
