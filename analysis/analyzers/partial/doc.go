// Package partial answers questions about partial models: whether one has a concretization, what holds in all
// of them, whether one refines another, and whether a rule refines every model that it applies to.
//
// An atom is a label on the objects or links of a state, and its annotation limits what it labels. The package
// must not know the notation.
//
// A counterexample to TRef1 has some concretization before the rule and none after. Asking for an invalid state
// afterwards would blame correct rules, so tref1.go refines by counterexample:
//
//  1. One formula proposes an extension X with a concretization c.
//  2. The rule is applied to X. If the result has no concretization, X is a counterexample.
//  3. Otherwise a strategy f is sought that turns c into one: keep the state, keep one member of a set, gather its
//     members, drop the links with no atom, and so on. That f(c) is a concretization of the result needs no further
//     quantifier, and its negation removes every pair that f mends.
//  4. If no strategy fits, X alone is removed, for the values of step 2's concretization. After 200 of these the rule
//     can no longer pass, but can still fail elsewhere.
//
// A pair is removed only if its result has a concretization, so no counterexample is lost, whatever the strategies.
// When no solution is left, the rule passes.
//
// Before it widens, a search gives a set 8 members and one more for each link at it, and an incomplete model 8 further
// objects of each class. A collection attribute gets 2 values beyond its lower bound, or up to 11 if a constraint names
// such a number.
package partial
