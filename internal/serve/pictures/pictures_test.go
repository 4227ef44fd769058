package pictures

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/slicelab/slicelab/internal/testenv"
)

func TestEveryPictureIsListed(t *testing.T) {
	listed := string(testenv.Must(os.ReadFile("pictures.go")))
	var found int
	for _, file := range testenv.Must(filepath.Glob("../../view/*/*.go")) {
		if !bytes.Contains(testenv.Must(os.ReadFile(file)), []byte("\nfunc Picture()")) {
			continue
		}
		found++
		if name := filepath.Base(filepath.Dir(file)); !strings.Contains(listed, "\t"+name+".Picture(),") {
			t.Errorf("add %s.Picture() to All", name)
		}
	}
	if found != len(All) {
		t.Errorf("%d packages have a picture, and %d are listed", found, len(All))
	}
}

func TestOnePictureTakesEachType(t *testing.T) {
	seen := map[reflect.Type]bool{}
	for _, typ := range All.Inputs() {
		if seen[typ] {
			t.Errorf("two pictures take a %v", typ)
		}
		seen[typ] = true
	}
}
