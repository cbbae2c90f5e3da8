package table

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func readAll(text string) ([][]string, error) {
	r, err := NewReader("t.csv", strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	rows := [][]string{r.Header}
	for {
		row, err := r.Read()
		if errors.Is(err, io.EOF) {
			return rows, nil
		} else if err != nil {
			return nil, err
		}
		rows = append(rows, slices.Clone(row))
	}
}

const clean = "name,a,b\nx,1,2\ny,3,\nz,5,6\n"

var forms = map[string]string{
	"clean":      clean,
	"semicolons": strings.ReplaceAll(clean, ",", ";"),
	"tabs":       strings.ReplaceAll(clean, ",", "\t"),
	"spaces":     strings.ReplaceAll(clean, ",", " , "),
	"windows":    "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
	"utf-16":     "\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00",
	"macintosh":  strings.ReplaceAll(clean, "\n", "\r"),
	"title":      "Results,,\n,,\n" + clean,
	"comment":    "# made on Monday, by hand\n" + clean,
	"sep":        "sep=;\n" + strings.ReplaceAll(clean, ",", ";"),
	"empty rows": "\n" + strings.ReplaceAll(clean, "\n", "\n,,\n \n"),
	"margins":    ",name,a,b,,\n,x,1,2,,\n,y,3,,,\n,z,5,6,,",
	"short row":  strings.Replace(clean, "3,", "3", 1),
	"joined":     strings.Replace(clean, "z", "name,a,b\nz", 1),
}

func TestForms(t *testing.T) {
	want := [][]string{{"name", "a", "b"}, {"x", "1", "2"}, {"y", "3", ""}, {"z", "5", "6"}}
	for name, text := range forms {
		if got, err := readAll(text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %q, %v", name, got, err)
		}
	}
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		"\n,,\n":              "t.csv is empty",
		"a,A\n1,2\n":          `t.csv:1: the header has two columns named "A"`,
		clean + "w,1,2,3\n":   "t.csv:5: the row has 4 cells, but the header has 3",
		clean + "\"w,1\n2\n":  "t.csv:5: extraneous or missing",
		"PK\x03\x04\x00\x00x": "not UTF-8 text",
	} {
		if _, err := readAll(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestNumber(t *testing.T) {
	for text, want := range map[string]string{
		"a,b\n1e3,0":       "1000",
		"a;b\n1,5;2,5":     "1.5",
		"a;b\n1,234;0":     "1.234",
		"a\tb\n0,125\t0":   "0.125",
		"a,b\n\"1,234\",0": "separate thousands",
		"a,b\nNaN,0":       `t.csv:2: column a: "NaN" is not a plain number`,
	} {
		r, err := NewReader("t.csv", strings.NewReader(text))
		if err == nil {
			_, err = r.Read()
		}
		if err != nil {
			t.Fatal(err)
		}
		x, err := r.Number(r.Column("A"))
		if err == nil && fmt.Sprint(x) != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, %v; want %s", text, x, err, want)
		}
	}
}

func TestText(t *testing.T) {
	for s, want := range map[string]string{"=1+1": "'=1+1", "-0.5": "-0.5", "mean": "mean", "": ""} {
		if got := Text(s); got != want {
			t.Errorf("Text(%q) = %q, want %q", s, got, want)
		}
	}
}

func FuzzReader(f *testing.F) {
	for _, text := range forms {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		rows, _ := readAll(text)
		for _, row := range rows {
			if len(row) != len(rows[0]) {
				t.Fatalf("row %q does not fit the header %q", row, rows[0])
			}
		}
	})
}
