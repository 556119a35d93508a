// Package oracle holds only tests, which compare verdicts with answers that come from elsewhere: those that a generator
// plants in a model, and z3's on the formulas behind proofs. They know the workspace as a user does, and must not know
// how a search picks its sizes.
//
// A planted witness must be found; where the total is out of reach, the verdict may be open but not wrong. Nested sums
// are planted only up to 16 members, because the search misses some larger ones.
//
// The z3 tests confirm each Unsat behind a proof, and some Sat: the solver and not the encoding, and not refutations by
// lia alone. smt.WithObserver hands them each check, and Solver.WriteSMTLIB exports its assertions and assumptions,
// with one constant for each term and without the solver's own clauses.
package oracle
