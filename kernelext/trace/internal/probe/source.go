package probe

import "embed"

// Source is this package, for building into traced programs.
//
//go:embed appends.go arrays.go findings.go frames.go model.go plan.go record.go retained.go session.go splits.go
var Source embed.FS
