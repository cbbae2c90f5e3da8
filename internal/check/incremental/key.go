package incremental

import (
	"fmt"
	"go/types"
	"slices"

	"github.com/metamorph-go/metamorph/internal/check"
	"github.com/metamorph-go/metamorph/internal/check/kin"
	"github.com/metamorph-go/metamorph/internal/source/digest"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// A key sums up all that the result for one function rests on. The zero key is that of a result which cannot be kept.
type key struct {
	Text        string
	Places      string // the lines of that text, which matter to a result that names one
	Environment bool   // Text covers the environment variables too
}

// keysOf returns the key of each function. It returns nil if the package may read a file as it starts.
func keysOf(p *check.Plan, s *sums) map[*load.Func]key {
	startup, outside := p.Effects.Startup()
	if outside {
		return nil
	}
	index := digest.NewIndex(p.Package, p.Effects)
	source, usesTests := p.Shared()
	shared := []string{source, readme(p.Package.Package), p.Name}
	for _, file := range p.Syntax {
		if file.Doc != nil {
			shared = append(shared, file.Doc.Text())
		}
	}
	if usesTests {
		shared = append(shared, s.of[p.PkgPath])
	}
	base, baseText := index.Reach(append(startup, index.Named(source)...)), digest.Of(shared...)
	neighbours := kin.Neighbours(p.Package.Package, true)

	keys, known := map[*load.Func]key{}, map[*check.Part]key{}
	for f, parts := range p.Parts() {
		all := []key{newKey(base, baseText)}
		for _, part := range parts {
			if _, ok := known[part]; !ok {
				roots := slices.Clone[[]types.Object](index.Named(part.Source))
				for _, g := range part.Funcs {
					roots = append(roots, g.Obj)
				}
				known[part] = newKey(index.Reach(roots), part.Source)
			}
			all = append(all, known[part])
		}
		for _, n := range neighbours {
			if n.Serves(f) {
				all = append(all, key{Text: s.neighbours[n]})
			}
		}
		keys[f] = joined(f.Name, all)
	}
	return keys
}

func newKey(reached digest.Sum, source string) key {
	k := key{digest.Of(fmt.Sprint(reached.Text), source), fmt.Sprint(reached.Places), reached.Environment}
	if k.Environment {
		k.Text += digest.Environment()
	}
	return k
}

func joined(name string, keys []key) (all key) {
	texts, places := []string{name}, []string{}
	for _, k := range keys {
		texts, places, all.Environment = append(texts, k.Text), append(places, k.Places), all.Environment || k.Environment
	}
	all.Text, all.Places = digest.Of(texts...), digest.Of(places...)
	return all
}
