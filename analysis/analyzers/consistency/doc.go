// Package consistency decides whether each class of a model can have an object, after
// Wille, Soeken and Drechsler, and finds valid states.
//
// The counts come first (package bounds). The rest is split into islands that
// share no objects. In each, the least counts are tried, with every group of
// constraints that shares no property with another solved apart. Where that fails,
// a search widens the scope by what the cores blame, and tries to turn each core
// into a proof. A state counts only once the evaluator has accepted it.
// The package must not know any notation.
//
// Associations that no invariant reads are linked without the solver. In a large island whose invariants nest loops
// over allInstances(), each class is first tried in an open scope of one object (lone.go). A proved core is tried again
// without each member. It has the generalizations through which its constraints, type tests and allInstances() reach
// its classes.
//
// # Arguments about all objects
//
// An open scope cannot see what fails only because a state is finite. For that, the text of the invariants suggests
// lemmas, the open scope proves them, and one principle leads on (arguments.go). A wrong guess costs only time.
//
//   - Pigeonholes: the members of a collection differ in some keys, by isUnique or pair by pair, and each key lies in
//     an interval, an enumeration, some literals or a class. The limit on their number joins the counts.
//   - Endless rise (ranking.go): for each object of a class, some object of the next has a number at least as high, and
//     once round the circle of classes a higher one. Likewise for lower.
//   - Forced circle (circles.go): each object of a class has a step of a closure to one of that class, or from one.
//
// They are tried on the groups that fail at the least counts, before that where a class needs 7 objects or more, and on
// each core that the open scope cannot prove. They do not cover keys that are reals, circles ruled out by a recursive
// query, or ranks that are strings.
//
// # Fixes
//
// A fix changes one place, as little as gives the class an object again: a number to the nearest that works, in steps
// of its last digit; one bound of a multiplicity; a compared string, truth value or literal to another that the
// conflict names; or a comparison to its neighbour, or else its opposite. A report has them for a proved conflict in a
// model of under 100 classes and constraints, unless it argues about over 128 partners. The editor finds them on
// request, in models of up to 5,000. In an island of over 30 classes, each candidate must end all the island's
// conflicts.
package consistency
