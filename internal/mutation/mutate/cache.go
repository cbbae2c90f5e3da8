package mutate

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"

	"github.com/natefinch/atomic"

	"github.com/metamorph-go/metamorph/internal/cache"
	"github.com/metamorph-go/metamorph/internal/mutation/testrun"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// A verdictCache holds the verdicts on one version of one package and its tests. Its file is a header
// and then a line for each verdict as it is reached, so that an interrupted run loses nothing.
// A cache that cannot be read or written only costs time.
type verdictCache struct {
	header
	path     string // empty if there is to be no file
	verdicts map[string]entry
	file     *os.File
}

type header struct {
	Key          string // covers the build of metamorph, and so the format
	Inputs       []testrun.Input
	Tests, Notes []string
}

type entry struct {
	ID, Text string // the text may be the fallback
	Verdict
}

func openCache(ctx context.Context, c load.Config, pkg *load.Package, o Options) (*verdictCache, error) {
	k := &verdictCache{verdicts: map[string]entry{}}
	path := cache.Path("mutate", fmt.Sprintf("%q %q %q %q %t", pkg.Dir, c.Tags, o.Tests.Run, o.Tests.Skip, o.Matrix))
	if o.NoCache || path == "" {
		return k, nil
	}
	digest, err := testrun.Digest(ctx, c, pkg, o.Tests)
	if err != nil {
		return nil, err
	}
	k.path, k.Key = path, digest+cache.Build()

	data, _ := os.ReadFile(k.path)
	first, rest, _ := bytes.Cut(data, []byte("\n"))
	var old header
	if json.Unmarshal(first, &old) != nil || old.Key != k.Key || slices.ContainsFunc(old.Inputs, testrun.Input.Changed) {
		return k, nil
	}
	k.header = old
	for line := range bytes.Lines(rest) {
		if e := (entry{}); json.Unmarshal(line, &e) == nil {
			k.verdicts[e.ID] = e
		}
	}
	return k, nil
}

func (k *verdictCache) get(r *Result) bool {
	e, ok := k.verdicts[r.ID]
	if ok {
		r.Text, r.Verdict = e.Text, e.Verdict
	}
	return ok
}

// begin readies the cache for verdicts from these tests, and clears out old files.
func (k *verdictCache) begin(s *testrun.Suite) {
	k.Inputs, k.Tests, k.Notes = s.Inputs, testrun.Names(s.Tests), s.Notes
	if k.path == "" || s.Opaque || cache.Prepare(k.path) != nil {
		return
	}
	if len(k.verdicts) == 0 && atomic.WriteFile(k.path, bytes.NewReader(jsonLine(k.header))) != nil {
		return
	}
	k.file, _ = os.OpenFile(k.path, os.O_WRONLY|os.O_APPEND, 0)
}

func (k *verdictCache) put(r *Result) {
	if k.file != nil && r.Status != Broken { // a build may have failed for want of space
		_, _ = k.file.Write(jsonLine(entry{r.ID, r.Text, r.Verdict}))
	}
}

func (k *verdictCache) close() { _ = k.file.Close() }

func jsonLine[T header | entry](v T) []byte {
	line, _ := json.Marshal(v) // both hold only strings
	return append(line, '\n')
}
