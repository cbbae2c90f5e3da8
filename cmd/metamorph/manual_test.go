package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/metamorph-go/metamorph/internal/tools/testenv"
)

// The manual keeps to a plain part of Markdown, which these patterns cover.
var (
	codeBlock   = regexp.MustCompile("(?ms)^```(.*?)\n(.*?)^```$")
	inlineCode  = regexp.MustCompile("`[^`\n]*`")
	link        = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
)

func TestManualLinks(t *testing.T) {
	t.Chdir(testenv.Root())
	for _, pattern := range []string{"*.md", "docs/*.md", "notebooks/*.ipynb"} {
		pages, _ := filepath.Glob(pattern) // the patterns are well formed
		if len(pages) == 0 {
			t.Errorf("no page matches %s", pattern)
		}
		for _, page := range pages {
			for _, match := range link.FindAllStringSubmatch(inlineCode.ReplaceAllString(prose(t, page), ""), -1) {
				if target := match[1]; !strings.Contains(target, "://") && !resolves(t, page, target) {
					t.Errorf("%s: the link to %s is broken", page, target)
				}
			}
		}
	}
}

// resolves reports whether the target of a link in page is a file, or a heading in one.
func resolves(t *testing.T, page, target string) bool {
	file, anchor, _ := strings.Cut(target, "#")
	if file != "" {
		page = filepath.Join(filepath.Dir(page), file)
	}
	if _, err := os.Stat(page); err != nil {
		return false
	}
	return anchor == "" || slices.ContainsFunc(heading.FindAllStringSubmatch(prose(t, page), -1), func(match []string) bool {
		// This is how GitHub makes an anchor of a heading.
		return anchor == strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-")
	})
}

// prose returns the text of a page without its code blocks.
func prose(t *testing.T, page string) string {
	return codeBlock.ReplaceAllString(readText(t, page), "")
}

func readText(t *testing.T, file string) string {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
