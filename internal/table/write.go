package table

import (
	"bytes"
	"context"
	"encoding/csv"
	"io"
	"strconv"
	"strings"
	"sync"
)

// Text returns s as a cell that a spreadsheet will not take for a formula.
func Text(s string) string {
	if s == "" || !strings.ContainsAny(s[:1], "=+-@\t\r") {
		return s
	}
	if _, err := strconv.ParseFloat(s, 64); err == nil {
		return s
	}
	return "'" + s
}

// WriteMatrix writes a square matrix with a name for each row and column.
// It formats rows in so many goroutines, since that can take as long as computing them.
func WriteMatrix(ctx context.Context, w io.Writer, names []string, at func(i, j int) float64, jobs int) error {
	if _, err := w.Write(append(cells(append([]string{"name"}, names...)...), '\n')); err != nil {
		return err
	}
	const rowsPerJob = 16
	texts := make([][]byte, min(jobs, len(names)))
	for first := 0; first < len(names) && ctx.Err() == nil; first += len(texts) * rowsPerJob {
		var group sync.WaitGroup
		for job := range texts {
			group.Go(func() {
				text, from := texts[job][:0], first+job*rowsPerJob
				for i := from; i < min(from+rowsPerJob, len(names)); i++ {
					text = append(text, cells(names[i])...)
					for j := range names {
						text = strconv.AppendFloat(append(text, ','), at(i, j), 'g', -1, 64)
					}
					text = append(text, '\n')
				}
				texts[job] = text
			})
		}
		group.Wait()
		for _, text := range texts {
			if _, err := w.Write(text); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

// cells returns texts as CSV, without the end of the line. It may change its argument.
func cells(texts ...string) []byte {
	for i := range texts {
		texts[i] = Text(texts[i])
	}
	var buf bytes.Buffer
	_ = csv.NewWriter(&buf).WriteAll([][]string{texts}) // a buffer cannot fail
	return buf.Bytes()[:buf.Len()-1]
}
