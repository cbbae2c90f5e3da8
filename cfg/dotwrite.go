package cfg

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"
)

var escapeDOT = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", " ", "\x00", " ")

// WriteDOT writes g in the form that [ReadDOT] and Graphviz read.
func (g *Graph) WriteDOT(w io.Writer) error {
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "digraph \"%s\" {\n\tnode [shape=box];\n", escapeDOT.Replace(g.Name))
	for i, n := range g.Nodes {
		fmt.Fprintf(out, "\t%d [op=\"%s\"", i, escapeDOT.Replace(n.Op))
		for _, attr := range [][2]string{
			{"family", n.Family}, {"label", n.Text}, {"type", string(n.Type)}, {"detail", n.Detail}, {"args", formatOperands(n.Args)},
		} {
			if attr[1] != "" {
				fmt.Fprintf(out, `, %s="%s"`, attr[0], escapeDOT.Replace(attr[1]))
			}
		}
		fmt.Fprintln(out, "];")
	}
	for _, e := range g.Flow {
		fmt.Fprintf(out, "\t%d -> %d;\n", e.From, e.To)
	}
	for _, e := range g.Data {
		fmt.Fprintf(out, "\t%d -> %d [label=\"DD\", style=dotted, color=gray, fontcolor=gray, constraint=false];\n", e.From, e.To)
	}
	fmt.Fprintln(out, "}")
	return out.Flush()
}

// formatOperands writes a literal as =1.5, and definitions as 3|7#1, where #1 is a second result.
func formatOperands(args []Operand) string {
	fields := make([]string, len(args))
	for i, arg := range args {
		defs := make([]string, len(arg.Defs))
		for k, def := range arg.Defs {
			if defs[k] = strconv.Itoa(def.Node); def.Result != 0 {
				defs[k] += "#" + strconv.Itoa(def.Result)
			}
		}
		if fields[i] = strings.Join(defs, "|"); len(defs) == 0 {
			fields[i] = "=" + arg.Literal
		}
	}
	return strings.Join(fields, " ")
}
