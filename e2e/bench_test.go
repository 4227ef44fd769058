//go:build unix

package e2e

import (
	"fmt"
	"net/http"
	"os"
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

func TestABenchShowsProgressAndCanBeInterrupted(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	s := shared.serve(t, dir)
	k := s.startKernel(t, "slicelab")
	id := k.start(importHelpers + `
%%
kernelext.Bench([]int{7}, kernelext.TimeLimit(time.Hour), kernelext.Case("endless", func(int) int {
	for os.WriteFile("started", nil, 0o644); ; time.Sleep(time.Second) {
	}
}))`)
	eventually(t, "the case starts", func() bool { return os.Remove(filepath.Join(dir, "started")) == nil })
	response, err := http.Post(s.url+"api/kernels/"+k.id+"/interrupt?token="+s.token, "", nil)
	if err != nil {
		t.Fatal(err)
	}
	response.Body.Close()
	if r := k.await(id); r.status != "error" || !strings.Contains(r.text, "Bench: endless at n = 7") {
		t.Errorf("after an interrupt: %+v", r)
	}
}
