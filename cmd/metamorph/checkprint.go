package main

import (
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/metamorph-go/metamorph/internal/check/rules"
	"github.com/metamorph-go/metamorph/internal/law"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

// A checkDetail says how much check prints beside the findings.
type checkDetail struct{ quiet, relations, verbose bool }

func checkPrint(out io.Writer, a *rules.Tally, gate *gate, show checkDetail) error {
	var b strings.Builder
	for _, f := range a.Findings {
		fmt.Fprintf(&b, "%s: %s\n\texpected because %s\n%s\n", load.Where(f.At), f.Message, f.Because, indent(f.Counterexample, "\t\t"))
		if f.Remedy != "" {
			fmt.Fprintf(&b, "\t%s\n", f.Remedy)
		}
		if f.Fix != nil {
			fmt.Fprintf(&b, "\tthis change at %s mends it:\n%s\n", load.Where(f.Fix.Pos), indent(strings.TrimSuffix(f.Fix.Diff, "\n"), "\t\t"))
		}
		if f.Callers != nil {
			fmt.Fprintf(&b, "\tit also affects %s\n", abridgedList(f.Callers, 8))
		}
		b.WriteString("\n")
	}
	checked, decided, properties := 0, 0, 0
	var skipped []load.Skip
	for _, pkg := range a.Packages {
		properties, skipped = properties+len(pkg.Properties), append(skipped, pkg.Skips()...)
		for _, f := range pkg.Checked() {
			if checked++; f.Decided {
				decided++
			}
		}
		if (show.relations || show.verbose) && len(pkg.Functions) > 0 {
			checkPrintPackage(&b, a, pkg, show.verbose)
		}
	}
	if show == (checkDetail{}) {
		checkPrintSkipped(&b, skipped)
	}
	gate.print(&b)
	tally := gate.tally()
	if properties > 0 {
		tally += "; " + strings.Replace(count(properties, "property"), "ys", "ies", 1) + " searched"
	}
	if a.Silenced != nil {
		tally += fmt.Sprintf("; %d ignored by a directive", len(a.Silenced))
	}
	fmt.Fprintf(&b, "%s in %s; %d with a relation decided; %d skipped%s\n", count(len(a.Findings), "finding"), count(checked, "function"), decided, len(skipped), tally)
	if i := slices.IndexFunc(a.Findings, func(f *rules.Finding) bool { return !f.Rule.Explicit }); !show.quiet && i >= 0 {
		first := a.Findings[i]
		fmt.Fprintf(&b, "If %s is right as it is, put //metamorph:ignore %s in its doc comment. --accept accepts all of today's findings.\n", first.In.Short, first.Rule.Name)
	}
	_, err := io.WriteString(out, b.String())
	return err
}

// majorVersion matches the end of an import path such as "example.com/cp/v2", before a function's name.
var majorVersion = regexp.MustCompile(`/v\d+\.`)

// checkPrintSkipped gives an example of each of the commonest reasons, which it tells by their first words.
func checkPrintSkipped(b *strings.Builder, skipped []load.Skip) {
	const shown, opening = 4, 3
	var groups [][]load.Skip
	index := map[string]int{}
	for _, s := range skipped {
		words := strings.Fields(s.Reason)
		key := strings.Join(words[:min(len(words), opening)], " ")
		if _, seen := index[key]; !seen {
			index[key], groups = len(groups), append(groups, nil)
		}
		groups[index[key]] = append(groups[index[key]], s)
	}
	slices.SortStableFunc(groups, func(a, b []load.Skip) int { return len(b) - len(a) })
	for _, group := range groups[:min(len(groups), shown)] {
		others := ""
		if len(group) > 1 {
			others = fmt.Sprintf(" (and %d like it)", len(group)-1)
		}
		fmt.Fprintf(b, "skipped %s%s: %s\n", path.Base(majorVersion.ReplaceAllString(group[0].Name, ".")), others, group[0].Reason)
	}
	if len(skipped) > min(len(groups), shown) {
		b.WriteString("--relations lists all that were skipped.\n")
	}
}

func abridgedList(names []string, most int) string {
	if len(names) > most+1 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

func checkPrintPackage(b *strings.Builder, a *rules.Tally, pkg *rules.Summary, verbose bool) {
	fmt.Fprintf(b, "%s\n", pkg.Path)
	for _, f := range pkg.Checked() {
		checkPrintFunction(b, f.Short, a.FunctionReport(f), verbose)
	}
	for _, s := range pkg.Skips() {
		fmt.Fprintf(b, "  %s\n    skipped    %s\n", strings.TrimPrefix(s.Name, pkg.Path+"."), s.Reason)
	}
	b.WriteString("\n")
}

func checkPrintFunction(b *strings.Builder, name string, f rules.FunctionReport, verbose bool) {
	fmt.Fprintf(b, "  %s\n", name)
	byStatus := map[law.Status][]string{}
	for _, together := range f.Relations {
		for _, r := range append([]rules.RelationReport{together}, together.Alone...) {
			switch label := r.Label(); {
			case verbose && r.Status == law.Violated:
				fmt.Fprintf(b, "    %-10s %s, by %s: %s\n%s\n", r.Status, label, r.BrokenBy, r.Law, indent(r.Counterexample, strings.Repeat(" ", 17)))
			case verbose && r.Status == law.Holds:
				fmt.Fprintf(b, "    %-10s %s: %s\n", r.Status, label, r.Law)
			case r.Argument == "" || r.Status == law.Holds:
				byStatus[r.Status] = append(byStatus[r.Status], label)
			}
		}
	}
	for _, status := range []law.Status{law.Holds, law.Violated, law.Undecided} {
		if labels := byStatus[status]; labels != nil {
			fmt.Fprintf(b, "    %-10s %s\n", status, wrap(labels, 15))
		}
	}
	if verbose {
		for _, h := range f.HeldBack {
			fmt.Fprintf(b, "    %-10s %s: %s\n", "held back", h.Rule, h.Reason)
		}
	}
	for _, note := range f.Notes {
		fmt.Fprintf(b, "    %-10s %s\n", "note", note)
	}
}
