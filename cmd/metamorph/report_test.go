package main

import (
	"fmt"
	"html"
	"os"

	"github.com/rogpeppe/go-internal/testscript"
)

// driver holds a page in a narrow frame, runs a script on it, and is left with only what that printed.
const driver = `<!doctype html><meta charset="utf-8"><iframe width="360" height="600" srcdoc="%s"></iframe><script>
onload = () => {
  const page = frames[0].document, lines = [], print = (...words) => lines.push(words.join(" "));
  try { %s } catch (e) { print("driver failed:", e) }
  document.body.textContent = "\n" + lines.join("\n") + "\n";
}</script>`

// browse implements "browse file [script]". It prints a page as Chromium holds it after its
// scripts have run, or else what a script prints that uses the page.
func browse(ts *testscript.TestScript, _ bool, args []string) {
	flags := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + ts.MkAbs("browser"), "--dump-dom",
	}
	if os.Geteuid() == 0 { // it will not start as root otherwise
		flags = append(flags, "--no-sandbox")
	}
	file := ts.MkAbs(args[0])
	if len(args) > 1 {
		file = ts.MkAbs("driver.html")
		ts.Check(os.WriteFile(file, fmt.Appendf(nil, driver, html.EscapeString(ts.ReadFile(args[0])), ts.ReadFile(args[1])), 0o666))
	}
	ts.Check(ts.Exec("chromium", append(flags, "file://"+file)...))
}
