package cfg

import (
	"bufio"
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"unicode/utf8"
)

// Sizes in a drawing, in pixels.
const (
	rowHeight = 32
	boxHeight = 20
	charWidth = 7.3 // of a 12-pixel monospace font
	laneWidth = 10
	margin    = 10
	titleRoom = 26
	maxLanes  = 40 // on each side; further arrows share the outermost
	maxText   = 64 // characters
)

// A drawing is a graph laid out as a column of operations, each beside its
// text. Arrows that loop back run on the left, and those that skip ahead on the
// right, so the layout needs no search and nothing is drawn over a node.
type drawing struct {
	width, height int

	graph       *Graph
	box         int // the width of a node
	left, right int // the edges of the column
	textAt      int
	lanes       []int // by target: the lane of arrows that skip ahead, then of those that loop back
}

// layOut lays out g.
func layOut(g *Graph) *drawing {
	d := &drawing{graph: g, lanes: make([]int, 2*len(g.Nodes))}
	op, text := 0, 0
	for _, n := range g.Nodes {
		op = max(op, min(utf8.RuneCountInString(n.Op), maxText))
		text = max(text, min(utf8.RuneCountInString(n.Text), maxText))
	}
	ahead, back := d.assignLanes()
	d.box = textWidth(op) + 2*margin
	d.left = margin + (back+1)*laneWidth
	d.right = d.left + d.box
	d.textAt = d.right + (ahead+2)*laneWidth
	d.width = max(d.textAt+textWidth(text+8), textWidth(utf8.RuneCountInString(g.Name))+margin) + margin
	d.height = d.middle(len(g.Nodes)-1) + boxHeight/2 + margin
	return d
}

func textWidth(chars int) int { return int(float64(chars)*charWidth + 1) }

func (d *drawing) middle(row int) int { return margin + titleRoom + row*rowHeight + boxHeight/2 }

// bundle numbers the arrows that share a lane: those with one target and direction.
func (d *drawing) bundle(e Edge) int {
	if e.To <= e.From {
		return len(d.graph.Nodes) + e.To
	}
	return e.To
}

// assignLanes puts short bundles inside long ones, and returns the number of lanes on each side.
func (d *drawing) assignLanes() (ahead, back int) {
	n := len(d.graph.Nodes)
	type span struct{ bundle, top, bottom int }
	var spans []span
	index := map[int]int{}
	for _, e := range d.graph.Flow {
		if e.To == e.From+1 {
			continue
		}
		i, ok := index[d.bundle(e)]
		if !ok {
			i, index[d.bundle(e)] = len(spans), len(spans)
			spans = append(spans, span{d.bundle(e), e.To, e.To})
		}
		spans[i].top, spans[i].bottom = min(spans[i].top, e.From), max(spans[i].bottom, e.From)
	}
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(a.bottom-a.top, b.bottom-b.top) })
	used := make([]uint8, 2*n) // by side and row: the outermost lane taken
	for _, s := range spans {
		side := s.bundle / n * n
		rows := used[side+s.top : side+s.bottom+1]
		lane := min(slices.Max(rows)+1, maxLanes)
		for i := range rows {
			rows[i] = lane
		}
		d.lanes[s.bundle] = int(lane)
	}
	if n == 0 {
		return 0, 0
	}
	return int(slices.Max(used[:n])), int(slices.Max(used[n:]))
}

// WriteSVG draws the graphs side by side in one svg element, which is a file by
// itself and can also stand in an HTML page: it has no ids, classes or style sheet.
func WriteSVG(w io.Writer, graphs ...*Graph) error {
	drawings := make([]*drawing, len(graphs))
	width, height := 0, 0
	for i, g := range graphs {
		drawings[i] = layOut(g)
		width, height = width+drawings[i].width, max(height, drawings[i].height)
	}
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img" font-family="monospace" font-size="12">`, width, height)
	fmt.Fprint(out, `<rect width="100%" height="100%" fill="#fff"/>`)
	x := 0
	for _, d := range drawings {
		fmt.Fprintf(out, "\n"+`<g transform="translate(%d.5 .5)"><text x="%d" y="%d" font-weight="bold">`, x, margin, margin+12)
		writeText(out, d.graph.Name, len(d.graph.Name))
		fmt.Fprint(out, "</text>\n")
		d.writeArrows(out)
		d.writeBoxes(out)
		d.writeLabels(out)
		fmt.Fprint(out, "</g>")
		x += d.width
	}
	fmt.Fprintln(out, "</svg>")
	return out.Flush()
}

