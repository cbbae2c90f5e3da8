package kernel

import (
	"fmt"
	"maps"

	"github.com/metamorph-go/metamorph/cfg"
)

// A label is an operation, in numbers. Two labels score only if they are of
// one class: a family, or an operation that has none.
type label struct{ op, class int32 }

// nodeScores are those of two operations of a family, and of the same operation.
var nodeScores = [2]float64{0.5, 1}

// score returns the score of two labels of one class.
func (a label) score(b label) float64 {
	return nodeScores[one(a.op == b.op)]
}

// A graph is what the kernel needs of a cfg.Graph.
type graph struct {
	name   string
	labels []label
	edges  []edge
}

type edge struct{ from, to int32 }

// A vocabulary numbers operations and families.
type vocabulary struct {
	ops      map[string]*word
	families map[string]int32 // the class of each, which is the number of its first operation
}

type word struct {
	label
	family string
	graph  string // where it was first seen
}

func newVocabulary() vocabulary { return vocabulary{map[string]*word{}, map[string]int32{}} }

func (v vocabulary) clone() vocabulary { return vocabulary{maps.Clone(v.ops), maps.Clone(v.families)} }

func (v vocabulary) add(n *cfg.Node, graph string) *word {
	op := int32(len(v.ops))
	class, known := v.families[n.Family]
	if !known {
		class = op
		if n.Family != "" {
			v.families[n.Family] = class
		}
	}
	w := &word{label{op, class}, n.Family, graph}
	v.ops[n.Op] = w
	return w
}

func (v vocabulary) encode(graphs []*cfg.Graph) ([]graph, error) {
	encoded := make([]graph, len(graphs))
	for i, g := range graphs {
		labels, edges := make([]label, len(g.Nodes)), make([]edge, len(g.Flow))
		for u := range g.Nodes {
			n := &g.Nodes[u]
			w := v.ops[n.Op]
			if w == nil {
				w = v.add(n, g.Name)
			}
			if w.family != n.Family {
				return nil, fmt.Errorf("the operation %q has the family %q in %s, but %q in %s", n.Op, w.family, w.graph, n.Family, g.Name)
			}
			labels[u] = w.label
		}
		for j, e := range g.Flow {
			if min(e.From, e.To) < 0 || max(e.From, e.To) >= len(labels) {
				return nil, fmt.Errorf("%s has %d nodes, but an edge from %d to %d", g.Name, len(labels), e.From, e.To)
			}
			edges[j] = edge{int32(e.From), int32(e.To)}
		}
		encoded[i] = graph{g.Name, labels, edges}
	}
	return encoded, nil
}
