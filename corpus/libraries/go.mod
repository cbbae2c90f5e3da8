module github.com/metamorph-go/metamorph/corpus/libraries

go 1.26.0

require (
	github.com/go-gl/mathgl v1.2.0
	github.com/montanaflynn/stats v0.14.0
	gonum.org/v1/gonum v0.17.0
)
