package incremental

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"slices"

	"github.com/natefinch/atomic"

	"github.com/metamorph-go/metamorph/internal/cache"
	"github.com/metamorph-go/metamorph/internal/check"
	"github.com/metamorph-go/metamorph/internal/check/rules"
	"github.com/metamorph-go/metamorph/internal/source/digest"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// A memory is what is kept of one package.
type memory struct {
	Circumstances string
	Records       map[string]record // by the name of the function

	// If Sum is set, then for as long as the package has that sum its results are these and the records of Functions.
	Sum         string
	Environment string // if set, the sum of the environment variables must be the same too
	Outline     load.Outline
	Functions   []string
	Properties  []rules.Result

	path     string
	keys     map[string]key  // of this run, by name; nil if the package has no plan, or can have no keys
	recalled map[string]bool // in this run
	planned  bool
}

type record struct {
	Key    key
	Result rules.Result
}

func openMemory(path, circumstances string) *memory {
	m := new(memory)
	if !read(path, m) || m.Circumstances != circumstances {
		m = &memory{Circumstances: circumstances, Records: map[string]record{}}
	}
	m.path = path
	return m
}

// summary returns the results for the package, or nil if it is not as it was.
func (m *memory) summary(sum string) *rules.Summary {
	if m.Sum != sum || m.Environment != "" && m.Environment != digest.Environment() {
		return nil
	}
	s := &rules.Summary{Outline: m.Outline, Properties: m.Properties}
	for _, name := range m.Functions {
		s.Functions = append(s.Functions, m.Records[name].Result)
	}
	return s
}

// recall returns the functions whose records still stand.
func (m *memory) recall(p *check.Plan, s *sums) map[*load.Func]check.Standing {
	m.planned, m.keys, m.recalled = true, map[string]key{}, map[string]bool{}
	standings := map[*load.Func]check.Standing{}
	for f, k := range keysOf(p, s) {
		m.keys[f.Name] = k
		if old := m.Records[f.Name]; old.Key.Text == k.Text && (old.Key.Places == k.Places || !old.Result.HasPlaces()) {
			standings[f], m.recalled[f.Name] = old.Result.Standing, true
		}
	}
	return standings
}

// update completes s with the results that were recalled, and takes in the others.
// Whole says that s covers all of the package, which has the given sum.
func (m *memory) update(s *rules.Summary, whole bool, sum string) {
	m.Sum, m.Environment, m.Outline, m.Functions, m.Properties = "", "", s.Outline, nil, s.Properties
	environment := s.Properties != nil // of which nothing more is known
	for i, r := range s.Functions {
		if m.recalled[r.Name] && r.Skipped == "" {
			s.Functions[i] = m.Records[r.Name].Result
			s.Functions[i].Ref = r.Ref
		}
		m.Records[r.Name], m.Functions = record{m.keys[r.Name], s.Functions[i]}, append(m.Functions, r.Name)
		environment = environment || m.keys[r.Name].Environment
	}
	if environment {
		m.Environment = digest.Environment()
	}
	// Only keys show that no file is read as the package starts. Without them it must have run nothing.
	if whole && (len(m.keys) > 0 || !m.planned && s.Properties == nil) {
		m.Sum = sum
		maps.DeleteFunc(m.Records, func(name string, _ record) bool { return !slices.Contains(m.Functions, name) })
	}
}

func (m *memory) save() { write(m.path, m) }

// read reports whether there is a file, and whether it could be decoded.
func read[T memory | fixes](path string, into *T) bool {
	data, err := os.ReadFile(path)
	return err == nil && json.Unmarshal(data, into) == nil
}

// write replaces a file. If that fails, the next run only takes longer.
func write[T memory | fixes](path string, content *T) {
	if data, err := json.Marshal(content); err == nil && path != "" && cache.Prepare(path) == nil {
		_ = atomic.WriteFile(path, bytes.NewReader(data))
	}
}
