// Package plot draws measured points as a small picture for an HTML page.
//
//	p := plot.Plot{X: plot.Axis{Label: "x", Log: true}, Y: plot.Axis{Label: "digits lost"}, Xs: xs, Got: lost}
//	svg := p.SVG()
//
// The picture has classes in place of colours, so the page's style sheet makes it light or dark.
// It has no title and no legend, which wrap better as text. Package figure draws charts that stand alone.
package plot

import (
	"fmt"
	"html"
	"math"
	"slices"
	"strings"
)

// A Plot is what a function gave at some points, and perhaps what it should have.
type Plot struct {
	Caption string // says what was measured, in whole sentences
	X, Y    Axis

	Xs   []float64 // rising
	Got  []float64 // one for each of Xs; one that is not finite is drawn as a cross at the top
	Want []float64 // likewise, or nil; one that is not finite is left out

	GotLabel, WantLabel string // for a legend

	Discrete bool      // there is nothing between the points
	Marked   []float64 // places on the x axis that are ruled, such as that of a counterexample
	Bounds   []float64 // places on the y axis that are ruled, such as 0 and 1 for a probability
}

// An Axis is one side of a plot.
type Axis struct {
	Label string
	Log   bool // its numbers must then be positive
}

// Sizes in the picture, in its own pixels.
const (
	width, height = 440, 250
	left, right   = 62, width - 18
	top, bottom   = 14, height - 44
	longestLabel  = 56 // letters, along the x axis
)

// drawable leaves out, with NaN and the infinities, the numbers whose differences would overflow.
func drawable(y float64) bool { return math.Abs(y) < 1e306 }

// HasCrosses reports whether some of Got is not finite.
func (p *Plot) HasCrosses() bool {
	return slices.ContainsFunc(p.Got, func(y float64) bool { return !drawable(y) })
}

// SVG returns an svg element, in which the labels are only text.
func (p *Plot) SVG() string {
	x := newScale(p.X, left, right, p.Xs, p.Marked)
	y := newScale(p.Y, bottom, top, p.Got, p.Want, p.Bounds)
	var b, grid, rules, crosses strings.Builder
	fmt.Fprintf(&b, `<svg viewBox="0 0 %d %d" role="img" aria-label="%s">`, width, height, html.EscapeString(p.Y.Label+" against "+p.X.Label))
	for _, t := range x.ticks() {
		fmt.Fprintf(&grid, "M%.1f %dV%d", t.pixel, top, bottom)
		fmt.Fprintf(&b, `<text x="%.1f" y="%d">%s</text>`, t.pixel, bottom+17, t.label)
	}
	for _, t := range y.ticks() {
		fmt.Fprintf(&grid, "M%d %.1fH%d", left, t.pixel, right)
		fmt.Fprintf(&b, `<text class="y" x="%d" y="%.1f">%s</text>`, left-6, t.pixel+4, t.label)
	}
	fmt.Fprintf(&b, `<text class="axis" x="%d" y="%d">%s</text>`, (left+right)/2, height-6, label(p.X.Label, longestLabel))
	fmt.Fprintf(&b, `<text class="axis" transform="translate(12 %d)rotate(-90)">%s</text>`, (top+bottom)/2, label(p.Y.Label, longestLabel/2))
	for _, at := range p.Bounds {
		fmt.Fprintf(&rules, "M%d %.1fH%d", left, y.pixel(at), right)
	}
	var marks strings.Builder
	for _, at := range p.Marked {
		fmt.Fprintf(&marks, "M%.1f %dV%d", x.pixel(at), top, bottom)
	}
	for i, got := range p.Got {
		if !drawable(got) {
			fmt.Fprintf(&crosses, "M%.1f %dl6 6m0-6l-6 6", x.pixel(p.Xs[i])-3, top-9)
		}
	}
	path := func(class, steps string) {
		if steps != "" {
			fmt.Fprintf(&b, `<path class="%s" d="%s"/>`, class, steps)
		}
	}
	path("grid", grid.String())
	path("bound", rules.String())
	path("mark", marks.String())
	path("want", p.steps(x, y, p.Want, !p.Discrete))
	path("got", p.steps(x, y, p.Got, !p.Discrete))
	path("got dots", p.steps(x, y, p.Got, false))
	path("got", crosses.String())
	return b.String() + "</svg>"
}

// steps returns the path through some points. One that is not joined to another is a dot, given round caps.
func (p *Plot) steps(x, y scale, ys []float64, joined bool) string {
	var b strings.Builder
	for i, v := range ys {
		switch {
		case !drawable(v):
		case joined && i > 0 && drawable(ys[i-1]):
			fmt.Fprintf(&b, "L%.1f %.1f", x.pixel(p.Xs[i]), y.pixel(v))
		default:
			fmt.Fprintf(&b, "M%.1f %.1fh0", x.pixel(p.Xs[i]), y.pixel(v))
		}
	}
	return b.String()
}

func label(text string, longest int) string {
	if letters := []rune(text); len(letters) > longest {
		text = string(letters[:longest-1]) + "…"
	}
	return html.EscapeString(text)
}
