package branch

import "math"

// A graph is the flow of control through a package. A call leads both into the
// callee and onward; nothing leads back out of a callee.
type graph []vertex

type vertex struct {
	next, previous []int
	turn           bool // it is an outcome of a condition
}

// add returns a new vertex that leads to the given ones.
func (g *graph) add(next ...int) int {
	*g = append(*g, vertex{})
	v := len(*g) - 1
	g.link(v, next...)
	return v
}

func (g graph) link(from int, next ...int) {
	for _, to := range next {
		g[from].next, g[to].previous = append(g[from].next, to), append(g[to].previous, from)
	}
}

func (g graph) reachable(from int) map[int]bool {
	seen := map[int]bool{from: true}
	for queue := []int{from}; len(queue) > 0; queue = queue[1:] {
		for _, v := range g[queue[0]].next {
			if !seen[v] {
				seen[v], queue = true, append(queue, v)
			}
		}
	}
	return seen
}

// noWay is the number of turns from a vertex that does not lead to the goal.
const noWay = math.MaxUint16

// turnsTo returns for each vertex the fewest turns that remain from it to goal.
func (g graph) turnsTo(goal int) []uint16 {
	turns := make([]uint16, len(g))
	for v := range turns {
		turns[v] = noWay
	}
	turns[goal] = 0
	for queue := []int{goal}; len(queue) > 0; queue = queue[1:] {
		n := turns[queue[0]]
		if g[queue[0]].turn {
			n++
		}
		for _, v := range g[queue[0]].previous {
			if n < turns[v] {
				turns[v], queue = n, append(queue, v)
			}
		}
	}
	return turns
}
