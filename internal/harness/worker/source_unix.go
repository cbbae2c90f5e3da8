//go:build unix

package worker

import "embed"

// Source is the source of this package, for this operating system.
//
//go:embed serve.go wire.go limits_unix.go
var Source embed.FS
