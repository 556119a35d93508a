// Package executability decides whether an operation can break its model: it runs the
// operation's actions symbolically from any valid state, and asks the solver about the
// state that they leave. The verdicts are those of Elena Planas's thesis, "Lightweight
// and static verification of UML executable models".
//
// A proof comes from an open scope. A counterexample or a good run comes from a closed
// one, and counts only once the interpreter has replayed it. The package must not know
// any notation's syntax, or how a finding is repaired.
package executability

import (
	"umlls/analysis/diagram"
	"umlls/lang/action"
	"umlls/lang/model"
	"umlls/lang/source"
)

// Verdict says what an operation's runs do. A run starts in a valid state, with arguments that meet
// the preconditions. It is good if it ends in a valid state and meets the postconditions.
type Verdict string

// The verdicts.
const (
	None          Verdict = ""               // the operation writes nothing, has an error, or only runs inside others
	Strong        Verdict = "strong"         // every run is good
	Weak          Verdict = "weak"           // some run that changes the state is good, and some run is not
	NonExecutable Verdict = "non-executable" // some run is not good, and none that changes the state is
	Unknown       Verdict = "unknown"
)

// Basis says what a verdict rests on.
type Basis string

// The bases. An Unknown verdict has none.
const (
	Proof   Basis = "proof"
	Bounded Basis = "bounded"
)

// Result is what is known of one operation.
type Result struct {
	Verdict Verdict
	Basis   Basis
	// Reason says why the verdict is Unknown. It completes "it is unknown, because ...".
	Reason string
	// Bounds holds, for a Bounded verdict, the most objects of each class that a start state had.
	Bounds map[string]int
	// Findings are in the order of their actions. An Unknown verdict can have some.
	Findings []Finding
	// Reused says that the result came from the cache.
	Reused bool
}

// Finding is an action that breaks a constraint.
type Finding struct {
	// Action is in the operation's own body. For something inside a callee, it is the call.
	Action     action.Stmt
	Constraint Constraint
	// Always says that every run in which the action has an effect ends with the constraint broken.
	Always bool
	// Proved says that Always holds for states of any size, and not only within the result's Bounds.
	Proved         bool
	Counterexample *Counterexample
}

// Constraint is something that must hold after a run. One of the first four fields is set.
type Constraint struct {
	Invariant *model.Invariant
	// Property is an attribute or an association end. It stands for its multiplicity and, if it is
	// an end, for its subsets, its redefinitions and the class of the objects that stand at it.
	Property *model.Property
	// Parts is a composition or an aggregation. It stands for the rules of whole and part.
	Parts *model.Association
	Post  *model.Condition
	// Operation is the one that Post belongs to.
	Operation *model.Operation
}

// Name is how a cause names the constraint.
func (c Constraint) Name() string {
	switch {
	case c.Invariant != nil:
		return c.Invariant.FullName()
	case c.Property != nil:
		return c.Property.FullName()
	case c.Parts != nil:
		return c.Parts.FullName()
	}
	return c.Operation.FullName() + "::" + c.Post.Name
}

// At is where the constraint is declared.
func (c Constraint) At() source.Span {
	switch {
	case c.Invariant != nil:
		return c.Invariant.At
	case c.Property != nil:
		return c.Property.At
	case c.Parts != nil:
		return c.Parts.At
	}
	return c.Post.At
}

// Counterexample is a run that the interpreter has replayed. It is all text, so it outlives its model.
type Counterexample struct {
	// Before lists the objects and links of the valid state that the run starts in.
	Before []string
	// Call is the call with its arguments, as in "account1.withdraw(n = 1)".
	Call string
	// Breaks says what is wrong afterwards, with the values.
	Breaks string
	// Picture shows the state before and after.
	Picture *diagram.Diagram
}
