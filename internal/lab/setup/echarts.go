package setup

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/slicelab/slicelab/internal/gocode/proc"
	"github.com/slicelab/slicelab/internal/render/echarts"
)

const maxScriptBytes = 4 << 20

var errCorrupt = errors.New("the download does not match the pinned checksum")

// fetchECharts gets the pinned build with npm, or failing that from url. It uses
// scratch as a working folder.
func fetchECharts(ctx context.Context, scratch, url string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Minute)
	defer cancel()
	script, npmErr := checked(fromNPM(ctx, scratch))
	if npmErr == nil {
		return script, nil
	}
	script, err := checked(download(ctx, url))
	if err != nil {
		return nil, fmt.Errorf("with npm: %w; from the CDN: %w", npmErr, err)
	}
	return script, nil
}

func checked(script []byte, err error) ([]byte, error) {
	if err == nil && !echarts.Intact(script) {
		return nil, errCorrupt
	}
	return script, err
}

func fromNPM(ctx context.Context, dir string) ([]byte, error) {
	npm := proc.Command(ctx, "npm", "pack", "--ignore-scripts", "--fetch-retries=0", "--loglevel=error", "echarts@"+echarts.Version)
	npm.Dir = dir
	if _, err := proc.Output(npm); err != nil {
		return nil, err
	}
	packed, err := os.ReadFile(filepath.Join(dir, "echarts-"+echarts.Version+".tgz"))
	if err != nil {
		return nil, err
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	for archive := tar.NewReader(unzipped); ; {
		entry, err := archive.Next()
		if err != nil {
			return nil, fmt.Errorf("no %s in the package: %w", echarts.File, err)
		}
		if entry.Name == "package/dist/"+echarts.File {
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
