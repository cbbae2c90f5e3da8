package probe

import "embed"

// Source is the source of this package.
//
//go:embed probe.go
var Source embed.FS
