package kernel

import (
	"math/bits"
	"slices"
)

// A batch is a run of graphs whose nodes are merged with one another.
type batch struct {
	first  int // the place of graphs[0] in its set
	graphs []graph
	length int      // of the longest walk
	levels []*level // by number of steps; the last serves for all longer walks
}

// A level holds the states of a batch for one number of steps, n.
// Nodes share a state if they have the same label, and their successors have the
// same states for n-1 steps. States are numbered in the order of their classes.
type level struct {
	labels   []label
	children lists[int32]  // by state: states of the level before
	members  lists[member] // by state

	// By state of the level before: the states here that lead to it,
	// and a Bloom filter of their classes.
	parents       lists[parent]
	parentClasses []uint64
}

// A member says how many nodes of one graph have a state.
type member struct{ graph, nodes int32 }

type parent struct {
	label
	state int32
}

func classBit(class int32) uint64 { return 1 << (uint32(class) % 64) }

// lists is a list of lists, in two allocations.
type lists[T any] struct {
	start []int32 // one more than there are lists
	items []T
}

func (l *lists[T]) at(i int32) []T { return l.items[l.start[i]:l.start[i+1]] }

// end closes a list, which has the items appended since the last.
func (l *lists[T]) end() { l.start = append(l.start, int32(len(l.items))) }

// makeLists returns n empty lists, with room for sizes[i] items in each. The caller
// puts every item before reading any. It takes over sizes, which has n+2 elements
// and holds the size of list i at i+2.
func makeLists[T any](sizes []int32) lists[T] {
	for i := 1; i < len(sizes); i++ {
		sizes[i] += sizes[i-1]
	}
	return lists[T]{sizes[:len(sizes)-1], make([]T, sizes[len(sizes)-1])}
}

func (l *lists[T]) put(i int32, item T) {
	l.items[l.start[i+1]] = item
	l.start[i+1]++
}

// partition cuts graphs into batches. Large ones share more; but two must
// fit in the cache, and a small set needs several to keep the cores busy.
func partition(graphs []graph, length int) []*batch {
	const minNodes, maxNodes, maxGraphs, minBatches = 256, 16384, 256, 4
	total := 0
	for _, g := range graphs {
		total += len(g.labels)
	}
	limit := min(max(total/minBatches+1, minNodes), maxNodes)
	var batches []*batch
	first, nodes := 0, 0
	for i, g := range graphs {
		nodes += len(g.labels)
		if nodes >= limit || i+1-first == maxGraphs || i+1 == len(graphs) {
			batches = append(batches, &batch{first: first, graphs: graphs[first : i+1], length: length})
			first, nodes = i+1, 0
		}
	}
	return batches
}

// slice returns a batch of some of the graphs of b.
func (b *batch) slice(from, to int) *batch {
	part := &batch{first: b.first + from, graphs: b.graphs[from:to], length: b.length}
	part.merge()
	return part
}

func (b *batch) halves() []*batch {
	n := len(b.graphs)
	if n == 1 {
		return []*batch{b}
	}
	return []*batch{b.slice(0, n/2), b.slice(n/2, n)}
}

func (b *batch) level(steps int) *level { return b.levels[min(steps, len(b.levels)-1)] }

// merge builds the levels. The longer the walks, the fewer nodes are alike.
// Once merging no longer halves their number, each node is its own state,
// and one level serves from there on.
func (b *batch) merge() {
	m := newMerger(b.graphs)
	b.levels = []*level{m.next(0, true)}
	for unmerged := 0; len(b.levels) <= b.length && unmerged < 2; {
		before := len(b.levels[len(b.levels)-1].labels)
		if 2*before > len(m.nodes) {
			unmerged++
		}
		b.levels = append(b.levels, m.next(before, unmerged == 0))
	}
}

// A merger builds one level after another.
type merger struct {
	nodes       []node       // of all graphs, by class and then by graph
	successors  lists[int32] // by node
	state, last []int32      // by node: its state in the new level, and in the one before
	table       []int32      // a hash table of the new states, each plus one
}

type node struct {
	label
	graph int32
}

