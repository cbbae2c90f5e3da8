// Package page writes the results for some packages as one HTML page that needs nothing else.
//
//	err := page.Write(w, &page.Results{Program: prog, Audit: audit})
//
// The page answers four questions in order: what is wrong, what a branch changed, what the tests
// reach or catch, and what each function obeys. The grid of predictions comes last.
//
// It holds its own style, script and pictures, and shows the user's text only as text. All but the grid can
// be read without the script. The package runs nothing and decides nothing: it lays out the [Results].
package page

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"strings"

	"github.com/metamorph-go/metamorph/internal/check"
	"github.com/metamorph-go/metamorph/internal/check/baseline"
	"github.com/metamorph-go/metamorph/internal/check/rules"
	"github.com/metamorph-go/metamorph/internal/emit/plot"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// Mark is in every page, so that a later run knows that it may replace the file.
const Mark = `<meta name="generator" content="metamorph">`

var (
	//go:embed page.html
	layout string
	//go:embed page.css
	style string
	//go:embed page.js
	script string

	pageTemplate = template.Must(template.New("page").Funcs(template.FuncMap{
		"count": count, "where": load.Where, "calls": splitCalls,
		"svg": func(p *plot.Plot) template.HTML { return template.HTML(p.SVG()) }, // which escapes its labels
	}).Parse(layout))
)

// Results are what a page shows. Only the first two must be set.
type Results struct {
	Program *load.Program
	Audit   *rules.Audit

	Accepted []*rules.Finding // by a baseline, and so not in Audit
	Fixed    []baseline.Entry
	Plots    map[*rules.Finding]*plot.Plot
	Textbook map[*check.Function]string // the noun of the formula that it equals
	Branch   *Branch
	Tests    *Tests
}

// A view is what the template shows.
type view struct {
	*Results
	Title  string
	Style  template.CSS
	Script template.JS
	Hash   string // of the script, which is the only one allowed to run

	Findings  []findingView
	Changes   []changeView
	Tested    *testsView
	Functions []functionView
	Skipped   []load.Skip
	Grid      grid
}

// A writer makes the parts of a view.
type writer struct {
	*Results
	sources
}

// Write writes the page.
func Write(out io.Writer, r *Results) error {
	hash := sha256.Sum256([]byte(script))
	w := &writer{Results: r, sources: sources{files: map[string][]string{}}}
	v := view{
		Results: r, Style: template.CSS(style), Script: template.JS(script), Hash: base64.StdEncoding.EncodeToString(hash[:]),
		Findings: w.findings(), Changes: w.changes(), Tested: w.tested(), Functions: w.functions(), Grid: w.grid(),
	}
	var paths []string
	for _, pkg := range r.Audit.Packages {
		paths = append(paths, pkg.PkgPath)
		for _, s := range pkg.Skipped {
			v.Skipped = append(v.Skipped, load.Skip{Name: w.label(pkg.Package, strings.TrimPrefix(s.Name, pkg.PkgPath+".")), Reason: s.Reason})
		}
	}
	if v.Title = list(paths, "and"); len(paths) > 3 {
		v.Title = fmt.Sprintf("%s and %d other packages", paths[0], len(paths)-1)
	}
	if w.err != nil {
		return w.err
	}
	return pageTemplate.Execute(out, v)
}

// label returns a name from a package, with the package's own before it if the page has several.
func (w *writer) label(pkg *load.Package, name string) string {
	if len(w.Program.Packages) > 1 {
		return pkg.Name + "." + name
	}
	return name
}

func (w *writer) name(f *load.Func) string { return w.label(f.Pkg, f.Short) }

// count returns "1 test" or "2 tests".
func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprint(n, " ", noun, "s")
}

// list joins words as a sentence does, with "and" or "or" before the last.
func list(words []string, conjunction string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return fmt.Sprint(strings.Join(words[:len(words)-1], ", "), " ", conjunction, " ", words[len(words)-1])
}
