package cfg

import (
	"fmt"
	"slices"
	"strings"
)

// graph gives the parsed nodes their operations and operands.
func (p *parser) graph(name string) (*Graph, error) {
	g := &Graph{Name: name, Nodes: make([]Node, len(p.nodes)), Flow: slices.Clone(p.flow)}
	var soot *sootReader
	for i := range p.nodes {
		a, n := &p.nodes[i], &g.Nodes[i]
		if n.Text = a.label; n.Text == "" || n.Text == `\N` {
			n.Text = p.ids[i]
		}
		if a.op == "" {
			if soot == nil {
				soot = newSootReader(g)
			}
			soot.statement(i)
			if a.family != "" {
				n.Family = a.family
			}
			continue
		}
		n.Op, n.Family, n.Type, n.Detail = a.op, a.family, Type(a.typ), a.detail
		var err error
		if n.Args, err = p.operands(a.args); err != nil {
			return nil, fmt.Errorf("node %s: %w", p.ids[i], err)
		}
	}
	if soot != nil {
		soot.finish()
	}
	if len(p.data) > 0 {
		g.Data = slices.Clone(p.data)
	} else if soot != nil {
		g.Data = dependences(g.Nodes)
	}
	return g, nil
}

// operands reads the args attribute that [Graph.WriteDOT] writes.
func (p *parser) operands(args string) ([]Operand, error) {
	if args == "" {
		return nil, nil
	}
	operands := carve(&p.spareOperands, 1+strings.Count(args, " "))
	for field := range strings.SplitSeq(args, " ") {
		if literal, ok := strings.CutPrefix(field, "="); ok {
			operands = append(operands, Operand{Literal: literal})
			continue
		}
		defs := carve(&p.spareDefs, 1+strings.Count(field, "|"))
		for def := range strings.SplitSeq(field, "|") {
			id, index, indexed := strings.Cut(def, "#")
			node, ok := p.lookup(id)
			result := 0
			if indexed && ok {
				result, ok = smallNumber(index)
			}
			if !ok {
				return nil, fmt.Errorf("args names %q, which is not a node", def)
			}
			defs = append(defs, Def{node, result})
		}
		operands = append(operands, Operand{Defs: defs})
	}
	return operands, nil
}

// carve returns an empty slice with room for n elements, cut from a larger allocation.
func carve[T any](spare *[]T, n int) []T {
	if len(*spare) < n {
		*spare = make([]T, max(n, 512))
	}
	s := (*spare)[:0:n]
	*spare = (*spare)[n:]
	return s
}
