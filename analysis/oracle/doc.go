// Package oracle holds only tests, which compare verdicts with answers that come from elsewhere: those that a generator
// plants in a model, and z3's on the formulas behind proofs. They know the workspace as a user does, and must not know
// how a search picks its sizes.
package oracle
