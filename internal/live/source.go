package live

import "embed"

// Source is this package, for building into traced programs.
//
//go:embed array.go block.go find.go format.go parts.go pointers.go region.go runtime.go snapshot.go unread.go unsafe.go view.go
var Source embed.FS
