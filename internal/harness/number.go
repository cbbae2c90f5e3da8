package harness

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/metamorph-go/metamorph/internal/emit/gofile"
	"github.com/metamorph-go/metamorph/internal/harness/worker"
	"github.com/metamorph-go/metamorph/internal/law"
	"github.com/metamorph-go/metamorph/internal/source/load"
	"github.com/metamorph-go/metamorph/internal/source/names"
)

// A number type, such as a decimal, a fixed-point number or a big.Int, is a
// [matrixType] of rank 0: it has arithmetic, and converts to and from a plain number.

var (
	arithmeticName = names.Compile(`^(add|plus|sub|subtract|minus|mul|multiply|times|div|divide|quo|neg|cmp|compare)$`)
	toFloatName    = names.Compile(`^(to|as|inexact)? (float|f|double) (64)?$`)
	fromNumberName = names.Compile(`^(must)? (new|from|set|parse|to|of)|float|int|^[fi]$`)
)

// isNumberType reports whether the methods of named are those of a number that reflection cannot read.
func (p *planner) isNumberType(named *types.Named) bool {
	if _, isStruct := named.Underlying().(*types.Struct); !isStruct && !isBasic(named, types.IsInteger) {
		return false
	}
	if shape, plain := plainShape(named); plain && shape.Rank > 0 {
		return false
	}
	is, known := p.numberTypes[named]
	if !known {
		operations := 0
		for m := range named.Methods() {
			operations += oneIf(arithmeticName.MatchString(m.Name()))
		}
		// An integer has its operators, and needs a method only to multiply.
		is = (operations >= 3 || operations > 0 && isBasic(named, types.IsInteger)) && p.toFloat(named) != nil
		p.numberTypes[named] = is
	}
	return is
}

func (p *planner) toFloat(named *types.Named) *types.Func {
	for _, m := range p.methodsOf(named, toFloatName) {
		sig := m.Signature()
		if toFloatName.MatchString(m.Name()) && sig.Params().Len() == 0 && sig.Results().Len() > 0 && sig.Results().Len() <= 2 &&
			isBasic(sig.Results().At(0).Type(), types.IsFloat) {
			return m
		}
	}
	return nil
}

// numberType returns the builders and readers of a number type, the most precise first.
func (p *planner) numberType(named *types.Named) *matrixType {
	m, toFloat := &matrixType{named: named, number: true}, p.toFloat(named)
	for _, kind := range []types.BasicKind{types.Float64, types.Float32} {
		t := types.NewPointer(named)
		source := fmt.Sprintf("func(m %s) %s {\nx%s := m.%s()\nreturn %[2]s(x)\n}",
			p.scope.Type(t), types.Typ[kind], strings.Repeat(", _", toFloat.Signature().Results().Len()-1), toFloat.Name())
		m.readers = append(m.readers, &Reader{Type: t, slot: p.newSlot(source)})
	}
	makers := p.constructorsOf(named)
	for _, set := range p.methodsOf(named, fromNumberName) {
		if strings.HasPrefix(set.Name(), "Set") && returns(set, named) && set.Signature().Results().Len() == 1 {
			makers = append(makers, constructor{
				name:   "new(" + p.scope.Type(named) + ")." + set.Name(),
				params: slices.Collect(set.Signature().Params().Variables()), result: set.Signature().Results().At(0).Type(),
			})
		}
	}
	for _, kind := range []types.BasicKind{types.Float64, types.Float32, types.Int64} {
		plain, found := types.Typ[kind], 0
		for _, c := range makers {
			arg := p.numberArgument(c, plain)
			if arg == "" || found == 3 {
				continue
			}
			found++
			b := &Builder{Type: c.result, elem: plain, create: c.call(p.scope, []string{arg}), fallible: c.second != nil}
			b.Shape, _ = basicShape(plain)
			b.slot = p.newSlot(b.source(p.scope))
			m.builders = append(m.builders, b)
		}
	}
	return m
}

// numberArgument returns what c must be passed to make the number a, of a plain type, or "" if it cannot.
func (p *planner) numberArgument(c constructor, plain *types.Basic) string {
	if len(c.params) != 1 || c.variadic || !fromNumberName.MatchString(c.name[strings.LastIndex(c.name, ".")+1:]) {
		return ""
	}
	switch t := c.params[0].Type(); {
	case types.Identical(t, plain):
		return "a"
	case types.Identical(t, types.Typ[types.Float64]), types.Identical(t, types.Typ[types.Int]) && plain.Kind() == types.Int64:
		return p.scope.Type(t) + "(a)"
	case types.Identical(t, types.Typ[types.String]):
		return p.scope.Import("strconv", "strconv") + ".FormatFloat(float64(a), 'f', -1, 64)"
	}
	return ""
}

// numberProbes have as many digits as a number of each kind is trusted to keep.
var numberProbes = map[law.Kind]float64{law.Float64: -1.23456789012345, law.Float32: float64(float32(100.33333)), law.Int: 1234}

// probeNumber chooses the builder and the reader that keep the most digits.
func (m *matrixType) probeNumber(s *Session) {
	for _, b := range m.builders {
		r := m.readers[oneIf(b.Kind == law.Float32)]
		if b.slot.broken != "" || r.slot.broken != "" || b.Kind == law.Int && isBasic(m.named, types.IsInteger) {
			continue
		}
		v := law.Scalar(b.Kind, numberProbes[b.Kind])
		outcome, _ := s.call(nil, worker.Binding{Func: b.slot.index, Readers: []int{r.slot.index}}, []law.Value{v}, worker.Plain, 0)
		if len(outcome.Results) == 1 && slices.Equal(outcome.Results[0].Nums, v.Nums) {
			m.builder, m.reader = b, r
			return
		}
	}
}

// numbersOf returns the number type that t is, or that the elements of a slice t are, or nil.
func (p *planner) numbersOf(t types.Type) *matrixType {
	if slice, ok := t.Underlying().(*types.Slice); ok {
		t = slice.Elem()
	}
	if named := load.Named(t); named != nil && p.isNumberType(named) {
		return p.matrixOf(t)
	}
	return nil
}

// numbersLiteral returns a slice of type t, each of whose elements b makes from one of v.
func (b *Builder) numbersLiteral(scope *gofile.Scope, t types.Type, v law.Value) string {
	var members []string
	for i := range v.Rows {
		members = append(members, adjust(scope, b.literal(scope, v.Row(i)), b.Type, t.Underlying().(*types.Slice).Elem()))
	}
	return scope.Type(t) + "{" + strings.Join(members, ", ") + "}"
}
