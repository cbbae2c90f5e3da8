package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

func printJSON[T any](w io.Writer, v T) error {
	enc := json.NewEncoder(w)
	enc.SetIndent("", "  ")
	enc.SetEscapeHTML(false)
	return enc.Encode(v)
}

// count returns "1 test" or "2 tests".
func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// progress returns a function to call, from any goroutine, as work gets done,
// and one to call at the end. The bar shows only on a terminal.
func progress(doing string) (update func(done, total int), finish func()) {
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		return func(int, int) {}, func() {}
	}
	bar := progressbar.NewOptions(1,
		progressbar.OptionSetWriter(os.Stderr),
		progressbar.OptionSetDescription(doing),
		progressbar.OptionShowCount(),
		progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionClearOnFinish())
	// A bar that cannot be drawn is no reason to stop.
	update = func(done, total int) {
		if total != bar.GetMax() {
			bar.ChangeMax(total)
		}
		_ = bar.Set(done)
	}
	return update, func() { _ = bar.Finish() }
}

// indent puts a prefix before each line of text.
func indent(text, prefix string) string {
	return prefix + strings.ReplaceAll(text, "\n", "\n"+prefix)
}

// wrap joins words into lines that start in the given column.
func wrap(words []string, column int) string {
	const width = 100
	var b strings.Builder
	for i, at := 0, column; i < len(words); i++ {
		if at > column && at+len(words[i]) >= width {
			b.WriteString("\n" + strings.Repeat(" ", column))
			at = column
		} else if at > column {
			b.WriteString(" ")
		}
		b.WriteString(words[i])
		at += len(words[i]) + 1
	}
	return b.String()
}
