package live

import "embed"

// Source is the part of this package that is built into traced programs.
//
//go:embed array.go block.go find.go format.go parts.go region.go runtime.go snapshot.go unread.go unsafe.go view.go
var Source embed.FS
