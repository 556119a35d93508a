package value

import (
	"slices"

	"umlls/lang/core/model"
)

// Collection is a set, bag, sequence or ordered set. The members of a set or bag are
// sorted, so no result depends on the order in which a state was built.
type Collection struct {
	Kind    model.Kind
	Members []Value
	// Weight counts the values in the collection at any depth, and Depth how deep they lie.
	// They let the evaluator refuse a value that shares its parts to grow without cost.
	Weight, Depth int
}

// Collect makes a collection of the members, and takes the slice for its own.
func Collect(kind model.Kind, members []Value) *Collection {
	switch kind {
	case model.Set, model.Bag:
		if !slices.IsSortedFunc(members, Compare) {
			slices.SortStableFunc(members, Compare)
		}
		if kind == model.Set {
			members = slices.CompactFunc(members, Equal)
		}
	case model.OrderedSet:
		members = firstOccurrences(members)
	}
	return Arranged(kind, members)
}

// Arranged makes a collection of members that are already in order and, if need be, distinct.
func Arranged(kind model.Kind, members []Value) *Collection {
	c := &Collection{Kind: kind, Members: members}
	c.Weight, c.Depth = measure(members)
	return c
}

// Measure gives the Weight and Depth of any value.
func Measure(v Value) (weight, depth int) {
	switch v := v.(type) {
	case *Collection:
		return v.Weight, v.Depth
	case *Record:
		return v.weight, v.depth
	}
	return 1, 0
}

func measure(parts []Value) (weight, depth int) {
	for _, part := range parts {
		w, d := Measure(part)
		weight += w
		depth = max(depth, d)
	}
	return weight + 1, depth + 1
}

func firstOccurrences(members []Value) []Value {
	repeated := make([]bool, len(members))
	for _, group := range Repeats(members) {
		for _, i := range group[1:] {
			repeated[i] = true
		}
	}
	kept := members[:0]
	for i, member := range members {
		if !repeated[i] {
			kept = append(kept, member)
		}
	}
	return kept
}

// Repeats groups the indexes of the values that occur more than once. Each group ascends.
func Repeats(values []Value) [][]int {
	order := make([]int, len(values))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int {
		if c := Compare(values[i], values[j]); c != 0 {
			return c
		}
		return i - j
	})
	var groups [][]int
	for start, end := 0, 1; start < len(order); start, end = end, end+1 {
		for end < len(order) && Equal(values[order[start]], values[order[end]]) {
			end++
		}
		if end-start > 1 {
			groups = append(groups, order[start:end])
		}
	}
	return groups
}

// Index is the place of a value's first occurrence, or -1.
func (c *Collection) Index(v Value) int {
	if c.Kind.Ordered() {
		return slices.IndexFunc(c.Members, func(m Value) bool { return Equal(m, v) })
	}
	if i, found := slices.BinarySearchFunc(c.Members, v, Compare); found {
		return i
	}
	return -1
}

// Has reports whether a value is a member.
func (c *Collection) Has(v Value) bool { return c.Index(v) >= 0 }

// Count is how often a value occurs.
func (c *Collection) Count(v Value) int {
	first := c.Index(v)
	count := 0
	for i := first; 0 <= i && i < len(c.Members); i++ {
		if Equal(c.Members[i], v) {
			count++
		} else if !c.Kind.Ordered() {
			break
		}
	}
	return count
}

// As gives the same members as a collection of another kind.
func (c *Collection) As(kind model.Kind) *Collection {
	if kind == c.Kind {
		return c
	}
	return Collect(kind, slices.Clone(c.Members))
}

// Filter keeps the members that pass a test.
func (c *Collection) Filter(keep func(Value) bool) *Collection {
	var kept []Value
	for _, member := range c.Members {
		if keep(member) {
			kept = append(kept, member)
		}
	}
	return Arranged(c.Kind, kept)
}
