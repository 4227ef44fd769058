package setup

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/slicelab/slicelab/internal/gocode/proc"
)

// Installer sets up a home.
type Installer struct {
	Home
	inside   bool // the running command is this installation's own copy
	sources  fs.FS
	progress io.Writer
	goTool   toolchain
}

// part is one thing that set-up makes. It is current if it is intact and its
// stamp, which is written last, holds what it should be made from.
type part struct {
	name, title string
	from        string
	intact      func() bool
	make        func(context.Context) error
	without     string // what is lost if it cannot be had; empty if it is required
}

// How a stamp starts.
const madeFrom, failed = "made from ", "failed: "

// fault says what is wrong with a part, or nothing.
func (h Home) fault(p part) string {
	switch stamp := string(read(h.Path("stamps/" + p.name))); {
	case stamp == "":
		return "is not installed"
	case strings.HasPrefix(stamp, failed):
		return fmt.Sprintf("%s (so %s)", stamp, p.without)
	case stamp != madeFrom+p.from:
		return "is out of date"
	case !p.intact():
		return "is missing or damaged"
	}
	return ""
}

// Install makes each part that is missing, damaged or out of date. Several may
// run at once, and one may be killed at any point.
func (in Installer) Install(ctx context.Context, out io.Writer) error {
	err := in.install(ctx, true)
	if err == nil {
		fmt.Fprintln(out, `The kernel "Go (slicelab)" is ready.`)
	}
	return err
}

// Prepare is [Installer.Install] for a command that needs the lab. It does not try again for an optional part.
func (in Installer) Prepare(ctx context.Context) error {
	if in.AllUsers || in.inside {
		return nil // kernels are running on it, maybe with another PATH or as another user
	}
	return in.install(ctx, false)
}

func (in Installer) install(ctx context.Context, retry bool) error {
	parts, err := in.parts(ctx)
	if err == nil && in.AllUsers {
		proc.Umask(0o022)
		err = openToAll(in.goTool.command(), in.Root, in.Kernelspec)
	}
	if err != nil {
		return err
	}
	lock, err := in.lock(ctx)
	if err != nil {
		return err
	}
	defer lock.Close()
	home, _ := json.Marshal(in.Home) // strings cannot fail
	err = files{record: home}.write(in.Root, 0o644)
	for i, p := range parts {
		switch fault := in.fault(p); {
		case err != nil || fault == "":
		case strings.HasPrefix(fault, failed) && !retry:
			fmt.Fprintf(in.progress, "%s is missing, so %s. To try again: slicelab install\n", p.title, p.without)
		default:
			fmt.Fprintf(in.progress, "[%d/%d] %s\n", i+1, len(parts), p.title)
			err = in.build(ctx, p)
		}
	}
	return err
}

// lock claims the home, and waits until no other set-up is working in it.
func (in Installer) lock(ctx context.Context) (*flock.Flock, error) {
	if err := claim(in.Root); err != nil {
		return nil, err
	}
	lock := flock.New(in.Path("lock"))
	if got, err := lock.TryLock(); got || err != nil {
		return lock, err
	}
	fmt.Fprintln(in.progress, "Waiting for another slicelab to finish its set-up.")
	_, err := lock.TryLockContext(ctx, 200*time.Millisecond)
	return lock, err
}

// scratch is a working folder, which is empty when a part starts to be made.
func (h Home) scratch() string { return h.Path("scratch") }

func (in Installer) build(ctx context.Context, p part) error {
	stamp := "stamps/" + p.name
	err := cmp.Or(os.RemoveAll(in.Path(stamp)), os.RemoveAll(in.scratch()), os.Mkdir(in.scratch(), 0o755))
	if err != nil {
		return err
	}
	defer os.RemoveAll(in.scratch())
	outcome := madeFrom + p.from
	switch err := p.make(ctx); {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil && p.without == "":
		return fmt.Errorf("cannot set up %s: %w", p.title, err)
	case err != nil:
		outcome = failed + strings.Join(strings.Fields(err.Error()), " ")
		fmt.Fprintf(in.progress, "%s %s\nGoing on without it: %s.\n", p.title, outcome, p.without)
	}
	return files{stamp: []byte(outcome)}.write(in.Root, 0o644)
}
