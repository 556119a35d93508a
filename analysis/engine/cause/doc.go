// Package cause works out why a constraint fails on a state, after Reder and
// Egyed: an expression is in the cause when its value is not the expected one
// and its parent is in the cause, and so are the properties that it reads.
//
// The validation tree is grown from the root, and only where it is blamed: each
// node asks the evaluator for its operands' values, and opens those that
// mattered. So the tree is born pruned, and a rule that holds costs nothing.
// The package must not know syntax, or which constraints to check.
//
// These rules extend the paper's to the whole OCL library. Each says what an expression blames, and
// cmd/umlls/testdata/causes/rules.txt has examples.
//
//   - not: its operand, with the opposite expectation.
//   - and, or, implies: each operand that is not as expected, even one that evaluation skipped.
//   - if: the condition, and the branch taken.
//   - xor, comparisons, arithmetic, strings, type tests: all operands.
//   - A property: itself, and how its source was reached. A tuple's part: that part only.
//   - let, a parameter: the defining expression, where a blamed expression uses it.
//   - A query, a derived property: its body, with the same expectation.
//   - forAll, exists: the body for each member where it is not as expected.
//   - one, any: the members that match, or the one chosen; all if there is none.
//   - isUnique: the members that share a value.
//   - select, reject, collect, closure: the body for, or the path to, each member that mattered.
//   - iterate: the steps from the last backwards, while each depends on the one before.
//   - isEmpty, excludes, excludesAll, broken by members: where those came from.
//   - union, including, flatten, asSet and the like: the operands that gave the members that mattered.
//   - size, sum, first, and a failed includes, notEmpty or exists: the whole collection, which is read for each
//     violation.
package cause
