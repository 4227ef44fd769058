package run

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Test runs a test binary, whose Args are the user's flags. Failing tests are part of the result.
func (p Program) Test(ctx context.Context) (*Transcript, error) {
	defer p.closeFiles()
	t := newTranscript()
	p.Args = slices.Concat(p.TestDefaults(ctx), []string{"-test.v=test2json"},
		slices.DeleteFunc(slices.Clone(p.Args), isVerbose))
	p.Env = append([]string{"GORACE=atexit_sleep_ms=0 " + os.Getenv("GORACE")}, p.Env...)
	var err error
	t.Result, err = p.watch(ctx, t, t, func() Limit {
		if p.Limits.Silence > 0 && time.Since(time.Unix(0, t.lastSign.Load())) > p.Limits.Silence {
			return OverTime
		}
		return ""
	})
	switch {
	case err != nil:
		return nil, err
	case t.Stopped != "", t.Exit != 0 && bytes.Contains(t.Outputs[t.current], []byte("panic: test timed out after ")):
		t.finish(Hung)
	case t.Exit != 0:
		t.finish(Failed)
	default:
		t.finish(Passed)
	}
	for name, printed := range t.Outputs {
		t.Outputs[name] = []byte(p.Copy.Original(strings.ReplaceAll(string(printed), t.temp, filepath.Dir(t.temp))))
	}
	return t, t.refusal()
}

// TestDefaults returns the flags that go test gives to a test binary. The user's own go after them.
// The tests' deadline is 10 minutes away, unless slicelab's own limits allow a run more.
func (p Program) TestDefaults(ctx context.Context) []string {
	end, _ := ctx.Deadline()
	timeout := max(10*time.Minute, p.Limits.Time+time.Minute, time.Until(end))
	return []string{"-test.paniconexit0", "-test.timeout=" + timeout.String()}
}

func isVerbose(flag string) bool { return flag == "-test.v" || strings.HasPrefix(flag, "-test.v=") }

var refusal = regexp.MustCompile(
	`(?m)^(flag provided but not defined|invalid value |invalid boolean |testing: invalid |testing: -shuffle).*`,
)

// refusal is the error of a binary that did not accept its flags.
func (t *Transcript) refusal() error {
	if line := refusal.Find(t.Outputs[OutsideTests]); line != nil && len(t.Names) == 1 &&
		t.Endings[OutsideTests].Bad() {
		return errors.New("go test: " + strings.ReplaceAll(string(bytes.TrimSpace(line)), "-test.", "-"))
	}
	return nil
}
