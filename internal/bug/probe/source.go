package probe

import "embed"

// Source is this package, for building into traced programs, in which a call to [Start] replaces this file.
//
//go:embed *.go
var Source embed.FS
