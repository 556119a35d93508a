// Package smt builds formulas over Booleans, unbounded integers and reals, and
// decides them by DPLL(T) over the sat and lia packages.
//
// A [Builder] shares and simplifies terms; a [Solver] checks them and gives
// models, cores and correction sets. The package must not know what a formula
// encodes. A builder, its solvers and their models serve one goroutine at a
// time; separate builders share nothing.
//
// # Comparisons
//
// A comparison takes the first route that fits:
//
//  1. A small conditional against a constant: a formula over its branches.
//  2. Two counts, each with a range of at most 64: bounds on each, value by value, tied to counting circuits.
//  3. Any other sum of counts and conditionals over constants: a native cardinality constraint, or two for an equality.
//  4. One variable against a constant: a bound, ordered against its neighbours by clauses, with no row in the tableau.
//  5. Anything else: a bound on a row of the tableau. So a sum of conditional unknowns may be refuted case by case.
//
// Gates and bounds are encoded only in the polarity that is used, so a [Model] computes every term from the variables.
// Models are sparse and their numbers small by heuristic, not minimal. A later check starts from the last one's values.
//
// # Products
//
// A product of two unknowns is a variable, equated with its expansion into at most 64 monomials of degree 6, so
// polynomial identities are linear. Wherever a model gets it wrong, it is refined by tangent planes: at that point, and
// at 0, ±1 and the constants that its factors are compared with. Two products with a common factor get the same planes
// for their difference, which makes multiplication monotonic, and two with equal factors are equal. Sat is reported
// only once the assertions hold under true multiplication. A product of unknowns, or a division by one, can give
// Unknown with the reason Nonlinear, as r*r = 2 does.
package smt
