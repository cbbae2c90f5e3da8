// Package replay runs a state machine's tests against an adapter. It is copied
// into each generated suite, so it uses only the standard library of Go 1.18.
package replay

import "embed"

// Source holds the code that is copied.
//
//go:embed replay.go
var Source embed.FS
