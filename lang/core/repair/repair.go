// Package repair is the core's changes to an operation, as values: more actions, more
// parameters, a precondition, an early return, or a whole new operation. It knows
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

	// At most one of these three refuses some calls.
	Precondition *Precondition
	Refusal      *Refusal
	Narrowing    *Narrowing
}

// Condition is what a call must now meet, or nil.
func (r *Repair) Condition() expr.Expr {
	switch {
	case r.Precondition != nil:
		return r.Precondition.Condition
	case r.Refusal != nil:
		return r.Refusal.Condition
	case r.Narrowing != nil:
		return r.Narrowing.Condition
	}
	return nil
}

// Refusal is an early return, before a statement.
type Refusal struct {
	// When is the opposite of Condition, as it is to be written.
	Condition, When expr.Expr
	Before          source.Span
	// Result is what a refused call gives, or nil.
	Result   expr.Expr
	Declares ResultChange
}

// ResultChange is what an operation's signature needs, for a refusal to show.
type ResultChange uint8

// The changes. With BooleanResult, a call that gets to the end gives true.
const (
	SameResult ResultChange = iota
	BooleanResult
	OptionalResult
)

// Narrowing adds a condition to that of an `if`.
type Narrowing struct{ Of, Condition expr.Expr }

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
	// Precondition declares one for an operation, and gives its condition in one line.
	Precondition(op *model.Operation, p *Precondition) (edit source.Edit, condition string, err error)
	// Result changes the result in an operation's signature.
	Result(op *model.Operation, change ResultChange) (source.Edit, error)
	Words() Words
}

// Words are the fixed parts of a notation's statements.
type Words struct {
	// End closes a body.
	End string
	And string
	// Declare starts a list of local variables.
	Declare string
	// Separator stands between statements, where they do not end in a sign of their own.
	Separator string
	// Comments are the signs that start a comment to the end of the line.
	Comments []string
}
