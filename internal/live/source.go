package live

import "embed"

// Source is this package, for building into traced programs.
//
//go:embed array.go find.go format.go parts.go region.go snapshot.go unsafe.go view.go
var Source embed.FS
