package run

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/slicelab/slicelab/internal/testenv"
)

var asChild = flag.String("child", "", "what TestDeadline does when it runs under itself: tell or hang")

func TestDeadline(t *testing.T) {
	if *asChild != "" {
		end, ok := t.Deadline()
		fmt.Print(ok, " ", max(time.Until(end), 0).Round(time.Minute))
		for *asChild == "hang" {
			time.Sleep(time.Hour)
		}
		return
	}
	for _, c := range []struct {
		flags, prints string
		limit         time.Duration
		ending        Ending
	}{
		{"-child=tell", "true 10m0s", 0, Passed},
		{"-child=tell", "true 31m0s", 30 * time.Minute, Passed},
		{"-child=tell -test.timeout=3m", "true 3m0s", 0, Passed},
		{"-child=tell -test.timeout=0", "false 0s", 0, Passed},
		{"-child=hang -test.timeout=1s", "true 0s", 0, Hung},
	} {
		p := Program{Binary: testenv.Must(os.Executable()), Dir: "/", Limits: Limits{Time: c.limit}}
		p.Args = strings.Fields("-test.run=TestDeadline " + c.flags)
		got := testenv.Must(p.Test(t.Context()))
		if printed := string(got.Outputs[t.Name()]); !strings.HasPrefix(printed, c.prints) ||
			got.Endings[t.Name()] != c.ending {
			t.Errorf("%s: %s after printing %q", c.flags, got.Endings[t.Name()], printed)
		}
	}
}
