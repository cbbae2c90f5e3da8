package cfg

import "encoding/json"

// MarshalJSON writes the name, the nodes, and each edge as a pair of node indices.
// It leaves out operands, so unlike DOT it cannot be read back.
func (g *Graph) MarshalJSON() ([]byte, error) {
	type node struct {
		Op     string `json:"op"`
		Family string `json:"family,omitempty"`
		Text   string `json:"text,omitempty"`
		Type   Type   `json:"type,omitempty"`
		Line   int    `json:"line,omitempty"`
	}
	nodes := make([]node, len(g.Nodes))
	for i, n := range g.Nodes {
		nodes[i] = node{n.Op, n.Family, n.Text, n.Type, n.Pos.Line}
	}
	pairs := func(edges []Edge) [][2]int {
		list := make([][2]int, len(edges))
		for i, e := range edges {
			list[i] = [2]int{e.From, e.To}
		}
		return list
	}
	return json.Marshal(struct {
		Name  string   `json:"name"`
		Nodes []node   `json:"nodes"`
		Flow  [][2]int `json:"flow"`
		Data  [][2]int `json:"data"`
	}{g.Name, nodes, pairs(g.Flow), pairs(g.Data)})
}
