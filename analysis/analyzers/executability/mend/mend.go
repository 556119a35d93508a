// Package mend proposes repairs for an operation that may break a constraint: the rows of the tables, the update
// that it forgets, and one guard, which is the weakest precondition of the whole operation. Whoever offers a
// proposal must verify it. The package must not know any notation, or solving.
//
// The guard is each constraint with the operation's effects put into it, less the parts that they leave alone. For the
// invariant fuel >= 0 and the action self.fuel := self.fuel - n, it is self.fuel >= n. A loop whose rounds commute
// becomes a quantifier over its collection, and a callee is inlined. The plainest form is tried first, then forms that
// state what it took for granted, such as that two parameters differ. Sums are put in linear normal form. A part is
// dropped, or replaced by a query, only if the solver proves that the guard stays the same on valid states.
//
// A forgotten update is completed only where the model leaves one way to do it. If either of two attributes could keep
// an equation, another operation must show which.
package mend

import (
	"slices"

	"umlls/analysis/analyzers/executability/tables"
	"umlls/lang/core/action"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/repair"
)

// Problem is a statement of an operation's own body, and what it may break: some rules, or a condition.
type Problem struct {
	Operation *model.Operation
	Action    action.Stmt
	Rules     []tables.Rule
	// Post is one of the operation's own, and Pre one of a callee's.
	Post, Pre *model.Condition
	// Name names the constraint, without its class.
	Name string
}

// Proposal is one idea for a repair, in several forms, the plainest first. One that works is enough.
type Proposal []repair.Repair

// Actions lists the ideas for making up for a problem with more actions. Those that complete it come apart from the others.
func Actions(p Problem) (completing, others []Proposal) {
	path := pathTo(p.Operation.Body.Stmt, nil, p.Action)
	if path == nil {
		return nil, nil
	}
	m := &proposer{p, path}
	completing, others = m.updates()
	completing = append(m.values(), completing...)
	for _, rule := range p.Rules {
		for _, row := range tables.Rows(p.Operation, p.Action, rule) {
			if row.Completes {
				completing = append(completing, m.row(row))
			} else {
				others = append(others, m.row(row))
			}
		}
	}
	isBarred := func(forms Proposal) bool {
		return len(forms) == 0 || forms[0].Parameters != nil && keepsSignature(p.Operation)
	}
	return slices.DeleteFunc(completing, isBarred), slices.DeleteFunc(others, isBarred)
}

// keepsSignature reports whether an operation starts a program, or has a namesake that a new signature would change its tie to.
func keepsSignature(op *model.Operation) bool {
	if op.Owner == nil {
		return len(op.Parameters) == 0
	}
	isNamesake := func(other *model.Operation) bool { return other != op && other.Name == op.Name }
	return slices.ContainsFunc(slices.Concat(op.Owner.Lineage(), op.Owner.Family()), func(class *model.Class) bool {
		return slices.ContainsFunc(class.Operations, isNamesake)
	})
}

type proposer struct {
	Problem
	path []level
}

func (m *proposer) here() level { return m.path[len(m.path)-1] }

// row gives a row of the tables its place.
func (m *proposer) row(row tables.Row) Proposal {
	made := repair.Repair{
		Operation: m.Operation, Parameters: row.Parameters, Anchor: m.Action.Span(),
		Before: row.Before, After: row.After, Instead: row.Instead,
	}
	if row.Completes && row.When == nil && row.Instead == nil {
		made.Anchor = m.here().lastSetUp(m.Operation).Span()
	}
	// In SOIL a link must not be made twice. A new object has none yet.
	_, creates := m.Action.(*action.Create)
	if len(row.After) > 0 && len(row.Parameters) == 0 && m.Operation.Notation == model.InUSE && !creates {
		if link, ok := row.After[0].(*action.Link); ok {
			made.After = []action.Stmt{&action.If{Condition: allows(link), Then: link}}
		}
	}
	if row.When == nil || row.Completes {
		return Proposal{made}
	}
	// The row's condition is about the state just before the action.
	anchor := anchorOf(m.Operation)
	if anchor == nil || anchor.Span() != m.Action.Span() {
		return nil
	}
	proposal := refusals(m.Operation, anchor, row.When)
	if m.Operation.Notation == model.InUSE {
		proposal = Proposal{precondition(m.Operation, []Problem{m.Problem}, row.When)}
	}
	for i := range proposal {
		made.Refusal, made.Precondition = proposal[i].Refusal, proposal[i].Precondition
		proposal[i] = made
	}
	return proposal
}

// values gives the new objects of the action's block the values that an invariant needs.
func (m *proposer) values() (proposals []Proposal) {
	here := m.here()
	for i, s := range here.stmts[:here.index+1] {
		create, creates := s.(*action.Create)
		if !creates || len(m.Rules) == 0 || m.Rules[0].Invariant == nil {
			continue
		}
		if row, found := tables.Unset(m.Operation, create, m.Rules[0].Invariant); found {
			anchor := level{stmts: here.stmts, index: i}.lastSetUp(m.Operation)
			proposals = append(proposals, Proposal{{Operation: m.Operation, Parameters: row.Parameters, Anchor: anchor.Span(), After: row.After}})
		}
	}
	return proposals
}

// allows says that a link is there to be removed, or not yet there to be made.
func allows(link *action.Link) expr.Expr {
	there := repair.Test(expr.Includes, repair.Members(repair.Get(link.Ends[0].Object, link.Association.Ends[1])), link.Ends[1].Object)
	if link.Remove {
		return there
	}
	return not(there)
}
