package smt

import (
	"slices"

	"umlls/solver/rat"
)

// Bool is a formula of one Builder. Equal handles are equivalent formulas.
type Bool uint32

// The constant formulas, which every Builder shares.
const (
	False Bool = iota
	True
)

// Not returns the negation of f.
func (f Bool) Not() Bool { return f ^ 1 }

// Const returns the value of f, and whether it is a constant.
func (f Bool) Const() (value, ok bool) { return f == True, f <= True }

// Num is a numeric term of one Builder. Equal handles have equal values. The
// zero value is the constant 0.
type Num struct{ ref ref }

// ref is a Bool or a Num: the index of a node, then a bit for negation. A node
// only refers to earlier ones. Node 0 is both False and the number 0.
type ref uint32

func (r ref) index() int    { return int(r >> 1) }
func (r ref) negated() bool { return r&1 == 1 }
func (r ref) plain() ref    { return r &^ 1 }

type kind uint8

const (
	kindLinear    kind = iota // numbers[i] * args[i], summed, plus the last number
	kindNumVar                // no args
	kindUndefined             // a variable for args[0] divided by a zero args[1]
	kindTally                 // the sum of numbers[i] over the args[i] that hold
	kindNumIte                // condition, then, else
	kindFloor                 // args[0] rounded down
	kindDiv                   // args[0] / args[1] rounded toward zero; 0 for a zero divisor
	kindQuo                   // args[0] / args[1]; 0 for a zero divisor
	kindMul                   // args[0] * args[1]
	kindBoolVar               // no args
	kindAnd                   // two or more args
	kindXor                   // two args
	kindIte                   // condition, then, else
	kindAtMost                // args[0] <= numbers[0], decided by simplex
	kindBelow                 // args[0] < numbers[0], decided by simplex
	kindLimit                 // the tally args[0] <= numbers[0], decided by counting
)

type node struct {
	kind    kind
	integer bool
	// finite marks a number that formulas alone determine: a constant, a tally,
	// a tree of conditions with constant leaves, or a linear sum of those.
	finite bool
	// branches estimates into how many cases a comparison with it would unfold.
	branches uint16
	// The node's entries in Builder.args and Builder.numbers end here, and start
	// where the previous node's end.
	argsEnd, numbersEnd uint32
}

// Builder makes terms. It folds constants, and returns the same handle when
// asked for the same term again.
type Builder struct {
	nodes   []node
	args    []ref
	numbers []rat.Rat
	table   []slot // open addressing; the size is a power of two
	scratch []ref
}

type slot struct {
	hash uint32
	ref  ref // 0 when empty
}

// NewBuilder returns an empty builder.
func NewBuilder() *Builder {
	return &Builder{
		nodes:   []node{{kind: kindLinear, integer: true, finite: true, branches: 1, numbersEnd: 1}},
		numbers: []rat.Rat{{}},
		table:   make([]slot, 32),
	}
}

// Size returns the number of terms and of operands stored so far, to which
// memory and the cost of encoding are roughly proportional.
func (b *Builder) Size() int { return len(b.nodes) + len(b.args) }

func (b *Builder) node(r ref) node { return b.nodes[r.index()] }

func (b *Builder) argsOf(r ref) []ref {
	if i := r.index(); i > 0 {
		return slices.Clip(b.args[b.nodes[i-1].argsEnd:b.nodes[i].argsEnd])
	}
	return nil
}

func (b *Builder) numbersOf(r ref) []rat.Rat {
	if i := r.index(); i > 0 {
		return slices.Clip(b.numbers[b.nodes[i-1].numbersEnd:b.nodes[i].numbersEnd])
	}
	return b.numbers[:1:1]
}

// create adds a node that is distinct from all others.
func (b *Builder) create(n node, args []ref, numbers []rat.Rat) ref {
	b.args = appendDoubling(b.args, args...)
	b.numbers = appendDoubling(b.numbers, numbers...)
	n.argsEnd = uint32(len(b.args))
	n.numbersEnd = uint32(len(b.numbers))
	n.branches = max(n.branches, 1)
	b.nodes = appendDoubling(b.nodes, n)
	return ref(len(b.nodes)-1) << 1
}

// intern returns the node with these parts, creating it if need be.
func (b *Builder) intern(n node, args []ref, numbers ...rat.Rat) ref {
	if 2*len(b.nodes) > len(b.table) {
		b.growTable()
	}
	hash := hashNode(n.kind, args, numbers)
	mask := uint32(len(b.table) - 1)
	for i := hash & mask; ; i = (i + 1) & mask {
		s := &b.table[i]
		if s.ref == 0 {
			*s = slot{hash, b.create(n, args, numbers)}
			return s.ref
		}
		if s.hash == hash && b.node(s.ref).kind == n.kind && slices.Equal(b.argsOf(s.ref), args) &&
			slices.EqualFunc(b.numbersOf(s.ref), numbers, rat.Rat.Equal) {
			return s.ref
		}
	}
}

func (b *Builder) growTable() {
	old := b.table
	b.table = make([]slot, 4*len(old))
	mask := uint32(len(b.table) - 1)
	for _, s := range old {
		if s.ref != 0 {
			i := s.hash & mask
			for b.table[i].ref != 0 {
				i = (i + 1) & mask
			}
			b.table[i] = s
		}
	}
}

func hashNode(k kind, args []ref, numbers []rat.Rat) uint32 {
	const golden = 0x9e3779b97f4a7c15
	hash := uint64(k) * golden
	for _, arg := range args {
		hash = (hash ^ hash>>29 ^ uint64(arg)) * golden
	}
	for _, number := range numbers {
		hash = (hash ^ hash>>29 ^ number.Hash()) * golden
	}
	return uint32(hash >> 32)
}

// appendDoubling is append without its slow growth for large slices.
func appendDoubling[T any](list []T, more ...T) []T {
	if cap(list)-len(list) < len(more) {
		list = slices.Grow(list, len(list)+len(more))
	}
	return append(list, more...)
}
