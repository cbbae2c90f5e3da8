// Package names reads identifiers and doc comments as whole words, and guesses
// from a parameter's name what part it plays.
//
// A [Pattern] never matches inside a word:
//
//	names.Words("maxAbs_dst2")                     // max abs dst 2
//	names.Compile(`ray`).MatchString("FloatArray") // false
//	names.Destination.MatchString("outbuf")        // true
//	names.Destination.MatchString("returns")       // false
//
// It knows no grammar and no types, so what it says is a guess for the caller
// to confirm. What a function's name means is the business of package rules.
package names

import (
	"regexp"
	"strings"
	"unicode"
)

// Split returns a name or a text in lower case, with one space between its
// words. A word ends at an underscore, at a hyphen between letters, where the
// case changes, and between a letter and a digit. Other punctuation stays.
func Split(text string) string {
	var b strings.Builder
	runes := []rune(" " + text + "  ")
	for i, start := 1, 1; i < len(runes)-1; i++ {
		before, r, after := runes[i-1], runes[i], runes[i+1]
		if start < i && startsWord(before, r, after) {
			b.WriteString(splitCompound(strings.ToLower(string(runes[start:i]))))
			if start = i; inWord(r) {
				b.WriteByte(' ')
			}
		}
		if !inWord(r) {
			if r == '_' || r == '-' && unicode.IsLetter(before) && unicode.IsLetter(after) {
				r = ' '
			}
			b.WriteRune(r)
			start = i + 1
		}
	}
	return strings.Join(strings.Fields(b.String()), " ")
}

// Words returns the words of a name or a text, as [Split] finds them.
func Words(text string) []string {
	return strings.FieldsFunc(Split(text), func(r rune) bool { return !inWord(r) })
}

// Sentences returns the sentences of a doc comment, each on one line.
func Sentences(doc string) []string {
	return strings.Split(strings.Join(strings.Fields(doc), " "), ". ")
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// startsWord reports whether r is no part of the word that before is in.
func startsWord(before, r, after rune) bool {
	return !inWord(r) || unicode.IsDigit(before) != unicode.IsDigit(r) ||
		unicode.IsUpper(r) && (unicode.IsLower(before) || unicode.IsLower(after))
}

// stems are the words that programmers run together, as in "outbuf" and "abstol".
var stems = set(`abs acc arr assert big bit box buf buffer col cols color data dbg debug dense dest dist dst
	elem eps get grad hash heap hist init int is lat len line list lng log lon mat matrix max min mod new norm num out
	path poly pre quat queue rect rel res ret ring rot row rows sample scratch set size sort sorted space src step stride
	temp time tmp tol tree val value vec vector weight weights work`)

func set(words string) map[string]bool {
	members := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		members[word] = true
	}
	return members
}

// splitCompound parts a word that is just two stems, a count such as "nrows",
// or a stem and an axis. So "retval" is two words, and "returns" is one.
func splitCompound(word string) string {
	for i := 1; i < len(word); i++ {
		head, tail := word[:i], word[i:]
		if head == "n" && stems[tail] || stems[head] && (stems[tail] || len(tail) == 1 && strings.Contains("xyz", tail)) {
			return head + " " + tail
		}
	}
	return word
}

// A Pattern matches whole words of a name or a text.
type Pattern struct{ re *regexp.Regexp }

// Compile returns the pattern for a regular expression over text as [Split]
// writes it. A match begins and ends where words do. A space in expr may be
// absent from the text, so `std dev` matches both StdDev and Stddev.
// It panics if expr is malformed.
func Compile(expr string) Pattern {
	return Pattern{regexp.MustCompile(`\b(?:` + strings.ReplaceAll(expr, " ", " ?") + `)\b`)}
}

// MatchString reports whether some words of text match p.
func (p Pattern) MatchString(text string) bool { return p.re.MatchString(Split(text)) }

// Remove returns text, split into words, without those that match p.
func (p Pattern) Remove(text string) string { return p.re.ReplaceAllString(Split(text), "") }
