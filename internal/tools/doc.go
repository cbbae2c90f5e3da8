// Package tools holds what the project's maintainers need, and its users do not.
// It has no code of its own.
//
//   - release builds the archives of a release.
//   - timing measures each command, for the table in docs/measurements.md.
//   - compare measures the optimisers of "metamorph cover" against go test -fuzz.
//   - crosscheck runs go test, or another command, on each mutant of a report.
//   - testenv finds the files that some tests need.
//
// All but the last are commands, as in:
//
//	go run ./internal/tools/timing '^predict'
//
// None of this is in the metamorph binary. The checks that run on each change are in .ci/run.
package tools
