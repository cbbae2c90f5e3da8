package search

// Alternating returns the alternating variable method of Korel, "Automated
// software test data generation" (1990). It moves one variable at a time, in
// steps that double while they help.
//
// There are two additions. Most branch distances are locally linear, so a step
// that helps is first extended to where the line through the two costs meets
// zero. And where no variable helps, random neighbours are tried before a
// restart, which crosses plateaus and changes the candidate's shape.
func Alternating[T any]() Optimiser[T] {
	return Optimiser[T]{
		Name: "avm",
		Doc:  "the alternating variable method: one variable at a time, in growing steps",
		Search: func(r *Run[T]) {
			for p, moved := r.Start(), true; moved && !r.Done(); {
				p, moved = escape(r, descend(r, p))
			}
		},
	}
}

// descend moves the variables in turn until none of them helps.
func descend[T any](r *Run[T], p Point[T]) Point[T] {
	for i, idle := 0, 0; !r.Done(); i++ {
		n := r.Space.Variables(p.X)
		if idle >= n {
			break
		}
		idle++
		if q := explore(r, p, i%n); q.Cost.Less(p.Cost) {
			p, idle = q, 0
		}
	}
	return p
}

// explore looks for a step of one variable that helps, and follows it.
func explore[T any](r *Run[T], p Point[T], variable int) Point[T] {
	for _, grain := range r.Space.Grains(p.X, variable) {
		for _, delta := range [...]float64{grain, -grain} {
			q := step(r, p, variable, delta)
			if !q.Cost.Less(p.Cost) {
				continue
			}
			if q.Cost.Level == p.Cost.Level {
				steps := q.Cost.Distance / (p.Cost.Distance - q.Cost.Distance)
				if leap := step(r, q, variable, delta*steps); leap.Cost.Less(q.Cost) {
					return leap
				}
			}
			for q.Cost.Less(p.Cost) {
				delta *= 2
				p, q = q, step(r, q, variable, delta)
			}
			return p
		}
	}
	return p
}

func step[T any](r *Run[T], p Point[T], variable int, delta float64) Point[T] {
	if variable >= r.Space.Variables(p.X) {
		return p // an earlier step removed it
	}
	if x, changed := r.Space.Step(p.X, variable, delta); changed {
		return r.Evaluate(x)
	}
	return p
}

// escape walks among neighbours that are no worse, until one is better.
func escape[T any](r *Run[T], p Point[T]) (Point[T], bool) {
	for range 32 + 4*r.Space.Variables(p.X) {
		q := r.Evaluate(r.Space.Neighbour(r.Rand, p.X))
		if q.Cost.Less(p.Cost) {
			return q, true
		}
		if q.Cost == p.Cost {
			p = q
		}
	}
	return p, false
}
