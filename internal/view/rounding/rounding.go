package rounding

import (
	"github.com/slicelab/slicelab/internal/view"
)

// Picture returns the picture.
func Picture() *view.Picture { return view.New[struct{}]("rounding", nil) }
