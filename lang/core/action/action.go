// Package action is the core's statements: the actions that write to a state
// and the control flow around them. Their operands are expressions without side
// effects; a front end moves a nested creation or call into a variable of its
// own. It must not know syntax, or how to run anything.
//
// An action has the span of the whole statement that it comes from, with its `;`.
// One statement may give several actions, which then share that span.
//
// An action on a null or destroyed object fails the run, as in SOIL, unless it is
// Lenient: then it does nothing, as in Alf, and an invalid operand counts as null.
package action

import (
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/source"
)

// Stmt is a pointer to one of this package's nodes.
type Stmt = model.Stmt

// Node is what every statement has.
type Node struct{ At source.Span }

// Span is the statement's text.
func (n *Node) Span() source.Span { return n.At }

// Control flow and variables.
type (
	// Block runs statements in order.
	Block struct {
		Node
		Stmts []Stmt
	}

	// If runs Then if the condition is true, and otherwise (also for null and invalid) Else. Neither is nil.
	If struct {
		Node
		Condition  expr.Expr
		Then, Else Stmt
	}

	// While runs its body as long as the condition is true.
	While struct {
		Node
		Condition expr.Expr
		Body      Stmt
	}

	// For runs its body for each member of a collection.
	For struct {
		Node
		Variable *model.Variable
		Source   expr.Expr
		Body     Stmt
	}

	// Assign gives a local variable a value.
	Assign struct {
		Node
		Variable *model.Variable
		Value    expr.Expr
	}

	// Call runs the receiver's version of an operation, or a free activity.
	Call struct {
		Node
		Receiver  expr.Expr // nil for a free activity
		Operation *model.Operation
		Arguments []expr.Expr
		Result    *model.Variable // or nil
		// Exact runs Operation itself, whatever the receiver's class: a constructor, or a call through `super`.
		Exact bool
		// Lenient skips the call on a null receiver, and makes Result null.
		Lenient bool
		// Outputs are only in a Program.
		Outputs []Output
	}

	// Return ends the run of the operation that it is in.
	Return struct {
		Node
		Value expr.Expr // the result, or nil
	}

	// Break leaves the innermost While or For.
	Break struct{ Node }

	// Opaque stands for a statement that the core has no action for. Nothing can be said of a run
	// that reaches one that Writes. One that does not leaves the state as it is, and goes on to the next statement.
	Opaque struct {
		Node
		// Reason completes "this cannot be analysed, because ...".
		Reason string
		// Writes says that it may change the state, or leave the statements around it.
		Writes bool
		// Assigns lists the variables that hold unknown values after it.
		Assigns []*model.Variable
		// Prints, if set, is what it writes to the console, and EndsLine adds a line end to that.
		Prints   expr.Expr
		EndsLine bool
		// Reads says that it gives its one variable, a String or an Integer, a line from the console.
		// After the last line that fails, unless the variable's Multiplicity lets it be null.
		Reads bool
	}
)

// The write actions.
type (
	// Create makes an object and, for an association class, its link.
	Create struct {
		Node
		Class  *model.Class
		Name   expr.Expr // or nil
		NameAt source.Span
		// Alias, if set, names an object that has no Name, unless another has taken it.
		Alias  string
		Ends   []LinkEnd
		Result *model.Variable // or nil
	}

	// Destroy removes an object, or each object of a collection, with its links.
	Destroy struct {
		Node
		Object expr.Expr
		// Parts also destroys the objects that it is a composite of, and theirs in turn.
		Parts   bool
		Lenient bool
	}

	// Set gives an attribute a value, in place of all that it had. Null clears it. A many-valued attribute gets
	// a collection of its own kind: the empty one to clear it, and its old value with Including or Excluding
	// to add or remove one value.
	Set struct {
		Node
		Object   expr.Expr
		Property *model.Property
		Value    expr.Expr
		Lenient  bool
	}

	// Link adds a link or, with Remove, removes it. Where the association repeats, adding a link that is there
	// adds another, and removing takes all between the objects.
	Link struct {
		Node
		Association *model.Association
		Ends        []LinkEnd
		Remove      bool
		// Single makes Remove take only the newest of several links between the objects.
		Single bool
		// Lenient also lets adding a link that cannot be there twice, or removing one that is not there, do nothing.
		Lenient bool
	}

	// ClearLinks removes the links of an association in which an object stands at one of Ends. It is always lenient.
	ClearLinks struct {
		Node
		Association *model.Association
		Object      expr.Expr
		Ends        []*model.Property
	}

	// Classify changes the classes that an object is a kind of. First it stops being a kind of each class of From
	// and of their descendants, or with FromAll of every class; it stays a kind of their ancestors. Then it becomes
	// a kind of each class of To and of their ancestors. Attributes of a class that it has lost in the end are
	// dropped, and those of one that it has gained are unset. No link is removed. It is always lenient.
	Classify struct {
		Node
		Object   expr.Expr
		From, To []*model.Class
		FromAll  bool
	}
)

// LinkEnd is what stands at one end of a link.
type LinkEnd struct {
	Object     expr.Expr
	Qualifiers []expr.Expr
}

// Statements that only scripts have.
type (
	// Bind gives a script's variable a value.
	Bind struct {
		Node
		Variable *model.Variable
		Value    expr.Expr
	}

	// Enter starts a call whose effects the script spells out until the next Exit.
	Enter struct{ Call }

	// Exit ends the call that Enter started.
	Exit struct {
		Node
		Result expr.Expr // or nil
	}
)
