package action

import (
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/source"
)

// Program is a model that has been lowered to be run from the empty state, and not to be analysed.
// Only its bodies have the statements of this file, a Call's Outputs, and expr.Native.
type Program struct {
	Main *model.Body
	// Methods holds, for an operation that is redefined, the version that each class runs.
	Methods map[*model.Operation]map[*model.Class]*model.Operation
	// Inherited holds what each redefining operation replaces, for an object that has left the operation's class.
	Inherited map[*model.Operation]*model.Operation
	// Behaviours holds what the objects of each active class do.
	Behaviours map[*model.Class]*model.Body
	// Parts holds the attributes whose objects are destroyed with their owner.
	Parts map[*model.Property]bool
	// Library is the text of the code that comes with umlls. No message points into it.
	Library *source.File
}

// Output copies a slot of the callee's frame to a variable of the caller, once a call has ended.
type Output struct {
	Slot int
	To   *model.Variable
}

// Statements that only programs have. All are lenient.
type (
	// Start has an object begin, after the present step, each behaviour of its classes that it has not begun.
	Start struct {
		Node
		Object expr.Expr
	}
	// Send queues a signal for each object of a collection.
	Send struct {
		Node
		Targets, Signal expr.Expr
	}
	// Accept ends a behaviour's step, and goes on when its object gets a signal of one of some kinds.
	Accept struct {
		Node
		Signals []*model.Class
		Result  *model.Variable
	}
	// PlaceLink is a Link that minds its ends. Adding it removes the links that an end with the upper bound 1 has no room for.
	PlaceLink struct {
		Link
		// Positions holds, by end, nil or the link's place among those that have the same objects at the other ends.
		Positions []expr.Expr
	}
	// ReadEnd gives the sequence of the objects at an end, in the links that have some objects at all other ends.
	ReadEnd struct {
		Node
		End *model.Property
		// Ends has no Object at End.
		Ends   []LinkEnd
		Result *model.Variable
	}
)
