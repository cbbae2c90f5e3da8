package harness

import (
	"fmt"
	"go/types"
	"slices"
	"sync"

	"github.com/metamorph-go/metamorph/internal/emit/gofile"
	"github.com/metamorph-go/metamorph/internal/harness/harvest"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// A planner writes the source of a package's entries, builders and readers.
type planner struct {
	pkg     *load.Package
	scope   *gofile.Scope
	options Options
	slots   []*slot
	harvest func() map[*types.Func][]harvest.Call

	matrices       []*matrixType
	matrixByName   map[string]*matrixType
	methods        map[methodList][]*types.Func
	members        map[*types.Package][]types.Object
	numberTypes    map[*types.Named]bool
	observerByName map[string]*slot
	generators     []*types.Func
	generatorFiles []string
	nilable        map[*types.Var]bool // made when first needed
}

func newPlanner(pkg *load.Package, o Options) (*planner, error) {
	p := &planner{
		pkg: pkg, scope: gofile.NewScope(pkg.Types), options: o,
		matrixByName: map[string]*matrixType{}, methods: map[methodList][]*types.Func{}, numberTypes: map[*types.Named]bool{},
		members: map[*types.Package][]types.Object{},
	}
	p.scope.Outside = o.Outside
	p.harvest = sync.OnceValue(func() map[*types.Func][]harvest.Call { return harvest.Calls(pkg) })
	if o.Probes != nil { // the worker expects them first
		p.newSlot(o.Probes.Begin)
		p.newSlot(o.Probes.End)
	}
	return p, p.findGenerators()
}

// membersOf returns what a package declares, in the order of the names.
func (p *planner) membersOf(pkg *types.Package) []types.Object {
	if p.members[pkg] == nil {
		for _, name := range pkg.Scope().Names() {
			p.members[pkg] = append(p.members[pkg], pkg.Scope().Lookup(name))
		}
	}
	return p.members[pkg]
}

func (p *planner) safe(fn *types.Func) bool { return p.options.Effects.Of(fn) == "" }

const allowHint = "; pass --allow-effects to call it all the same"

// maxEntries bounds the ways of calling one function that are compiled.
const maxEntries = 8

func (p *planner) target(f *load.Func) (*Target, error) {
	t := &Target{Func: f}
	if effect := p.options.Effects.Of(f.Obj); effect != "" {
		t.Reason = "it can reach " + effect + allowHint
		return t, nil
	}
	sig, typeArgs := p.instantiate(f.Obj)
	if sig == nil {
		t.Reason = "no number type meets its type constraints; add a function that calls it with the types you use"
		return t, nil
	}
	requires, err := f.Conditions("requires")
	if err != nil {
		return nil, err
	}
	if p.options.Unguarded {
		requires = nil
	}
	hasOptions := false
	add := func(variant int, withOptions bool) bool {
		d := &draft{planner: p, variant: variant, withOptions: withOptions, entry: &Entry{Func: f, variant: variant, scope: p.scope, harvest: p.harvest}, names: map[string]bool{}}
		source, reason := d.write(sig, typeArgs, requires)
		if reason != "" {
			t.Reason = reason
			return false
		}
		if slices.ContainsFunc(t.Entries, func(e *Entry) bool { return e.Source() == source }) {
			return false
		}
		hasOptions = d.hasOptions
		d.entry.slot = p.newSlot(source)
		if input, ok := p.options.Sweeps[f]; ok {
			d.entry.sweep = p.newSlot(d.writeSweep(input))
		}
		t.Entries = append(t.Entries, d.entry)
		for _, result := range d.entry.Results {
			p.visitMatrices(result, 0, func(*matrixType) {})
		}
		return true
	}
	for variant, most := 0, max(maxEntries, len(p.casesOf(f))); variant < most && add(variant, false); variant++ {
		if hasOptions && variant < 2 {
			add(variant, true)
		}
	}
	return t, nil
}

func (p *planner) cannotBuild(name string, t types.Type) string {
	text := types.TypeString(t, func(pkg *types.Package) string {
		if pkg == p.pkg.Types {
			return ""
		}
		return pkg.Name()
	})
	return fmt.Sprintf("found no way to make %s, of type %s; write a function from numbers to that type, and mark it //metamorph:generator", name, text)
}

func typesOf(vars []*types.Var) []types.Type {
	list := make([]types.Type, len(vars))
	for i, v := range vars {
		list[i] = v.Type()
	}
	return list
}
