//go:build unix

package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/testenv"
)

func TestAReaderSwitchesTheChartOfTimings(t *testing.T) {
	t.Parallel()
	file, lines := filepath.Join(t.TempDir(), "out.txt"), ""
	for _, ns := range []int{10, 11, 12} {
		lines += fmt.Sprintf("BenchmarkA/1 1 %d ns/op\nBenchmarkB/1 1 %[1]d0 ns/op\n", ns)
	}
	testenv.WriteFile(t, file, lines+strings.ReplaceAll(lines, "/1 ", "/2 "))
	b := exportedPage(t, fmt.Sprintf("%s\n%%%%\nkernelext.ReadBench(%q)", importHelpers, file))
	b.set(0, map[string]string{"plot": "ratio to A"})
	b.until(`all(".slicelab-changed .slicelab-chart svg").some((e) => e.textContent.includes("ratio to A"))`)
	b.checkNothingLeftTheMachine()
}