func newMerger(graphs []graph) *merger {
	var classes int32
	for _, g := range graphs {
		for _, l := range g.labels {
			classes = max(classes, l.class+1)
		}
	}
	sizes := make([]int32, classes+2)
	for _, g := range graphs {
		for _, l := range g.labels {
			sizes[l.class+2]++
		}
	}
	byClass := makeLists[node](sizes)
	n := len(byClass.items)
	place, degrees := make([]int32, 0, n), make([]int32, n+2)
	for i, g := range graphs {
		first := len(place)
		for _, l := range g.labels {
			place = append(place, byClass.start[l.class+1])
			byClass.put(l.class, node{l, int32(i)})
		}
		for _, e := range g.edges {
			degrees[place[first+int(e.from)]+2]++
		}
	}
	successors := makeLists[int32](degrees)
	for _, g := range graphs {
		for _, e := range g.edges {
			successors.put(place[e.from], place[e.to])
		}
		place = place[len(g.labels):]
	}
	return &merger{byClass.items, successors, make([]int32, n), make([]int32, n), make([]int32, 2<<bits.Len(uint(n)))}
}

// next returns the level after one that has the given number of states,
// or the first level if that is zero.
func (m *merger) next(before int, merge bool) *level {
	m.state, m.last = m.last, m.state
	clear(m.table)
	room := len(m.nodes)
	if merge {
		room = min(room, 3*before+32)
	}
	l := &level{
		labels:   make([]label, 0, room),
		children: lists[int32]{make([]int32, 1, room+1), make([]int32, 0, room+room/2)},
	}
	for u, n := range m.nodes {
		start := len(l.children.items)
		if before > 0 {
			for _, v := range m.successors.at(int32(u)) {
				l.children.items = append(l.children.items, m.last[v])
			}
		}
		if merge {
			slot := m.find(l, n.label, l.children.items[start:])
			if *slot != 0 {
				m.state[u], l.children.items = *slot-1, l.children.items[:start]
				continue
			}
			*slot = int32(len(l.labels)) + 1
		}
		m.state[u] = int32(len(l.labels))
		l.labels = append(l.labels, n.label)
		l.children.end()
	}
	if before > 0 {
		l.findParents(before)
		l.findMembers(m.nodes, m.state)
	}
	return l
}

// find returns the slot of the table where a state is, or belongs.
func (m *merger) find(l *level, lab label, children []int32) *int32 {
	if len(children) > 1 {
		slices.Sort(children)
	}
	const golden = 0x9e3779b97f4a7c15
	hash := uint64(lab.op+1) * golden
	for _, c := range children {
		hash = (bits.RotateLeft64(hash, 26) ^ uint64(c)) * golden
	}
	for i := hash >> 32; ; i++ {
		slot := &m.table[i&uint64(len(m.table)-1)]
		if s := *slot - 1; s < 0 || l.labels[s] == lab && slices.Equal(l.children.at(s), children) {
			return slot
		}
	}
}

func (l *level) findParents(before int) {
	sizes := make([]int32, before+2)
	for _, c := range l.children.items {
		sizes[c+2]++
	}
	l.parents, l.parentClasses = makeLists[parent](sizes), make([]uint64, before)
	for s, lab := range l.labels {
		for _, c := range l.children.at(int32(s)) {
			l.parents.put(c, parent{lab, int32(s)})
			l.parentClasses[c] |= classBit(lab.class)
		}
	}
}

// findMembers relies on the nodes of a state coming in the order of their graphs.
func (l *level) findMembers(nodes []node, state []int32) {
	sizes, latest := make([]int32, len(l.labels)+2), make([]int32, len(l.labels))
	for u, s := range state {
		if g := nodes[u].graph + 1; latest[s] != g {
			latest[s] = g
			sizes[s+2]++
		}
	}
	l.members = makeLists[member](sizes)
	clear(latest)
	for u, s := range state {
		if g := nodes[u].graph; latest[s] != g+1 {
			latest[s] = g + 1
			l.members.put(s, member{graph: g})
		}
		l.members.items[l.members.start[s+1]-1].nodes++
	}
}
