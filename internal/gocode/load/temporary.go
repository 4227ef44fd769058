package load

import (
	"context"
	"os"
	"path/filepath"
)

// Program loads the source of a main package that belongs to no module. It
// becomes main.go of a new module in c.Dir, an empty folder that the caller
// removes. Imports from outside the standard library are fetched at their latest
// versions, which the Imports of its package tell.
func Program(ctx context.Context, c Config, source []byte) (*Module, error) {
	c.Env, c.BuildFlags = append([]string{"GOWORK=off"}, c.Env...), append([]string{"-mod=mod"}, c.BuildFlags...)
	if _, err := (&Module{Config: c}).ask(ctx, "mod", "init", "program"); err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(c.Dir, "main.go"), source, 0o600); err != nil {
		return nil, err
	}
	return Packages(ctx, c)
}
