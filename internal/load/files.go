package load

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"
)

// Files returns the source files whose path ends in a pattern such as "mean.go" or "stat/q*.go",
// and the one that the pattern names from the current folder. It is an error if there are none.
func (l *Listing) Files(pattern string) ([]string, error) {
	whole, err := filepath.Abs(pattern)
	if err != nil {
		return nil, err
	}
	tail := filepath.ToSlash(filepath.Clean(pattern))
	depth := strings.Count(tail, "/") + 1
	var matched []string
	for _, p := range l.Roots {
		for _, file := range p.GoFiles {
			parts := strings.Split(filepath.ToSlash(file), "/")
			ok, err := path.Match(tail, strings.Join(parts[max(len(parts)-depth, 0):], "/"))
			if err != nil {
				return nil, fmt.Errorf("the file pattern %q: %w", pattern, err)
			}
			if ok || file == whole {
				matched = append(matched, file)
			}
		}
	}
	if matched == nil {
		return nil, fmt.Errorf("no source file of the packages matches %q", pattern)
	}
	return matched, nil
}
