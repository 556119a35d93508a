package smt

import "slices"

// NewBool returns a fresh variable.
func (b *Builder) NewBool() Bool { return Bool(b.create(node{kind: kindBoolVar}, nil, nil)) }

func truth(value bool) Bool {
	if value {
		return True
	}
	return False
}

// And returns the conjunction of fs, which is True if there are none.
func (b *Builder) And(fs ...Bool) Bool { return b.conjoin(fs, 0) }

// Or returns the disjunction of fs, which is False if there are none.
func (b *Builder) Or(fs ...Bool) Bool { return b.conjoin(fs, 1).Not() }

// Implies returns the formula that q holds if p does.
func (b *Builder) Implies(p, q Bool) Bool { return b.Or(p.Not(), q) }

// Iff returns the formula that p and q agree.
func (b *Builder) Iff(p, q Bool) Bool { return b.Xor(p, q).Not() }

// conjoin returns the conjunction of fs, each negated if flip is 1. Nested
// conjunctions stay nested: flattening would copy a long chain at every link.
func (b *Builder) conjoin(fs []Bool, flip Bool) Bool {
	args := b.scratch[:0]
	for _, f := range fs {
		f ^= flip
		if f == False {
			return False
		}
		if f != True {
			args = append(args, ref(f))
		}
	}
	b.scratch = args
	slices.Sort(args)
	args = slices.Compact(args)
	for i := 1; i < len(args); i++ {
		if args[i] == args[i-1]^1 {
			return False
		}
	}
	switch len(args) {
	case 0:
		return True
	case 1:
		return Bool(args[0])
	case 2:
		if f, ok := b.absorb(args[0], args[1]); ok {
			return f
		}
	}
	return Bool(b.intern(node{kind: kindAnd}, args))
}

// absorb simplifies early ∧ late when late is built directly on early.
func (b *Builder) absorb(early, late ref) (Bool, bool) {
	if b.node(late).kind != kindAnd {
		return False, false
	}
	_, repeats := slices.BinarySearch(b.argsOf(late), early)
	_, denies := slices.BinarySearch(b.argsOf(late), early^1)
	if late.negated() {
		return Bool(early), denies
	}
	if denies {
		return False, true
	}
	return Bool(late), repeats
}

// Xor returns the formula that exactly one of p and q holds.
func (b *Builder) Xor(p, q Bool) Bool {
	flip := (p ^ q) & 1
	low, high := ref(min(p, q)).plain(), ref(max(p, q)).plain()
	switch low {
	case high:
		return flip
	case ref(False):
		return Bool(high) ^ flip
	}
	return Bool(b.intern(node{kind: kindXor}, []ref{low, high})) ^ flip
}

// Ite returns the formula that is then if cond holds, and otherwise if not.
func (b *Builder) Ite(cond, then, otherwise Bool) Bool {
	if ref(cond).negated() {
		cond, then, otherwise = cond.Not(), otherwise, then
	}
	switch {
	case cond == False || then == otherwise:
		return otherwise
	case then == True || then == cond:
		return b.Or(cond, otherwise)
	case then == False || then == cond.Not():
		return b.And(cond.Not(), otherwise)
	case otherwise == False || otherwise == cond:
		return b.And(cond, then)
	case otherwise == True || otherwise == cond.Not():
		return b.Implies(cond, then)
	case then == otherwise.Not():
		return b.Iff(cond, then)
	}
	flip := then & 1
	return Bool(b.intern(node{kind: kindIte}, []ref{ref(cond), ref(then ^ flip), ref(otherwise ^ flip)})) ^ flip
}
