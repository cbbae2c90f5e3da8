package matrix

import "math"

// side is the edge of a full tile: small, so that small inputs span several.
const side = 3

// A Block is a matrix cut into square tiles, each stored row by row.
// Tiles on the right and bottom edges may be smaller.
type Block struct {
	rows, cols   int
	down, across int // counts of tiles
	tiles        [][]float64
}

// NewBlock returns a zero matrix.
func NewBlock(rows, cols int) *Block {
	checkSize(rows, cols)
	b := &Block{rows: rows, cols: cols, down: (rows + side - 1) / side, across: (cols + side - 1) / side}
	for ti := range b.down {
		for tj := range b.across {
			b.tiles = append(b.tiles, make([]float64, b.height(ti)*b.width(tj)))
		}
	}
	return b
}

func (b *Block) height(ti int) int { return min(side, b.rows-ti*side) }

func (b *Block) width(tj int) int { return min(side, b.cols-tj*side) }

// Blank returns a zero Block.
func (b *Block) Blank(rows, cols int) Matrix { return NewBlock(rows, cols) }

// Rows returns the number of rows.
func (b *Block) Rows() int { return b.rows }

// Cols returns the number of columns.
func (b *Block) Cols() int { return b.cols }

// At returns the element in row i and column j.
func (b *Block) At(i, j int) float64 {
	checkEntry(b, i, j)
	return b.tiles[i/side*b.across+j/side][i%side*b.width(j/side)+j%side]
}

// Set overwrites one element.
func (b *Block) Set(i, j int, v float64) {
	checkEntry(b, i, j)
	b.tiles[i/side*b.across+j/side][i%side*b.width(j/side)+j%side] = v
}

// AddAt adds v to one element in place.
func (b *Block) AddAt(i, j int, v float64) {
	checkEntry(b, i, j)
	b.tiles[i/side*b.across+j/side][i%side*b.width(j/side)+j%side] += v
}

// MulAt multiplies one element by k in place.
func (b *Block) MulAt(i, j int, k float64) {
	checkEntry(b, i, j)
	b.tiles[i/side*b.across+j/side][i%side*b.width(j/side)+j%side] *= k
}

// Scale returns b with every element multiplied by k.
func (b *Block) Scale(k float64) *Block {
	scaled := NewBlock(b.rows, b.cols)
	for t, tile := range b.tiles {
		for e, v := range tile {
			scaled.tiles[t][e] = v * k
		}
	}
	return scaled
}

// Frobenius returns the root of the sum of the squared elements.
func (b *Block) Frobenius() float64 {
	var squares float64
	for _, tile := range b.tiles {
		for _, v := range tile {
			squares += v * v
		}
	}
	return math.Sqrt(squares)
}

// Norm returns the largest sum of the magnitudes in a column.
func (b *Block) Norm() float64 {
	var largest float64
	for tj := range b.across {
		var sums [side]float64
		w := b.width(tj)
		for ti := range b.down {
			tile := b.tiles[ti*b.across+tj]
			for r := range b.height(ti) {
				for c := range w {
					sums[c] += math.Abs(tile[r*w+c])
				}
			}
		}
		for _, sum := range sums {
			largest = max(largest, sum)
		}
	}
	return largest
}

// Data returns a copy of the elements, row by row.
func (b *Block) Data() [][]float64 {
	data := make([][]float64, b.rows)
	for ti := range b.down {
		for r := range b.height(ti) {
			row := make([]float64, b.cols)
			for tj := range b.across {
				w := b.width(tj)
				copy(row[tj*side:], b.tiles[ti*b.across+tj][r*w:(r+1)*w])
			}
			data[ti*side+r] = row
		}
	}
	return data
}

// Row returns a copy of row i.
func (b *Block) Row(i int) []float64 {
	checkIndex(i, b.rows)
	row := make([]float64, b.cols)
	ti, r := i/side, i%side
	for tj := range b.across {
		w := b.width(tj)
		copy(row[tj*side:], b.tiles[ti*b.across+tj][r*w:(r+1)*w])
	}
	return row
}

