package oracle

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/metamorph-go/metamorph/internal/oracle/model"
	"github.com/metamorph-go/metamorph/internal/table"
)

// A Row is one judged row of a file.
type Row struct {
	Line int
	X, Y []float64
	model.Judgement
}

// batchRows is how many rows pass at a time from the goroutine that reads to the one that judges.
const batchRows = 1024

// JudgeCSV visits each row of a file in order, in constant memory.
// Targets, if given, names the columns that hold the outputs.
func JudgeCSV(ctx context.Context, o *model.Oracle, name string, file io.Reader, targets []string, visit func(*Row)) error {
	r, err := table.NewReader(name, file)
	if err != nil {
		return err
	}
	var names []string
	var levels [][]string
	for _, in := range o.Inputs {
		names, levels = append(names, in.Name), append(levels, in.Levels)
	}
	for _, out := range o.Outputs {
		names, levels = append(names, out.Name), append(levels, out.Levels)
	}
	if len(targets) > 0 && len(targets) != len(o.Outputs) {
		return fmt.Errorf("--target names %d columns, but the oracle's outputs are %q", len(targets), names[len(o.Inputs):])
	}
	copy(names[len(o.Inputs):], targets)
	columns, err := findColumns(name, r, names)
	if err != nil {
		return err
	}

	var judging errgroup.Group
	batches := make(chan []Row, 4)
	judging.Go(func() error {
		judge := model.NewJudge(o)
		for batch := range batches {
			for i := range batch {
				row := &batch[i]
				row.Judgement = judge.Row(row.X, row.Y)
				visit(row)
			}
		}
		return nil
	})
	var batch []Row
	var values []float64
	rows := 0
	err = eachRow(ctx, r, func(cells []string) error {
		if rows%batchRows == 0 {
			batches <- batch
			batch, values = make([]Row, 0, batchRows), make([]float64, 0, batchRows*len(columns))
		}
		for i, column := range columns {
			value, err := cellValue(r, cells[column], column, levels[i], i >= len(o.Inputs))
			if err != nil {
				return err
			}
			values = append(values, value)
		}
		row := slices.Clip(values[len(values)-len(columns):])
		batch, rows = append(batch, Row{Line: r.Line(), X: row[:len(o.Inputs)], Y: row[len(o.Inputs):]}), rows+1
		return nil
	})
	if batches <- batch; err == nil && rows == 0 {
		err = fmt.Errorf("%s has no rows below its header", name)
	}
	close(batches)
	return errors.Join(err, judging.Wait())
}

// failedSum matches what a calculation that went wrong leaves in a cell.
var failedSum = regexp.MustCompile(`(?i)^([-+]?(nan|inf|infinity)|#(div/0|num|value)!)$`)

func cellValue(r *table.Reader, cell string, column int, levels []string, output bool) (float64, error) {
	if cell == "" {
		return 0, r.Errorf("column %s: the cell is empty", r.Header[column])
	}
	if levels != nil {
		return model.LevelOf(levels, cell), nil
	}
	x, err := r.Number(column)
	if err == nil {
		return x, nil
	}
	if output && failedSum.MatchString(cell) {
		return math.NaN(), nil
	}
	if truth := model.LevelOf([]string{"false", "true"}, cell); truth >= 0 { // trained on 0 and 1
		return truth, nil
	}
	return 0, err
}
