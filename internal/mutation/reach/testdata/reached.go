package reached

var table = build()

func build() []int { return []int{1} }

func Sign(x int) int {
	if x > 0 {
		return 1
	} else if x < 0 {
		return -1
	} else if len(table) > 1 { // unreached
		return 2 // unreached
	}
	return 0 // unreached
}

func Jumps(rows [][]int) (n int) {
	goto counting
	n = -1 // unreached
counting:
	n++
rows:
	for _, row := range rows {
		for _, x := range row {
			switch {
			case x == 0:
				continue rows
			case x < 0:
				n--         // unreached
				fallthrough // unreached
			default:
				n++
			}
		}
	}
	later := func() {
		n = 0 // unreached
	}
	select {
	case <-make(chan int):
		later() // unreached
	default:
	}
	return n
}

func Unused() {
	println( // unreached
		"long", // unreached
	) // unreached
}
