package predict

import (
	"encoding/binary"
	"fmt"

	"github.com/metamorph-go/metamorph/cfg"
)

// A storedView holds what the kernel needs of the training graphs.
type storedView struct {
	Name   string      `json:"name"`
	Labels [][2]string `json:"labels"` // an operation and its family
	// Each graph is a series of varints: the number of nodes, their labels, and then
	// each edge's start relative to the last edge's start, and its end relative to its start.
	Graphs [][]byte `json:"graphs"`
}

func packView(name string, graphs []*cfg.Graph) storedView {
	v, ids := storedView{Name: name}, map[[2]string]int{}
	for _, g := range graphs {
		var data []byte
		put := func(n int) { data = binary.AppendVarint(data, int64(n)) }
		put(len(g.Nodes))
		for _, n := range g.Nodes {
			label := [2]string{n.Op, n.Family}
			if _, ok := ids[label]; !ok {
				ids[label], v.Labels = len(v.Labels), append(v.Labels, label)
			}
			put(ids[label])
		}
		last := 0
		for _, e := range g.Flow {
			put(e.From - last)
			put(e.To - e.From)
			last = e.From
		}
		v.Graphs = append(v.Graphs, data)
	}
	return v
}

// unpack leaves it to the kernel to check the edges.
func (v storedView) unpack(names []string) ([]*cfg.Graph, error) {
	if len(v.Graphs) != len(names) {
		return nil, fmt.Errorf("there are %d graphs for %d functions", len(v.Graphs), len(names))
	}
	graphs := make([]*cfg.Graph, len(names))
	for i, data := range v.Graphs {
		sound := true
		next := func() int {
			n, size := binary.Varint(data)
			sound, data = sound && size > 0, data[max(size, 0):]
			return int(n)
		}
		g, nodes := &cfg.Graph{Name: names[i]}, next()
		if sound = sound && nodes >= 0 && nodes <= min(len(data), cfg.MaxNodes); sound {
			g.Nodes = make([]cfg.Node, nodes)
		}
		for u := range g.Nodes {
			id := next()
			if sound = sound && id >= 0 && id < len(v.Labels); sound {
				g.Nodes[u].Op, g.Nodes[u].Family = v.Labels[id][0], v.Labels[id][1]
			}
		}
		for from := 0; sound && len(data) > 0; {
			from += next()
			g.Flow = append(g.Flow, cfg.Edge{From: from, To: from + next()})
		}
		if !sound {
			return nil, fmt.Errorf("the graph of %s is malformed", g.Name)
		}
		graphs[i] = g
	}
	return graphs, nil
}
