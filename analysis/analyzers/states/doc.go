// Package states is the analyzer of states: it reports their violations, and mends them on request. It reads a cause
// backwards, and proposes changes that may end it: a value that a comparison asks for, a fresh value for one that
// clashes, a link more or less. A proposal is a guess, so each is tried on a copy of the text. The package must not
// know how a state is written.
//
// What is proposed depends on what fails:
//
//   - A comparison: the nearest passing value, for either side, traced through arithmetic, sum, size, let, if, queries
//     and derived attributes.
//   - A clash or a missing value: the number after the greatest, the string with a number added, the object's name, or
//     another literal.
//   - Membership, a size or a multiplicity: links or members added or removed. Partners with the fewest links come
//     first, and a new object last.
//   - and, forAll: a change for each failing part. or, implies, exists, one, select: a change for one.
//   - Anything else: the removal of one link that the cause follows.
//
// A script gets its last assignment edited, if that is a command of its own, or its !insert removed. Else new commands
// follow the last one that changes the state. XMI gets the attribute, the reference with its opposite, or the element
// in its container.
//
// A trial weighs the state's bytes plus 64 for each object. A report spends 1 MB on them, first violation first, and
// the editor 32 MB for each of the first 10 violations at the cursor.
package states
