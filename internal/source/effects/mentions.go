package effects

import (
	"go/types"

	"github.com/metamorph-go/metamorph/internal/source/load"
)

// Mentions returns what a function, a type or a variable leads to directly.
func (a *Analysis) Mentions(obj types.Object) []types.Object { return a.mentions[obj] }

// Startup returns what runs as the program starts, and the variables that this gives their values.
// It also reports whether any of that can look outside the process.
func (a *Analysis) Startup() (objects []types.Object, outside bool) {
	for _, init := range a.initialisers {
		if init.calls {
			objects = append(append(objects, init.node), init.declares...)
			outside = outside || a.reads[init.node] != "" || a.changes[init.node] != ""
		}
	}
	return objects, outside
}

// ReadsEnvironment reports whether obj is a function of the standard library that does.
func ReadsEnvironment(obj types.Object) bool {
	fn, ok := obj.(*types.Func)
	return ok && fn.Pkg() != nil && ambient[fn.Pkg().Path()+"."+load.ShortName(fn)] == environment
}
