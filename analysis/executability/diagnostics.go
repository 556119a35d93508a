package executability

import (
	"fmt"

	"umlls/lang/action"
	"umlls/lang/model"
	"umlls/lang/source"
)

// maxObjectsShown is the most objects of a start state that an explanation lists.
const maxObjectsShown = 12

// Start lists the state that the run starts in, as the steps below a heading.
func (c *Counterexample) Start() (steps []source.Step) {
	for _, line := range c.Before[:min(len(c.Before), maxObjectsShown)] {
		steps = append(steps, source.Step{Depth: 1, Code: line})
	}
	if more := len(c.Before) - maxObjectsShown; more > 0 {
		steps = append(steps, source.Step{Depth: 1, Text: fmt.Sprintf("and %d more", more)})
	}
	return steps
}

// Diagnostic reports a finding of an operation on its action, with the counterexample as its explanation.
func (f Finding) Diagnostic(op *model.Operation) source.Diagnostic {
	return f.diagnostic(op, "`"+f.Action.Span().Excerpt(60)+"`", "Call:")
}

// RuleDiagnostic is Diagnostic for a graph rule. deed says what the action does.
func (f Finding) RuleDiagnostic(op *model.Operation, deed string) source.Diagnostic {
	return f.diagnostic(op, "in "+op.Name+", "+deed, "Apply the rule at this match:")
}

func (f Finding) diagnostic(op *model.Operation, deed, callHeading string) source.Diagnostic {
	at, c, example := f.Action.Span(), f.Constraint, f.Counterexample
	d := source.Warningf(at, source.MayViolate, "%s can break %s, as in %s", deed, f.inWords(), example.Call)
	if f.Always {
		d = source.Errorf(at, source.AlwaysViolates, "%s always leaves %s broken", deed, f.inWords())
		if !f.Proved {
			d.Message += ", in every state that was searched"
		}
	}
	d.Subject, d.Cause, d.Picture = op.FullName(), []string{c.Name()}, example.Picture
	d.Explanation = []source.Step{{Text: "Start in this valid state:"}}
	if len(example.Before) == 0 {
		d.Explanation[0].Text = "Start in the state with no objects."
	}
	d.Explanation = append(d.Explanation, example.Start()...)
	d.Explanation = append(d.Explanation,
		source.Step{Text: callHeading}, source.Step{Depth: 1, Code: example.Call},
		source.Step{Text: "Afterwards:"}, source.Step{Depth: 1, Text: example.Breaks})
	return d.See(c.At(), "%s is declared here", c.Name())
}

func (f Finding) inWords() string {
	c := f.Constraint
	_, classifies := f.Action.(*action.Classify)
	switch {
	case c.Invariant != nil:
		return "the invariant " + c.Name()
	case c.Parts != nil:
		return "the " + c.Parts.Kind.String() + " " + c.Name()
	case c.Post != nil:
		return "the postcondition " + c.Name()
	case c.Property.Association != nil && classifies, c.Property.Multiplicity.Free() || c.Property.Subsets != nil || c.Property.Redefined != nil:
		return "the association end " + c.Name()
	}
	return "the multiplicity " + c.Property.Multiplicity.String() + " of " + c.Name()
}
