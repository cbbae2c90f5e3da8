package cfg

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxFileSize = 256 << 20
	maxEdges    = 20 * MaxNodes
	maxNesting  = 100
)

// ReadDOT reads one directed graph and gives it the name.
//
// A node's op and family attributes are taken as they stand. Without an op,
// its label is read as a statement of Soot's Jimple. An edge labelled DD is a
// data dependence, and any other is control flow.
func ReadDOT(name string, r io.Reader) (*Graph, error) {
	p := parsers.Get().(*parser)
	defer parsers.Put(p)
	g, err := p.parse(name, r)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return g, nil
}

// ReadDir reads the .dot and .gv files in dir. It names each graph after its
// file, without the extension, and sorts them by name.
func ReadDir(dir string) ([]*Graph, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var files []string
	for _, e := range entries {
		if IsDOT(e.Name()) && !e.IsDir() && !strings.HasPrefix(e.Name(), ".") {
			files = append(files, e.Name())
		}
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s has no .dot files", dir)
	}
	slices.SortStableFunc(files, func(a, b string) int { return strings.Compare(stem(a), stem(b)) })
	for i := 1; i < len(files); i++ {
		if stem(files[i]) == stem(files[i-1]) {
			return nil, fmt.Errorf("%s: %s and %s would give two graphs one name", dir, files[i-1], files[i])
		}
	}

	graphs := make([]*Graph, len(files))
	errs := make([]error, len(files))
	var group errgroup.Group
	workers := runtime.GOMAXPROCS(0)
	for w := range workers {
		group.Go(func() error {
			for i := w; i < len(files); i += workers {
				if graphs[i], errs[i] = ReadFile(filepath.Join(dir, files[i])); errs[i] != nil {
					return errs[i]
				}
			}
			return nil
		})
	}
	if group.Wait() != nil {
		return nil, errs[slices.IndexFunc(errs, func(err error) bool { return err != nil })]
	}
	return graphs, nil
}

func stem(file string) string { return strings.TrimSuffix(file, filepath.Ext(file)) }

// IsDOT reports whether the name of a file ends in .dot or .gv.
func IsDOT(file string) bool {
	ext := strings.ToLower(filepath.Ext(file))
	return ext == ".dot" || ext == ".gv"
}

// ReadFile reads a DOT file, and names the graph as [ReadDir] does.
func ReadFile(path string) (*Graph, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // only read
	g, err := ReadDOT(path, f)
	if err == nil {
		g.Name = stem(filepath.Base(path))
	}
	return g, err
}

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
