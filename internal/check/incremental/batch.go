package incremental

import (
	"context"
	"maps"
	"sync"

	"github.com/metamorph-go/metamorph/internal/source/digest"
	"github.com/metamorph-go/metamorph/internal/source/load"
	"github.com/metamorph-go/metamorph/predict"
)

// A batch is the packages that are in memory.
type batch struct {
	*load.Program
	predictions func() ([]predict.Function, error)
}

// batchSize is how much source is read at once, with what it imports. It takes some forty times that in memory.
const batchSize = 4 << 20

// nextBatch returns the first package and those that fit beside it, and the rest.
func nextBatch(waiting []digest.Package) (batch, rest []digest.Package) {
	read := map[string]int64{}
	var total, most int64
	for _, p := range waiting {
		var more int64
		for dir, size := range p.Sizes {
			more += size - read[dir]
		}
		if batch == nil { // it may be too large by itself, and others that import the same should share it
			most = max(batchSize, more+batchSize/16)
		}
		if total+more > most {
			rest = append(rest, p)
			continue
		}
		maps.Copy(read, p.Sizes)
		batch, total = append(batch, p), total+more
	}
	return batch, rest
}

func (t *Tree) read(ctx context.Context, patterns []string) error {
	t.batch = nil // first, since it is large
	prog, err := t.Load(ctx, patterns)
	if err == nil {
		t.batch = &batch{prog, sync.OnceValues(func() ([]predict.Function, error) { return t.Predict(ctx, prog) })}
	}
	return err
}
