package setup

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/slicelab/slicelab/internal/gocode/proc"
	"github.com/slicelab/slicelab/internal/plumbing/xslices"
	"github.com/slicelab/slicelab/internal/render/pinned"
)

const maxScriptBytes = 4 << 20

var errCorrupt = errors.New("the download does not match the pinned checksum")

// pinned is the part that holds files of one npm package.
func (h Home) pinned(name, title, without string, wanted ...pinned.File) part {
	return part{name: name, title: title, without: without,
		from: strings.Join(xslices.Map(wanted, func(f pinned.File) string { return f.Integrity }), " "),
		intact: func() bool {
			return !slices.ContainsFunc(wanted, func(f pinned.File) bool { return f.Read(h.Root) == nil })
		},
		make: func(ctx context.Context, scratch string) error {
			got, err := fetch(ctx, scratch, wanted)
			if err != nil {
				return err
			}
			return got.write(h.Root, 0o644)
		}}
}

// fetch gets the files with npm, or failing that from the CDN. It uses scratch as a working folder.
func fetch(ctx context.Context, scratch string, wanted []pinned.File) (files, error) {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Minute)
	defer cancel()
	packed, npmErr := npmPack(ctx, scratch, wanted[0].Package)
	if npmErr == nil {
		var got files
		if got, npmErr = checked(wanted, func(f pinned.File) ([]byte, error) { return unpack(packed, f) }); npmErr == nil {
			return got, nil
		}
	}
	got, err := checked(wanted, func(f pinned.File) ([]byte, error) { return download(ctx, addressOf(f)) })
	if err != nil {
		return nil, fmt.Errorf("with npm: %w; from the CDN: %w", npmErr, err)
	}
	return got, nil
}

func addressOf(f pinned.File) string {
	if mirror := os.Getenv("SLICELAB_ECHARTS_URL"); mirror != "" && f == pinned.ECharts {
		return mirror
	}
	return f.URL(strings.TrimSuffix(cmp.Or(os.Getenv("SLICELAB_CDN"), pinned.CDN), "/"))
}

func checked(wanted []pinned.File, get func(pinned.File) ([]byte, error)) (files, error) {
	got := files{}
	for _, f := range wanted {
		data, err := get(f)
		if err != nil {
			return nil, err
		}
		if !f.Intact(data) {
			return nil, errCorrupt
		}
		got[f.Name()] = data
	}
	return got, nil
}

func npmPack(ctx context.Context, dir, name string) ([]byte, error) {
	npm := proc.Command(ctx, "npm", "pack", "--ignore-scripts", "--fetch-retries=0", "--loglevel=error", name)
	npm.Dir = dir
	if _, err := proc.Output(npm); err != nil {
		return nil, err
	}
	return os.ReadFile(filepath.Join(dir, strings.Replace(name, "@", "-", 1)+".tgz"))
}

func unpack(packed []byte, f pinned.File) ([]byte, error) {
	unzipped, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	for archive := tar.NewReader(unzipped); ; {
		entry, err := archive.Next()
		if err != nil {
			return nil, fmt.Errorf("no %s in the package: %w", f.Path, err)
		}
		if entry.Name == "package/dist/"+f.Path {
			return io.ReadAll(io.LimitReader(archive, maxScriptBytes))
		}
	}
}

func download(ctx context.Context, url string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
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
