package load

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/slicelab/slicelab/internal/gocode/gotool"
	"github.com/slicelab/slicelab/sim"
)

type goEnv struct{ GOVERSION, GOARCH, GOMOD, GOWORK, GOMODCACHE, GOFLAGS string }

func (m *Module) locate(ctx context.Context) (err error) {
	if m.Dir, err = filepath.Abs(m.Dir); err != nil {
		return err
	}
	if info, err := os.Stat(m.Dir); err != nil || !info.IsDir() {
		return fmt.Errorf("there is no folder %s", m.Dir)
	}
	if m.Dir, err = filepath.EvalSymlinks(m.Dir); err != nil {
		return err
	}
	out, err := gotool.Output(ctx, m.Dir, m.Env, "env", "-json", "GOVERSION", "GOARCH", "GOMOD", "GOWORK", "GOMODCACHE",
		"GOFLAGS")
	if err != nil {
		return cmp.Or(context.Cause(ctx), m.explain(err.Error()))
	}
	if err := json.Unmarshal(out, &m.env); err != nil {
		return err
	}
	if err := m.splitGOFLAGS(); err != nil {
		return err
	}
	switch {
	case m.env.GOMOD != "" && m.env.GOMOD != os.DevNull:
		m.Root = filepath.Dir(m.env.GOMOD)
	case m.inWorkspace():
		m.Root = filepath.Dir(m.env.GOWORK)
	default:
		return fmt.Errorf("%s is %w", m.Dir, ErrNoModule)
	}
	release, _, _ := strings.Cut(strings.Fields(m.env.GOVERSION)[0], "-")
	m.Target, err = sim.ParseTarget(release, m.env.GOARCH)
	return err
}

func (m *Module) inWorkspace() bool { return m.env.GOWORK != "" && m.env.GOWORK != "off" }

// spreadOverWorkspace makes ./... mean every module below a folder that is in
// none. The go command refuses it there.
func (m *Module) spreadOverWorkspace(ctx context.Context) error {
	i := slices.Index(m.Patterns, "./...")
	if i < 0 || m.Root == filepath.Dir(m.env.GOMOD) {
		return nil
	}
	out, err := gotool.Output(ctx, m.Dir, m.Env, "list", "-m", "-f={{.Dir}}")
	if err != nil {
		return cmp.Or(context.Cause(ctx), m.explain(err.Error()))
	}
	var below []string
	for dir := range strings.Lines(string(out)) {
		if dir = strings.TrimSpace(dir); strings.HasPrefix(dir, m.Dir+string(filepath.Separator)) {
			below = append(below, filepath.Join(dir, "..."))
		}
	}
	m.Patterns = slices.Concat(m.Patterns[:i], below, m.Patterns[i+1:])
	return nil
}
