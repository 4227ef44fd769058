//go:build unix

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/testenv"
)

func TestCheckPassesRealNoise(t *testing.T) {
	t.Parallel()
	path := writeNotebook(
		t,
		filepath.Join(t.TempDir(), "noisy.ipynb"),
		importHelpers+"\nvar table [4]int",
		`%%
start, heap := time.Now(), make([]int, 1000)
log.Printf("static %p %p, heap %p, took %10v, at %v", &table, []int{}, heap, time.Since(start), start)
fmt.Println(testing.Benchmark(func(b *testing.B) { b.N = 1e9 }))
kernelext.Inspect([]uintptr{uintptr(unsafe.Pointer(&heap[0])), uintptr(unsafe.Pointer(&table))})`,
		"%%\nkernelext.Trace(`var keys []string\nfor k := range map[string]int{\"a\": 1, \"b\": 2, \"c\": 3} {\n"+
			"\tkeys = append(keys, k)\n}\nsort.Strings(keys)\nfmt.Printf(\"%v %p\\n\", keys, []int{})`)",
		"%% // raises-exception\nvar s []int\n_ = s[3]",
		"%% // raises-exception\nvar s string = 5 < 6",
		"%% // skip-execution\nnever()",
	)
	tagged := regexp.MustCompile(`"metadata": \{\},(\s+"outputs": \[\],\s+"source": "%%) // ([a-z-]+)`).
		ReplaceAllString(read(path), `"metadata": {"tags": ["$2"]},$1`)
	testenv.WriteFile(t, path, tagged)

	// Plain nbconvert saves errors as JupyterLab does, and another build has other static addresses.
	nbconvert := append(jupyter("NBConvert"), "--to=notebook", "--execute", "--inplace",
		"--ExecutePreprocessor.kernel_name=slicelab", path)
	cmd := exec.Command(nbconvert[0], nbconvert[1:]...)
	cmd.Env = append(os.Environ(), "JUPYTER_DATA_DIR="+shared.path("jupyter"), "SLICELAB_LINK_AT=0x801000")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	contains(t, read(path), "gonb-err-location")
	contains(t, shared.expect(t, 0, "check", path), "ok ", " values in ", "1 cell tagged skip-execution",
		"cell 6 (never())")
}

func TestSlowCheckVerifiesWhatABenchConcluded(t *testing.T) {
	slowTest(t)
	t.Parallel()
	const quick, slowed = "wait(n)", "wait(400 * n)"
	path := writeNotebook(t, filepath.Join(t.TempDir(), "post.ipynb"), importHelpers+`
func wait(n int) (x int) {
	for i := range 1000 * n {
		x = x*31 ^ i
	}
	return min(x, 0) * max(x, 0)
}`, `%%
r := kernelext.Bench([]int{1}, kernelext.Case("a", func(n int) int { return wait(n) }),
	kernelext.Case("b", func(n int) int { return wait(20 * n) }))
kernelext.Chart(r.Rows, "Case", "Ns")
kernelext.Claim(fmt.Sprint("a takes ", r.Row("a", 1).Ns, " ns."), true)`)
	shared.expect(t, 0, "run", path, "-o", path)
	contains(t, read(path), "times as fast as b at n = 1", "✓ a takes")
	contains(t, shared.expect(t, 0, "check", path), "ok ", "after 2 runs", "post.ipynb, run 2: [1/2]")

	edited := strings.Replace(read(path), "return "+quick, "return "+slowed, 1)
	testenv.WriteFile(t, path, edited)
	contains(t, shared.expect(t, 1, "check", path), `times as fast as b at n = 1" became untrue: it is now 0.`)

	claims := writeNotebook(t, path, importHelpers+"\n%%\nkernelext.Claim(`One is two.`, 1 == 2)")
	contains(t, shared.expect(t, 1, "check", claims), `the claim "One is two." does not hold`)
}
