package rules

import (
	"github.com/metamorph-go/metamorph/internal/check/precision"
	"github.com/metamorph-go/metamorph/internal/source/load"
	"github.com/metamorph-go/metamorph/internal/source/names"
)

var wrap = &Rule{
	Name:       "wrap",
	Structural: true,
	Doc:        "An integer overflows, or a conversion drops its high bits, although the true result fits its type.",
	Weight:     0.7,
	Run: func(p *Pass) {
		checkArithmetic(p, "an integer wraps", "the same code with unlimited integers gives that", (*precision.Subject).Wrap, excuseWrap)
	},
}

var (
	scrambles    = names.Compile(`hash\w*|checksums?|crc|digest of|fingerprint|(pseudo)?rand(om)?|p?rng|lcg|seed|noise|scrambl\w+|shuffle`)
	speaksOfWrap = names.Compile(`wrap(s|ped|ping|around)?|(over|under)flow\w*|roll(s|ed)? ?over|carry|borrow|two's complement|modulo 2|low(er|est)?( order)?( \d+)? (bits|bytes?|word|half)|fits?|checked`)
)

func excuseWrap(f *load.Func) string {
	switch text := f.Short + " " + f.Decl.Doc.Text(); {
	case scrambles.MatchString(f.Pkg.Name + " " + text):
		return "it is a hash or a generator"
	case speaksOfWrap.MatchString(text) && !promisesRange(f):
		return "its doc comment speaks of that"
	}
	return ""
}
