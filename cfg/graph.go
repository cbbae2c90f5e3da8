// Package cfg represents a function as a labelled graph of atomic operations.
package cfg

import "go/token"

// A Graph is the post-processed control-flow graph of one function.
// Edges refer to nodes by their index in Nodes.
type Graph struct {
	Name  string
	Nodes []Node
	Flow  []Edge // control flow
	Data  []Edge // data dependence, from a definition to a use
}

// A Node is one atomic operation.
type Node struct {
	Op     string         // what the node does, such as "add"
	Family string         // operations of one family are alike; empty if it has none
	Text   string         // the operation as a reader would write it
	Pos    token.Position // where it stands in the source, if known
}

// An Edge leads from one node to another.
type Edge struct{ From, To int }
