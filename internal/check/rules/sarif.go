package rules

import (
	"crypto/sha256"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// A Log is a set of findings in SARIF 2.1.0, which code-scanning services read.
type Log struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type (
	sarifRun struct {
		Tool struct {
			Driver struct {
				Name  string      `json:"name"`
				Rules []sarifRule `json:"rules"`
			} `json:"driver"`
		} `json:"tool"`
		Results []sarifResult `json:"results"`
	}
	sarifRule struct {
		ID    string    `json:"id"`
		Short sarifText `json:"shortDescription"`
		Full  sarifText `json:"fullDescription"`
		Help  sarifText `json:"help"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifResult struct {
		Rule         string            `json:"ruleId"`
		Level        string            `json:"level"`
		Message      sarifText         `json:"message"`
		Locations    []sarifLocation   `json:"locations"`
		Fingerprints map[string]string `json:"partialFingerprints"`
		Fixes        []sarifFix        `json:"fixes,omitempty"`
	}
	sarifFix struct {
		Description sarifText     `json:"description"`
		Changes     []sarifChange `json:"artifactChanges"`
	}
	sarifChange struct {
		Artifact     sarifArtifact      `json:"artifactLocation"`
		Replacements []sarifReplacement `json:"replacements"`
	}
	sarifReplacement struct {
		Deleted  sarifRegion `json:"deletedRegion"`
		Inserted sarifText   `json:"insertedContent"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact sarifArtifact `json:"artifactLocation"`
			Region   sarifRegion   `json:"region"`
		} `json:"physicalLocation"`
	}
	sarifArtifact struct {
		URI  string `json:"uri"`
		Base string `json:"uriBaseId,omitempty"`
	}
	sarifRegion struct {
		StartLine   int `json:"startLine"`
		StartColumn int `json:"startColumn"`
		EndLine     int `json:"endLine"`
		EndColumn   int `json:"endColumn"`
	}
)

// braces keeps []float64{1} from being read as a placeholder (SARIF 2.1.0, section 3.11.5).
var braces = strings.NewReplacer("{", "{{", "}", "}}")

func sarifMessage(text string) sarifText { return sarifText{braces.Replace(text)} }

const sarifHelp = " Run the calls in the message to see it. If the function is right, " +
	"name the rule in a //metamorph:ignore directive in its doc comment, or run metamorph check --accept."

// SARIF returns findings as a log, with all that GitHub's code scanning requires.
// Paths start at the root of the repository that holds the current folder, or else at that folder.
func SARIF(findings []*Finding) Log {
	run, root := sarifRun{Results: []sarifResult{}}, repositoryRoot()
	run.Tool.Driver.Name = "metamorph"
	for _, r := range All {
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRule{r.Name, sarifMessage(r.Doc), sarifMessage(r.Doc), sarifMessage(r.Doc + sarifHelp)})
	}
	for _, f := range findings {
		var at sarifLocation
		pos := f.In.Pos // of the name; the region runs from the start of its line to its end
		at.Physical.Artifact = artifact(root, pos.Filename)
		at.Physical.Region = sarifRegion{pos.Line, 1, pos.Line, max(pos.Column, 1) + len(f.In.Short[strings.LastIndex(f.In.Short, ".")+1:])}
		if f.At != pos {
			at.Physical.Artifact, at.Physical.Region = artifact(root, f.At.Filename), sarifRegion{f.At.Line, 1, f.At.Line, max(f.At.Column, 1) + 1}
		}
		level := "error"
		if f.Rule.Tentative {
			level = "warning"
		}
		// GitHub tells alerts apart by primaryLocationLineHash alone, and one line may have several.
		identity := f.In.Name + " " + f.Relation
		hash := sha256.Sum256([]byte(identity))
		run.Results = append(run.Results, sarifResult{
			Rule:         f.Rule.Name,
			Level:        level,
			Message:      sarifMessage(strings.TrimSpace(f.Message + ". It was expected because " + f.Because + ".\n" + f.Counterexample + "\n" + f.Remedy)),
			Locations:    []sarifLocation{at},
			Fixes:        f.Fix.sarif(root),
			Fingerprints: map[string]string{"function/v1": identity, "primaryLocationLineHash": fmt.Sprintf("%x:1", hash[:8])},
		})
	}
	return Log{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}}
}

// sarif returns the fix, if there is one, as a replacement of whole lines.
func (f *Fix) sarif(root string) []sarifFix {
	if f == nil {
		return nil
	}
	before, after := f.lines()
	replacement := sarifReplacement{sarifRegion{f.Pos.Line, 1, f.Pos.Line + len(before), 1}, sarifText{strings.Join(after, "")}}
	return []sarifFix{{sarifMessage(f.Description), []sarifChange{{artifact(root, f.Pos.Filename), []sarifReplacement{replacement}}}}}
}

func repositoryRoot() string {
	here, _ := os.Getwd() // without it, every path stays absolute
	here = resolved(here)
	for dir, below := here, ""; dir != below; dir, below = filepath.Dir(dir), dir {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
	}
	return here
}

// resolved follows symbolic links, since code scanning does not.
func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

func artifact(root, path string) sarifArtifact {
	if rel, err := filepath.Rel(root, resolved(path)); err == nil && filepath.IsLocal(rel) {
		return sarifArtifact{(&url.URL{Path: filepath.ToSlash(rel)}).String(), "%SRCROOT%"}
	}
	return sarifArtifact{URI: (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()}
}
