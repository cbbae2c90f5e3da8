package worker

import "embed"

// Source is the source of this package.
//
//go:embed serve.go wire.go
var Source embed.FS
