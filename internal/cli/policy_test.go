package cli

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func TestPolicyFlag(t *testing.T) {
	var all []struct {
		Workload struct{ Policy string }
		Cap      int64
	}
	stdout, stderr, _ := slicelab("growth -n 1000 --go 1.26 --arch amd64 --policy go,1.5X --policy Java --format json")
	if err := json.Unmarshal([]byte(stdout), &all); err != nil ||
		fmt.Sprint(all) != "[{{} 1280} {{1.5x} 1184} {{java} 1234}]" {
		t.Error(all, err, stderr)
	}
	for args, want := range map[string]string{
		"strategies 5 --policy rust --format csv": "simulated,,",
		"explain --policy 1x":                     "must be over 1",
		"growth --policy rust --place stack":      "has no stack buffer",
		"growth --policy 2x --via buffer":         "goes only with append",
	} {
		if stdout, stderr, _ := slicelab(args); !strings.Contains(stdout+stderr, want) {
			t.Errorf("%s: %s%s", args, stdout, stderr)
		}
	}
}
