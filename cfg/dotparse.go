package cfg

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// attributes are those of a node or an edge that matter here.
type attributes struct{ label, op, family, typ, detail, args string }

// A parser builds a graph from DOT. It is reused, for the sake of its buffers.
type parser struct {
	scanner
	index      map[string]int
	ids        []string
	nodes      []attributes
	flow, data []Edge
	mentioned  []int // the nodes named so far in the open subgraphs and statements

	raw           bytes.Buffer
	decoded       []byte
	spareOperands []Operand
	spareDefs     []Def
}

var parsers = sync.Pool{New: func() any { return &parser{index: map[string]int{}} }}

func (p *parser) parse(name string, r io.Reader) (*Graph, error) {
	p.raw.Reset()
	if size, err := p.raw.ReadFrom(io.LimitReader(r, maxFileSize+1)); err != nil {
		return nil, err
	} else if size > maxFileSize {
		return nil, fmt.Errorf("larger than the limit of %d MB", maxFileSize>>20)
	}
	var err error
	if p.decoded, _, err = transform.Append(unicode.BOMOverride(transform.Nop), p.decoded[:0], p.raw.Bytes()); err != nil {
		return nil, err
	}
	clear(p.index)
	p.scanner = scanner{src: string(p.decoded)}
	p.ids, p.nodes, p.flow, p.data, p.mentioned = p.ids[:0], p.nodes[:0], p.flow[:0], p.data[:0], p.mentioned[:0]

	p.scan()
	strict := p.keyword("strict")
	if p.keyword("graph") {
		p.fail("the graph is undirected; control flow needs a digraph")
	} else if !p.keyword("digraph") {
		p.unexpected("digraph")
	}
	if p.atID() {
		p.scan()
	}
	p.block(attributes{}, attributes{}, 0)
	if p.accept(';'); p.kind != endOfFile {
		p.fail("more follows the graph; a file holds one graph")
	}
	if p.err != nil {
		return nil, p.err
	}
	if len(p.nodes) == 0 {
		return nil, errors.New("the graph has no nodes")
	}
	if strict {
		p.flow, p.data = distinct(p.flow), distinct(p.data)
	}
	return p.graph(name)
}

func distinct(edges []Edge) []Edge {
	seen := map[Edge]bool{}
	return slices.DeleteFunc(edges, func(e Edge) bool {
		repeated := seen[e]
		seen[e] = true
		return repeated
	})
}

// block parses statements in braces, given the default attributes outside them.
func (p *parser) block(node, edge attributes, depth int) {
	if depth > maxNesting {
		p.fail("subgraphs are nested more than %d deep", maxNesting)
	}
	p.expect('{')
	for p.kind != '}' && p.kind != endOfFile {
		switch {
		case p.accept(';'), p.accept(','):
		case p.keyword("node"):
			p.attributes(&node)
		case p.keyword("edge"):
			p.attributes(&edge)
		case p.keyword("graph"):
			p.attributes(new(attributes))
		default:
			p.statement(&node, &edge, depth)
		}
		if depth == 0 {
			p.mentioned = p.mentioned[:0]
		}
	}
	p.expect('}')
}

// statement parses a node, a subgraph, a chain of edges or a graph attribute.
func (p *parser) statement(node, edge *attributes, depth int) {
	var buf [4]int
	bounds := append(buf[:0], len(p.mentioned))
	for {
		if named := p.keyword("subgraph"); named || p.kind == '{' {
			if p.atID() {
				p.scan()
			}
			p.block(*node, *edge, depth+1)
		} else if id := p.id(); p.accept('=') {
			p.id()
			return
		} else {
			p.mention(id, node)
		}
		bounds = append(bounds, len(p.mentioned))
		if p.kind == undirected {
			p.fail("-- is an undirected edge; write ->")
		}
		if !p.accept(arrow) {
			break
		}
	}
	attrs := *edge
	if len(bounds) == 2 && bounds[1] == bounds[0]+1 {
		p.attributes(&p.nodes[p.mentioned[bounds[0]]])
		return
	}
	p.attributes(&attrs)
	edges := &p.flow
	if strings.EqualFold(strings.TrimSpace(attrs.label), "DD") {
		edges = &p.data
	}
	for i := 2; i < len(bounds); i++ {
		for _, from := range p.mentioned[bounds[i-2]:bounds[i-1]] {
			for _, to := range p.mentioned[bounds[i-1]:bounds[i]] {
				*edges = append(*edges, Edge{from, to})
			}
			if len(*edges) > maxEdges {
				p.fail("more than %d edges", maxEdges)
				return
			}
		}
	}
}

func (p *parser) mention(id string, defaults *attributes) {
	i, ok := p.lookup(id)
	if !ok {
		if i = len(p.nodes); i == MaxNodes {
			p.fail("more than %d nodes", MaxNodes)
		}
		p.index[id] = i
		p.ids = append(p.ids, id)
		p.nodes = append(p.nodes, *defaults)
	}
	p.mentioned = append(p.mentioned, i)
	for p.accept(':') { // a port
		p.id()
	}
}

func (p *parser) attributes(a *attributes) {
	for p.accept('[') {
		for p.atID() {
			key := p.id()
			p.expect('=')
			if key != "" && key[0] <= 'Z' {
				key = strings.ToLower(key)
			}
			switch value := p.id(); key {
			case "label":
				a.label = value
			case "op":
				a.op = value
			case "family":
				a.family = value
			case "type":
				a.typ = value
			case "detail":
				a.detail = value
			case "args":
				a.args = value
			}
			_ = p.accept(',') || p.accept(';')
		}
		p.expect(']')
	}
}

// lookup finds a node. Most files number theirs in order, which saves hashing.
func (p *parser) lookup(id string) (int, bool) {
	if i, ok := smallNumber(strings.TrimPrefix(id, "n")); ok && i < len(p.ids) && p.ids[i] == id {
		return i, true
	}
	i, ok := p.index[id]
	return i, ok
}

// smallNumber is like strconv.Atoi, but costs nothing when it fails.
func smallNumber(s string) (n int, ok bool) {
	for _, c := range []byte(s) {
		if n = 10*n + int(c-'0'); c < '0' || c > '9' || n > MaxNodes {
			return 0, false
		}
	}
	return n, s != ""
}
