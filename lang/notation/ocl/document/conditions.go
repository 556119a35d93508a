package document

import (
	"umlls/lang/core/model"
	"umlls/lang/source"
)

// Condition is the OCL of a state machine: an invariant of a state, a guard or a postcondition.
type Condition struct {
	// What names it for a message, as in "a guard".
	What string
	Post bool
	// Take is given the code.
	Take func(*model.Code)
	// Decline, if set, is given the first error in its place, which is then not reported.
	Decline func(source.Diagnostic)
}

// checkCondition checks a text that sees self and, if it has an operation, the parameters of that.
func (c *context) checkCondition(e Embedded) {
	own := *c.Additions
	c.Additions = &own
	if e.Condition.Decline != nil {
		own.report = &source.Report{}
	}
	var parameters []*model.Variable
	if e.Operation != nil {
		parameters = e.Operation.Parameters
	}
	checker := c.inside(parameters)
	checker.InPostcondition = e.Condition.Post
	code := c.checked(checker, c.parse(tokensOf(e.Text), c.piece), model.Boolean, e.Condition.What)
	switch {
	case !code.Broken || e.Condition.Decline == nil:
		e.Condition.Take(code)
	case len(own.report.Diagnostics) > 0:
		e.Condition.Decline(own.report.Diagnostics[0])
	default:
		e.Condition.Decline(source.Errorf(e.At, source.Unresolved, "it uses something that has an error"))
	}
}
