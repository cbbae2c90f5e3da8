package predict

import (
	"bufio"
	"compress/gzip"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/metamorph-go/metamorph/cfg"
	"github.com/metamorph-go/metamorph/internal/views"
)

// ModelMark begins every model file. The version and a newline follow,
// and then a storedModel as JSON, compressed by gzip, which has a checksum.
const ModelMark = "metamorph model "

const (
	modelVersion = 1
	maxModelSize = 256 << 20 // uncompressed
)

type storedModel struct {
	Method      string       `json:"method"`
	Labels      string       `json:"labels,omitempty"` // the fingerprint of the data set
	Length      int          `json:"length"`
	Power       int          `json:"power,omitempty"`
	Functions   []string     `json:"functions"`
	Views       []storedView `json:"views"`
	Classifiers []classifier `json:"classifiers"`

	// A scope says whether its relation applies to a function at all.
	Scopes []classifier `json:"scopes,omitempty"`
	// A function is unfamiliar if, under Overall, none is as similar as Familiar.
	Overall  *Setting `json:"overall,omitempty"`
	Familiar float64  `json:"familiar,omitempty"`
}

func (s *storedModel) settings() (all []Setting) {
	for _, c := range slices.Concat(s.Classifiers, s.Scopes) {
		all = append(all, c.Setting)
	}
	if s.Overall != nil {
		all = append(all, *s.Overall)
	}
	return all
}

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

// Write writes m in the form that ReadModel reads.
func (m *Model) Write(w io.Writer) error {
	if _, err := fmt.Fprintf(w, "%s%d\n", ModelMark, modelVersion); err != nil {
		return err
	}
	z := gzip.NewWriter(w)
	return errors.Join(json.NewEncoder(z).Encode(m.stored), z.Close())
}

// ReadModel reads and checks a model. The name, usually a path, begins every error.
func ReadModel(ctx context.Context, name string, r io.Reader) (*Model, error) {
	in := bufio.NewReader(r)
	line, err := in.ReadSlice('\n')
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, bufio.ErrBufferFull) {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	text, marked := strings.CutPrefix(strings.TrimSpace(string(line)), ModelMark)
	version, err := strconv.Atoi(text)
	if !marked || err != nil || version < 1 {
		return nil, fmt.Errorf(`%s is not a model that "metamorph train" wrote`, name)
	}
	if version > modelVersion {
		return nil, fmt.Errorf("%s is a model of version %d; it needs a newer metamorph", name, version)
	}

	m := new(Model)
	if err = m.stored.decode(in); err == nil {
		err = m.prepare(ctx)
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	} else if err != nil {
		return nil, fmt.Errorf("the model %s is damaged (%w); restore it, or train it again", name, err)
	}
	for _, stored := range m.stored.Views {
		view := views.Named(stored.Name)
		if view == nil {
			return nil, fmt.Errorf("%s uses the view %q of the method %q; it needs a newer metamorph", name, stored.Name, m.stored.Method)
		}
		m.views = append(m.views, view)
	}
	return m, nil
}

func (s *storedModel) decode(r io.Reader) error {
	z, err := gzip.NewReader(r)
	if err != nil {
		return err
	}
	data, err := io.ReadAll(io.LimitReader(z, maxModelSize+1))
	if err != nil {
		return err
	}
	if len(data) > maxModelSize {
		return fmt.Errorf("it unpacks to more than %d MB", maxModelSize>>20)
	}
	if err := json.Unmarshal(data, s); err != nil {
		return err
	}
	if len(s.Views) == 0 || len(s.Functions) == 0 || len(s.Classifiers) == 0 {
		return errors.New("it is empty")
	}
	if s.Power > 16 {
		return fmt.Errorf("its kernel has the power %d", s.Power)
	}
	stray := func(row int) bool { return row < 0 || row >= len(s.Functions) }
	if slices.ContainsFunc(s.settings(), func(set Setting) bool { return len(set.Mix) != len(s.Views) || set.Lambda < 0 }) {
		return errors.New("a kernel does not fit the graphs")
	}
	for _, c := range slices.Concat(s.Classifiers, s.Scopes) {
		if len(c.Machine.Coef) != len(c.Machine.Support) || slices.ContainsFunc(c.Machine.Support, stray) {
			return fmt.Errorf("the classifier for %q does not fit the graphs", c.Relation)
		}
	}
	return nil
}
