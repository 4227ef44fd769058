package describe

import (
	"fmt"

	"github.com/slicelab/slicelab/internal/doc"
)

// Reached warns of the user's files that changed while altered code ran, if any did.
func Reached(d *doc.Doc, files []string) {
	const listed = 10
	if len(files) > listed {
		files = append(files[:listed:listed], fmt.Sprintf("%d more, which the JSON lists", len(files)-listed))
	}
	if len(files) > 0 {
		d.Alert("Check %s, which changed during the runs. They took place in a copy of your files, "+
			"but code can reach the originals through an absolute path or a link. "+
			"What it wrote there may be wrong, since slicelab had altered it.", doc.List(files))
	}
}
