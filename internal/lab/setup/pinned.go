package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/slicelab/slicelab/internal/gocode/proc"
	"github.com/slicelab/slicelab/internal/render/pinned"
)

const maxScriptBytes = 4 << 20

var errCorrupt = errors.New("the download does not match the pinned checksum")

// pinned is the part that holds files of one npm package. Their checksums say what it is made from.
func (h Home) pinned(name, title, without string, wanted ...pinned.File) part {
	missing := func(f pinned.File) bool { return f.Read(h.Root) == nil }
	return part{name: name, title: title, without: without,
		intact: func() bool { return !slices.ContainsFunc(wanted, missing) },
		make: func(ctx context.Context) (err error) {
			for _, f := range wanted {
				if err == nil && missing(f) {
					err = h.fetch(ctx, f)
				}
			}
			return err
		}}
}

// fetch gets a file with npm, or failing that from the CDN.
func (h Home) fetch(ctx context.Context, f pinned.File) error {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Minute)
	defer cancel()
	data, npmErr := h.fromNPM(ctx, f)
	if !f.Intact(data) {
		var err error
		if data, err = fromCDN(ctx, f); !f.Intact(data) {
			return fmt.Errorf("with npm: %w; from the CDN: %w", cmp.Or(npmErr, errCorrupt), cmp.Or(err, errCorrupt))
		}
	}
	return files{f.Name(): data}.write(h.Root, 0o644)
}

func (h Home) fromNPM(ctx context.Context, f pinned.File) ([]byte, error) {
	packed := h.scratch() + "/" + strings.Replace(f.Package, "@", "-", 1) + ".tgz"
	if !exists(packed) {
		npm := proc.Command(ctx, "npm", "pack", "--ignore-scripts", "--fetch-retries=0", "--loglevel=error", f.Package)
		npm.Dir = h.scratch()
		if _, err := proc.Output(npm); err != nil {
			return nil, err
		}
	}
	return proc.Output(proc.Command(ctx, "tar", "-xzOf", packed, "package/dist/"+f.Path))
}

func fromCDN(ctx context.Context, f pinned.File) ([]byte, error) {
	address := f.URL(strings.TrimSuffix(cmp.Or(os.Getenv("SLICELAB_CDN"), pinned.CDN), "/"))
	if f == pinned.ECharts {
		address = cmp.Or(os.Getenv("SLICELAB_ECHARTS_URL"), address)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, errors.New(response.Status)
	}
	return io.ReadAll(io.LimitReader(response.Body, maxScriptBytes))
}
