package sat

// order picks the next variable to decide. Those that took part in a conflict
// wait in a heap by activity (VSIDS). The rest follow in order of creation
// behind a cursor, so a large easy problem pays nothing for the heap.
type order struct {
	activity  []float64 // 0 for a variable that was never in a conflict
	slot      []int32   // the index in heap, or absent
	heap      []Var
	cursor    Var // every variable below it is assigned or in the heap
	increment float64
}

const (
	absent      = -1
	maxActivity = 1e100
)

func (o *order) add() {
	o.activity = append(o.activity, 0)
	o.slot = append(o.slot, absent)
	o.increment = max(o.increment, 1)
}

// release makes an unassigned variable available again.
func (o *order) release(v Var) {
	if o.activity[v] == 0 {
		o.cursor = min(o.cursor, v)
	} else if o.slot[v] == absent {
		o.heap = append(o.heap, v)
		o.siftUp(v, int32(len(o.heap)-1))
	}
}

// next returns the best unassigned variable. There must be one.
func (o *order) next(values []truth) Var {
	for len(o.heap) > 0 {
		if v := o.pop(); values[v.Lit(true)] == unassigned {
			return v
		}
	}
	for values[o.cursor.Lit(true)] != unassigned {
		o.cursor++
	}
	return o.cursor
}

// bump raises the activity of an assigned variable.
func (o *order) bump(v Var) {
	o.activity[v] += o.increment
	if o.slot[v] != absent {
		o.siftUp(v, o.slot[v])
	}
}

// decay makes later bumps count for more than earlier ones.
func (o *order) decay(factor float64) {
	o.increment /= factor
	if o.increment > maxActivity {
		for v := range o.activity {
			o.activity[v] /= maxActivity
		}
		o.increment /= maxActivity
	}
}

func (o *order) place(v Var, i int32) {
	o.heap[i] = v
	o.slot[v] = i
}

func (o *order) siftUp(v Var, i int32) {
	for i > 0 && o.activity[o.heap[(i-1)/2]] < o.activity[v] {
		o.place(o.heap[(i-1)/2], i)
		i = (i - 1) / 2
	}
	o.place(v, i)
}

func (o *order) pop() Var {
	size := int32(len(o.heap) - 1)
	top, last := o.heap[0], o.heap[size]
	i := int32(0)
	for child := int32(1); child < size; child = 2*i + 1 {
		if child+1 < size && o.activity[o.heap[child+1]] > o.activity[o.heap[child]] {
			child++
		}
		if o.activity[o.heap[child]] <= o.activity[last] {
			break
		}
		o.place(o.heap[child], i)
		i = child
	}
	o.place(last, i)
	o.heap = o.heap[:size]
	o.slot[top] = absent
	return top
}
