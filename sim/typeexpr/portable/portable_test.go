package portable_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/sim"
	"github.com/slicelab/slicelab/sim/typeexpr/portable"
)

func TestParseNeedsNoGoCommand(t *testing.T) {
	t.Setenv("PATH", "")
	arm := sim.Target{Go: 26, Arch: "armv7"}
	for expr, size := range map[string]int64{
		"struct{a byte; b atomic.Int64}": 16, "netip.Addr": 20, "net/netip.Addr": 20, "error": 8, "sql.Null[time.Time]": 24,
		"[64/unsafe.Sizeof(0)]unsafe.Pointer": 64, "map[string]*big.Int": 4,
		`[len("abc") << (2.0 * 1)]byte`: 12, "interface{ error; M() }": 8, "[max(1, 2)]sql.Null[int8]": 4,
	} {
		if got, err := portable.Parse(t.Context(), expr, arm); err != nil || got.Size != size {
			t.Errorf("%s: %d B, %v; want %d B", expr, got.Size, err, size)
		}
	}
	for expr, cause := range map[string]string{
		"http.Request": "http.Request is not among", "./orders.Order": "not among", "abi.Type": "not among", "time.zone": "not among",
		"Order": "undefined: Order", "sql.Null": "without instantiation", "unsafe.Sizeof": "not a type",
	} {
		_, err := portable.Parse(t.Context(), expr, arm)
		testenv.WantError(t, err, cause)
	}
}

func TestItSuitsABrowser(t *testing.T) {
	list := exec.Command("go", "list", "-deps", ".")
	list.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	for path := range strings.FieldsSeq(string(testenv.Must(list.Output()))) {
		if path == "os/exec" || strings.HasPrefix(path, "golang.org/") {
			t.Errorf("it imports %s", path)
		}
	}
}
