// Package repair is the core's changes to an operation, as values: a guard, more
// actions, more parameters, a precondition, or a whole new operation. It knows
// where text goes and how a file is laid out. It must not know why a repair is
// wanted, nor any notation's words, which a front end hands in as a Syntax.
package repair

import (
	"errors"

	"umlls/lang/core/action"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/source"
)

// Repair is one change to one operation. Any part may be left out.
type Repair struct {
	Operation *model.Operation
	// Parameters go after those that it has.
	Parameters []*model.Variable

	// Anchor is the statement that Before and After stand beside, and that Instead replaces.
	Anchor        source.Span
	Before, After []action.Stmt
	Instead       action.Stmt

	Guard        *Guard
	Precondition *Precondition
}

// Guard lets some statements run only if a condition is true.
type Guard struct {
	Condition expr.Expr
	// Around runs from the first statement to the last. They are in one block.
	Around source.Span
	// Extends is the condition of an `if` that holds just those statements. The new one joins it.
	Extends expr.Expr
	// Replaces is the part of Extends that the new condition implies, and so takes the place of.
	Replaces expr.Expr
}

// Precondition is a condition that callers must meet.
type Precondition struct {
	Name      string
	Condition expr.Expr
}

// Operation is an operation that a class does not have yet.
type Operation struct {
	Owner      *model.Class
	Name       string
	Parameters []*model.Variable
	Body       []action.Stmt
}

// ErrNoSyntax says that a notation has no way to write a repair.
var ErrNoSyntax = errors.New("the notation cannot say this")

// Line is a line of code, Depth steps further in than the first.
type Line struct {
	Depth int
	Text  string
}

// Syntax is a notation's words. Where it has none, it gives ErrNoSyntax.
type Syntax interface {
	Expr(e expr.Expr) (string, error)
	// Conjunct writes an expression so that it can follow Words.And.
	Conjunct(e expr.Expr) (string, error)
	// Stmt writes a statement, without Words.Separator.
	Stmt(s action.Stmt) ([]Line, error)
	Parameter(v *model.Variable) (string, error)
	// Precondition declares one for an operation.
	Precondition(op *model.Operation, p *Precondition) (source.Fix, error)
	Words() Words
}

// Words are the fixed parts of a notation's statements.
type Words struct {
	// If has `%s` for the condition, and End closes it.
	If, End string
	And     string
	// Separator stands between statements, where they do not end in a sign of their own.
	Separator string
	// Comments are the signs that start a comment to the end of the line.
	Comments []string
}