// writeArrows draws the way out of a branch whose condition fails dashed.
func (d *drawing) writeArrows(out *bufio.Writer) {
	for _, dashed := range []bool{false, true} {
		fmt.Fprint(out, `<path fill="none" stroke="#555"`)
		if dashed {
			fmt.Fprint(out, ` stroke-dasharray="3 2"`)
		}
		fmt.Fprint(out, ` d="`)
		taken := make([]bool, len(d.graph.Nodes))
		for _, e := range d.graph.Flow {
			failed := taken[e.From] && d.graph.Nodes[e.From].Family == Branch
			if taken[e.From] = true; failed != dashed {
				continue
			}
			from, to, lane := d.middle(e.From), d.middle(e.To), (d.lanes[d.bundle(e)]+1)*laneWidth
			switch {
			case e.To == e.From+1:
				fmt.Fprintf(out, "M%d %dv%d", d.left+d.box/2, from+boxHeight/2, rowHeight-boxHeight)
			case e.To > e.From:
				fmt.Fprintf(out, "M%d %dh%dV%dH%d", d.right, from+4, lane, to-4, d.right)
			default:
				fmt.Fprintf(out, "M%d %dh%dV%dH%d", d.left, from+4, -lane, to-4, d.left)
			}
		}
		fmt.Fprint(out, `"/>`)
	}
	fmt.Fprint(out, `<path fill="#555" d="`)
	for _, e := range d.graph.Flow {
		switch to := d.middle(e.To); {
		case e.To == e.From+1:
			fmt.Fprintf(out, "M%d %dl3-6h-6z", d.left+d.box/2, to-boxHeight/2)
		case e.To > e.From:
			fmt.Fprintf(out, "M%d %dl7 3v-6z", d.right, to-4)
		default:
			fmt.Fprintf(out, "M%d %dl-7 3v-6z", d.left, to-4)
		}
	}
	fmt.Fprint(out, "\"/>\n")
}

func fill(n *Node) string {
	switch {
	case n.Op == Start, n.Op == Exit:
		return "#ddd"
	case n.Op == Panic:
		return "#fdd"
	case n.Family == Branch:
		return "#fec"
	case n.Family == FamilyOf(Add), n.Family == FamilyOf(Sub), n.Op == Neg:
		return "#def"
	case IsCall(n.Op):
		return "#dfd"
	}
	return "#fff"
}

// writeBoxes draws all the boxes of one colour as one path, which keeps the file small.
func (d *drawing) writeBoxes(out *bufio.Writer) {
	var colours []string
	rows := map[string][]int{}
	for i := range d.graph.Nodes {
		colour := fill(&d.graph.Nodes[i])
		if rows[colour] == nil {
			colours = append(colours, colour)
		}
		rows[colour] = append(rows[colour], i)
	}
	for _, colour := range colours {
		fmt.Fprintf(out, `<path stroke="#555" fill="%s" d="`, colour)
		for _, i := range rows[colour] {
			fmt.Fprintf(out, "M%d %dh%dv%dH%[1]dz", d.left, d.middle(i)-boxHeight/2, d.box, boxHeight)
		}
		fmt.Fprint(out, "\"/>\n")
	}
}

func (d *drawing) writeLabels(out *bufio.Writer) {
	column := func(attributes string, x int, label func(i int, n *Node) string) {
		fmt.Fprintf(out, `<g %s transform="translate(%d 4)">`, attributes, x)
		for i := range d.graph.Nodes {
			if text := label(i, &d.graph.Nodes[i]); text != "" {
				fmt.Fprintf(out, `<text y="%d">`, d.middle(i))
				writeText(out, text, maxText)
				fmt.Fprint(out, "</text>")
			}
		}
		fmt.Fprint(out, "</g>\n")
	}
	column(`text-anchor="middle"`, d.left+d.box/2, func(_ int, n *Node) string { return n.Op })
	column(`fill="#333"`, d.textAt+textWidth(7), func(_ int, n *Node) string {
		if n.Text == n.Op {
			return ""
		}
		return n.Text
	})
	column(`fill="#777" text-anchor="end"`, d.textAt+textWidth(5), func(i int, n *Node) string {
		if n.Pos.Line == 0 || n.Op == Exit || i > 0 && d.graph.Nodes[i-1].Pos.Line == n.Pos.Line {
			return ""
		}
		return fmt.Sprint(n.Pos.Line)
	})
}

func writeText(out *bufio.Writer, text string, limit int) {
	if utf8.RuneCountInString(text) > limit {
		text = string([]rune(text)[:limit-1]) + "…"
	}
	_ = xml.EscapeText(out, []byte(text)) // out keeps the error for Flush
}
