package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/metamorph-go/metamorph/internal/check/baseline"
	"github.com/metamorph-go/metamorph/internal/source/load"
)

func acceptFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("accept", false, "record today's findings in "+baseline.FileName+", so that later runs fail only on new ones")
}

// A gate sets the findings of one run against the baselines of the modules that it covers.
type gate struct {
	Accepted []baseline.Entry `json:"accepted,omitempty"` // found, and in a baseline
	Fixed    []baseline.Entry `json:"fixed,omitempty"`    // in a baseline, and no longer found

	command string
	accept  bool
	modules map[string]string         // the folder of each package's, by import path
	files   map[string]*baseline.File // by the module's folder
	found   map[baseline.Key]bool
}

func openGate(packages []load.Outline, command string, accept bool) (*gate, error) {
	g := &gate{command: command, accept: accept, files: map[string]*baseline.File{}, modules: map[string]string{}, found: map[baseline.Key]bool{}}
	for _, pkg := range packages {
		switch g.modules[pkg.Path] = pkg.Module; {
		case pkg.Module != "" && g.files[pkg.Module] == nil:
			var err error
			if g.files[pkg.Module], err = baseline.Read(pkg.Module); err != nil {
				return nil, err
			}
		case accept && pkg.Module == "":
			return nil, fmt.Errorf("%s is not part of your module, so it can have no baseline; run this in a checkout of it", pkg.Path)
		}
	}
	return g, nil
}

// fileOf returns the baseline of the module of f, or nil if that is not the user's.
func (g *gate) fileOf(f load.Ref) *baseline.File {
	path := f.Package()
	if _, known := g.modules[path]; !known { // a property may be in an external test
		path = strings.TrimSuffix(path, "_test")
	}
	return g.files[g.modules[path]]
}

func (g *gate) key(symptom string, f load.Ref) baseline.Key {
	return baseline.Key{Command: g.command, Function: f.Name, Symptom: symptom}
}

// knows reports whether a baseline has an entry for a symptom of f.
func (g *gate) knows(symptom string, f load.Ref) bool {
	return g.fileOf(f) != nil && g.fileOf(f).Has(g.key(symptom, f))
}

// passes reports whether a finding is accepted, or is being so. It may stand under any of
// several functions, the likeliest first. Those that it only affects keep their entries too.
func (g *gate) passes(symptom, note string, under, affected []load.Ref) bool {
	for _, f := range slices.Concat(under, affected) {
		g.found[g.key(symptom, f)] = true
	}
	file, entry := g.fileOf(under[0]), baseline.Entry{Key: g.key(symptom, under[0]), Note: note}
	known := slices.ContainsFunc(under, func(f load.Ref) bool { return g.knows(symptom, f) })
	if !known && g.accept {
		file.Entries = append(file.Entries, entry)
	}
	if (known || g.accept) && !slices.ContainsFunc(g.Accepted, func(e baseline.Entry) bool { return e.Key == entry.Key }) {
		g.Accepted = append(g.Accepted, entry)
	}
	return known || g.accept
}

// close finds the entries that are fixed: those of the functions that were tried, by name, and of
// functions that are gone from the packages. With --accept it writes the baselines without them.
func (g *gate) close(tried []string, packages []load.Outline) error {
	for _, dir := range slices.Sorted(maps.Keys(g.files)) {
		file := g.files[dir]
		before := len(file.Entries)
		file.Entries = slices.DeleteFunc(file.Entries, func(e baseline.Entry) bool {
			fixed := e.Command == g.command && !g.found[e.Key] && (slices.Contains(tried, e.Function) || gone(e.Function, packages))
			if fixed {
				g.Fixed = append(g.Fixed, e)
			}
			return fixed
		})
		if g.accept && before > 0 {
			if err := file.Write(); err != nil {
				return err
			}
		}
	}
	return nil
}

// gone reports whether a function belongs to one of the packages, which no longer declares it.
func gone(name string, packages []load.Outline) bool {
	return slices.ContainsFunc(packages, func(pkg load.Outline) bool {
		short, ok := strings.CutPrefix(name, pkg.Path+".")
		return ok && !strings.Contains(short, "/") && pkg.Complete && !slices.Contains(pkg.Declared, short)
	})
}

func (g *gate) print(w io.Writer) {
	for _, e := range g.Fixed {
		fmt.Fprintf(w, "fixed: %s: %s\n", e.Function, e.Note)
	}
	switch {
	case g.accept && len(g.Accepted)+len(g.Fixed) == 0:
		fmt.Fprintln(w, "There is nothing to accept.")
	case g.accept:
		fmt.Fprintf(w, "%s accepted in %s; commit that file.\n", count(len(g.Accepted), "finding"), baseline.FileName)
	case g.Fixed != nil:
		fmt.Fprintf(w, "\"metamorph %s --accept\" removes what is fixed from %s.\n", g.command, baseline.FileName)
	}
}

// tally completes a line of totals.
func (g *gate) tally() string {
	if len(g.Accepted) == 0 {
		return ""
	}
	return fmt.Sprintf("; %d accepted", len(g.Accepted))
}
