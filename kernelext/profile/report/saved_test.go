package report_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/slicelab/slicelab/internal/testenv"
	"github.com/slicelab/slicelab/kernelext/profile/report"
)

// Each file was saved by the release that it is named after.
func TestSavedReportsLoseNothing(t *testing.T) {
	files := testenv.Must(filepath.Glob("testdata/*.json"))
	if len(files) < 4 {
		t.Fatalf("there are only %q", files)
	}
	for _, file := range files {
		var saved, read map[string]any
		again := testenv.Must(json.Marshal(testenv.Must(report.Read(file))))
		if json.Unmarshal(testenv.Must(os.ReadFile(file)), &saved) != nil || json.Unmarshal(again, &read) != nil {
			t.Fatal(file, "is no JSON")
		}
		delete(saved, "chosen") // these two are the picture's
		delete(saved, "patchFile")
		wantAll(t, file, saved, read)
	}
}

func wantAll(t *testing.T, path string, saved, read any) {
	switch saved := saved.(type) {
	case map[string]any:
		for key, value := range saved {
			fields, _ := read.(map[string]any)
			wantAll(t, path+"."+key, value, fields[key])
		}
	case []any:
		for i, value := range saved {
			wantAll(t, path+"[]", value, read.([]any)[i])
		}
	default:
		if saved != read {
			t.Errorf("%s was %v, and is %v", path, saved, read)
		}
	}
}
