// Package action is the core's statements: the actions that write to a state
// and the control flow around them. Their operands are expressions without side
// effects; a front end moves a nested creation or call into a variable of its
// own. It must not know syntax, or how to run anything.
package action

import (
	"umlls/lang/expr"
	"umlls/lang/model"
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

	// If runs Then if the condition is true, and otherwise Else.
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

	// Call runs the receiver's version of an operation.
	Call struct {
		Node
		Receiver  expr.Expr
		Operation *model.Operation
		Arguments []expr.Expr
		Result    *model.Variable // or nil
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
		Ends   []LinkEnd
		Result *model.Variable // or nil
	}

	// Destroy removes an object, or each object of a collection, with its links.
	Destroy struct {
		Node
		Object expr.Expr
	}

	// Set gives an attribute a value.
	Set struct {
		Node
		Object   expr.Expr
		Property *model.Property
		Value    expr.Expr
	}

	// Link adds a link or, with Remove, removes one.
	Link struct {
		Node
		Association *model.Association
		Ends        []LinkEnd
		Remove      bool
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