// Col returns a copy of column j.
func (b *Block) Col(j int) []float64 {
	checkIndex(j, b.cols)
	col := make([]float64, b.rows)
	tj, c := j/side, j%side
	w := b.width(tj)
	for ti := range b.down {
		tile := b.tiles[ti*b.across+tj]
		for r := range b.height(ti) {
			col[ti*side+r] = tile[r*w+c]
		}
	}
	return col
}

// RowVector returns row i as a Vector.
func (b *Block) RowVector(i int) Vector {
	checkIndex(i, b.rows)
	row := make(Vector, 0, b.cols)
	for tj := range b.across {
		w := b.width(tj)
		row = append(row, b.tiles[i/side*b.across+tj][i%side*w:][:w]...)
	}
	return row
}

// ColVector returns column j as a Vector.
func (b *Block) ColVector(j int) Vector {
	checkIndex(j, b.cols)
	col := make(Vector, 0, b.rows)
	w := b.width(j / side)
	for t := j / side; t < len(b.tiles); t += b.across {
		for e := j % side; e < len(b.tiles[t]); e += w {
			col = append(col, b.tiles[t][e])
		}
	}
	return col
}

// SetRow overwrites row i.
func (b *Block) SetRow(i int, values []float64) {
	checkIndex(i, b.rows)
	if len(values) != b.cols {
		panic(ErrShape)
	}
	for tj := range b.across {
		w := b.width(tj)
		copy(b.tiles[i/side*b.across+tj][i%side*w:], values[tj*side:][:w])
	}
}

// SetCol overwrites column j.
func (b *Block) SetCol(j int, values []float64) {
	checkIndex(j, b.cols)
	if len(values) != b.rows {
		panic(ErrShape)
	}
	tj, c := j/side, j%side
	w := b.width(tj)
	for ti := range b.down {
		tile := b.tiles[ti*b.across+tj]
		for r := range b.height(ti) {
			tile[r*w+c] = values[ti*side+r]
		}
	}
}

// SetRowMatrix overwrites row i with a matrix of one row.
func (b *Block) SetRowMatrix(i int, src *Block) {
	checkIndex(i, b.rows)
	if src.rows != 1 || src.cols != b.cols {
		panic(ErrShape)
	}
	for tj, piece := range src.tiles {
		tile := b.tiles[i/side*b.across+tj]
		for c, v := range piece {
			tile[i%side*len(piece)+c] = v
		}
	}
}

// SetColMatrix overwrites column j with a matrix of one column.
func (b *Block) SetColMatrix(j int, src *Block) {
	checkIndex(j, b.cols)
	if src.cols != 1 || src.rows != b.rows {
		panic(ErrShape)
	}
	w := b.width(j / side)
	for ti, piece := range src.tiles {
		tile := b.tiles[ti*b.across+j/side]
		for r, v := range piece {
			tile[r*w+j%side] = v
		}
	}
}

// SetSub overwrites the part whose top left corner is (i, j), a tile at a time.
func (b *Block) SetSub(src [][]float64, i, j int) {
	if len(src) == 0 || len(src[0]) == 0 {
		panic(ErrShape)
	}
	bottom, right := i+len(src), j+len(src[0])
	checkEntry(b, i, j)
	checkEntry(b, bottom-1, right-1)
	for _, row := range src {
		if len(row) != right-j {
			panic(ErrShape)
		}
	}
	for ti := i / side; ti*side < bottom; ti++ {
		for tj := j / side; tj*side < right; tj++ {
			tile, w := b.tiles[ti*b.across+tj], b.width(tj)
			from, to := max(j, tj*side), min(right, (tj+1)*side)
			for r := max(i, ti*side); r < min(bottom, (ti+1)*side); r++ {
				copy(tile[r%side*w+from%side:], src[r-i][from-j:to-j])
			}
		}
	}
}
