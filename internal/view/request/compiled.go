package request

import "github.com/slicelab/slicelab/internal/view"

// Compiled asks what the compiler makes of a snippet.
type Compiled struct {
	Source  string
	Targets view.Targets // only architectures: the release is that of the go command
}
