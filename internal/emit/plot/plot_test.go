package plot

import (
	"encoding/xml"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

type picture struct {
	Label string   `xml:"aria-label,attr"`
	Texts []string `xml:"text"`
	Paths []struct {
		Class string `xml:"class,attr"`
		Steps string `xml:"d,attr"`
	} `xml:"path"`
}

func parse(t rapid.TB, p *Plot) (pic picture) {
	if err := xml.Unmarshal([]byte(p.SVG()), &pic); err != nil {
		t.Fatal(err)
	}
	return pic
}

func TestPlacesPointsAndLabels(t *testing.T) {
	const hostile = `"><script>`
	pic := parse(t, &Plot{X: Axis{Label: hostile, Log: true}, Y: Axis{Label: "y"}, Xs: []float64{1e-6, 1e-3, 1}, Got: []float64{0, 1.5, math.NaN()}})
	want := []string{"1e-6", "1e-5", "1e-4", "0.001", "0.01", "0.1", "1", "0", "0.5", "1", "1.5", hostile, "y"}
	if !slices.Equal(pic.Texts, want) || pic.Label != "y against "+hostile {
		t.Errorf("the labels are %q and %q, want %q", pic.Label, pic.Texts, want)
	}
	if line, cross := pic.Paths[1].Steps, pic.Paths[3].Steps; line != "M62.0 206.0h0L242.0 14.0" || !strings.HasPrefix(cross, "M419.0 ") {
		t.Errorf("the line is %q, and the cross %q", line, cross)
	}
}

func TestAnyNumbersStayInTheFrame(t *testing.T) {
	point := regexp.MustCompile(`[ML]([^ ]+) ([^A-Za-z]+|NaN)`)
	values := rapid.OneOf(rapid.Float64(), rapid.SampledFrom([]float64{0, 1, 1 + 1e-15, 5e-324, math.MaxFloat64, math.NaN(), math.Inf(-1)}))
	rapid.Check(t, func(t *rapid.T) {
		p := &Plot{X: Axis{Log: rapid.Bool().Draw(t, "log")}, Xs: rapid.SliceOfN(rapid.Float64Range(1e-300, 1e300), 1, 4).Draw(t, "xs")}
		p.Got, p.Want = rapid.SliceOfN(values, len(p.Xs), len(p.Xs)).Draw(t, "got"), rapid.SliceOfN(values, len(p.Xs), len(p.Xs)).Draw(t, "want")
		pic := parse(t, p)
		if len(pic.Texts) > 2+2*mostTicks {
			t.Fatalf("too many labels: %q", pic.Texts)
		}
		for _, path := range pic.Paths {
			for _, m := range point.FindAllStringSubmatch(path.Steps, -1) {
				x, errX := strconv.ParseFloat(m[1], 64)
				y, errY := strconv.ParseFloat(m[2], 64)
				if errX != nil || errY != nil || !(0 <= x && x <= width && 0 <= y && y <= height) {
					t.Fatalf("%s has the point %s", path.Class, m[0])
				}
			}
		}
	})
}
