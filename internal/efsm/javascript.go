package efsm

import (
	"fmt"
	"go/token"
	"regexp"
	"strconv"
	"strings"
)

var (
	scriptToken = regexp.MustCompile(`//.*|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[\pL_][\pL\pN_]*|[=!]==|=>|&&|\|\||\*\*|<<|>>|\S`)
	prefixStep  = regexp.MustCompile(`(^|[;{}\n])\s*(\+\+|--)\s*(\w+)`)
	bareBranch  = regexp.MustCompile(`(\bif\s*\([^(){};]*\)|\belse\b)\s*(\w+\s*(?:[-+*/%]?=|\+\+|--)[^;{}\n]*);?`)
	looseBrace  = regexp.MustCompile(`(\)|\belse)\s+\{|\}\s+(else\b)`)
)

// unsupported names the JavaScript that has no translation, or would mean something else in Go.
var unsupported = map[string]string{
	"?": "the conditional operator ?:", "[": "an array", "`": "a template string", "=>": "an arrow function", "**": "the operator **",
	"&": "the operator &", "|": "the operator |", "^": "the operator ^", "~": "the operator ~", "<<": "the operator <<", ">>": "the operator >>",
	":": "an object or label", "function": "a function", "for": "a for loop", "while": "a while loop", "do": "a do loop",
	"switch": "switch", "new": "new", "typeof": "typeof", "null": "null", "undefined": "undefined", "this": "this",
	"return": "return", "try": "try", "throw": "throw", "delete": "delete", "class": "a class", "in": "in", "instanceof": "instanceof",
}

// translate rewrites the supported part of JavaScript in Go's syntax.
func translate(js string) (src string, err error) {
	var literals []string // set aside, so that no rewriting touches them
	src = scriptToken.ReplaceAllStringFunc(js, func(word string) string {
		switch {
		case unsupported[word] != "" && err == nil:
			err = fmt.Errorf("%s is not supported", unsupported[word])
		case word == "===", word == "!==":
			return word[:2]
		case word == "var", word == "let", word == "const", strings.HasPrefix(word, "//"):
			return ""
		case token.IsKeyword(word) && word != "if" && word != "else":
			return word + "_"
		case len(word) > 1 && word[0] == '\'':
			literals = append(literals, strconv.Quote(strings.ReplaceAll(word[1:len(word)-1], `\'`, "'")))
			return "\x00"
		case len(word) > 1 && word[0] == '"':
			literals = append(literals, word)
			return "\x00"
		case word == "\x00":
			return "?"
		}
		return word
	})
	src = prefixStep.ReplaceAllString(src, "$1$3$2")
	src = bareBranch.ReplaceAllString(src, "$1 {$2};")
	src = looseBrace.ReplaceAllStringFunc(strings.ReplaceAll(src, "};", "}\n"), func(s string) string { return strings.Join(strings.Fields(s), " ") })
	for _, literal := range literals {
		src = strings.Replace(src, "\x00", literal, 1)
	}
	return src, err
}
