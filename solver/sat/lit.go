package sat

import "strconv"

// Var is a Boolean variable. Variables are numbered from 0 in order of creation.
type Var int32

// Lit is a variable or its negation.
type Lit uint32

// Lit returns the literal that holds when v has the given value.
func (v Var) Lit(value bool) Lit {
	if value {
		return Lit(v) << 1
	}
	return Lit(v)<<1 | 1
}

// Var returns the variable of l.
func (l Lit) Var() Var { return Var(l >> 1) }

// Not returns the negation of l.
func (l Lit) Not() Lit { return l ^ 1 }

// Positive reports whether l holds when its variable is true.
func (l Lit) Positive() bool { return l&1 == 0 }

// String spells l as DIMACS does: numbered from 1, with a minus for negation.
func (l Lit) String() string {
	if l.Positive() {
		return strconv.Itoa(int(l.Var()) + 1)
	}
	return strconv.Itoa(-int(l.Var()) - 1)
}

type truth int8

const (
	isFalse truth = iota - 1
	unassigned
	isTrue
)

// reason says what implied a literal: a kind in the low two bits, and above
// them the other literal of a binary clause, a clause or a cardinality index.
type reason uint32

const (
	noReason reason = iota
	byBinary
	byClause
	byCardinality
)

func because(kind reason, index uint32) reason { return reason(index<<2) | kind }

func (r reason) kind() reason  { return r & 3 }
func (r reason) index() uint32 { return uint32(r >> 2) }
