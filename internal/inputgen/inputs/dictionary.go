package inputs

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math/rand/v2"
	"slices"
	"unicode"

	"github.com/metamorph-go/metamorph/internal/source/load"
)

// A dictionary holds constants from the code, which are likely to matter to it.
type dictionary struct {
	numbers []float64
	words   []string
}

func newDictionary(constants []constant.Value) dictionary {
	d := dictionary{words: []string{"é", "世", "\U0001F600"}} // of each length in UTF-8
	for _, c := range constants {
		switch c.Kind() {
		case constant.Int, constant.Float:
			x, _ := constant.Float64Val(c)
			if d.numbers = append(d.numbers, x); c.Kind() == constant.Int && x > 0 && x <= unicode.MaxRune {
				d.words = append(d.words, string(rune(x)))
			}
		case constant.String:
			if word := constant.StringVal(c); len(word) <= 64 {
				d.words = append(d.words, word)
			}
		}
	}
	slices.Sort(d.numbers)
	slices.Sort(d.words)
	return dictionary{slices.Compact(d.numbers), slices.Compact(d.words)}
}

// Focused returns a view of s that favours the constants of one condition, which may be nil.
// Taming either tames both.
func (s Space) Focused(info *types.Info, condition ast.Node) *Space {
	var constants []constant.Value
	if e, ok := condition.(ast.Expr); ok {
		for n := range ast.Preorder(e) {
			if e, ok := n.(ast.Expr); ok && info.Types[e].Value != nil {
				constants = append(constants, info.Types[e].Value)
			}
		}
	}
	if s.focus = s.all; constants != nil {
		s.focus = newDictionary(constants)
	}
	return &s
}

func (s *Space) dictionary(r *rand.Rand) dictionary {
	if r.IntN(2) == 0 {
		return s.focus
	}
	return s.all
}

// moduli returns the first few constants that f and its callees take remainders by.
// Only a step of that size leaves a remainder as it is.
func moduli(f *load.Func) (found []float64) {
	for _, g := range f.Reached() {
		for n := range ast.Preorder(g.Decl) {
			if n, ok := n.(*ast.BinaryExpr); ok && n.Op == token.REM && f.Pkg.TypesInfo.Types[n.Y].Value != nil && len(found) < 4 {
				if x, _ := constant.Float64Val(f.Pkg.TypesInfo.Types[n.Y].Value); x > 1 && !slices.Contains(found, x) {
					found = append(found, x)
				}
			}
		}
	}
	return found
}
