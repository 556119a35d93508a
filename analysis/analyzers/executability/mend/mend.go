// Package mend proposes repairs for an action that may break a constraint: the rows of
// the tables, and guards that it derives by putting an operation's effects into the
// constraint. Its proposals are guesses, which whoever offers them must verify. It must
// not know any notation, or solving.
package mend

import (
	"slices"

	"umlls/analysis/analyzers/executability/tables"
	"umlls/lang/core/action"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/repair"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// maxAssumptions bounds how many assumptions of a derivation are each tried as a part of the guard.
const maxAssumptions = 3

// Problem is a statement of an operation's own body, and the rules or the postcondition that it may break.
type Problem struct {
	Operation *model.Operation
	Action    action.Stmt
	Rules     []tables.Rule
	Post      *model.Condition
	// Name names the constraint, without its class.
	Name string
}

// Proposal is one idea for a repair, in several forms, the plainest first. One that works is enough.
type Proposal []repair.Repair

// Proposals lists the ideas for a problem, the most fitting first.
func Proposals(p Problem) []Proposal {
	path := pathTo(p.Operation.Body.Stmt, nil, p.Action)
	if path == nil {
		return nil
	}
	m := &proposer{Problem: p, path: path, names: repair.NamesIn(p.Operation)}
	completing := m.values()
	others := []Proposal(nil)
	for _, rule := range p.Rules {
		for _, row := range tables.Rows(p.Operation, p.Action, rule) {
			if row.Completes {
				completing = append(completing, m.row(row))
			} else {
				others = append(others, m.row(row))
			}
		}
	}
	// A condition under which one link keeps an association symmetric would forbid nearly every call.
	if len(completing) > 0 && len(p.Rules) == 1 && p.Rules[0].Kind == tables.Symmetric {
		return slices.Concat(completing, others)
	}
	return slices.Concat(completing, []Proposal{m.guards()}, others, []Proposal{m.preconditions()})
}

type proposer struct {
	Problem
	path  []level
	names repair.Names
}

// conditions lists the forms of the condition that makes the statements from a place on safe.
// They are told in terms of the state at that place.
func (m *proposer) conditions(depth, start int) []expr.Expr {
	var forms []expr.Expr
	for _, exact := range []bool{false, true} {
		p := newPrediction(m.Action, m.names, exact)
		vars := frame{}
		when := repair.True
		for _, s := range rest(m.path, depth, start) {
			when = p.run(s, vars, when, false)
		}
		var parts []expr.Expr
		for _, rule := range m.Rules {
			parts = append(parts, p.goal(rule))
		}
		if m.Post != nil {
			parts = append(parts, p.now(m.Post.Code.Expr, vars))
		}
		goal := and(parts...)
		assumptions := p.assumptions[:min(len(p.assumptions), maxAssumptions)]
		variants := []expr.Expr{goal}
		for _, assumption := range assumptions {
			variants = append(variants, and(goal, assumption))
		}
		for _, variant := range append(variants, and(goal, and(assumptions...))) {
			form := implication(p.reaches, variant)
			for _, loop := range slices.Backward(p.loops) {
				if expr.Uses(form, loop.Variables[0]) {
					form = repair.Quantify(expr.ForAll, loop.Source, loop.Variables[0], form)
				}
			}
			if _, fixed := constant(form); !fixed && !among(forms, form) {
				forms = append(forms, form)
			}
		}
	}
	return forms
}

func (m *proposer) guards() Proposal {
	var proposal Proposal
	depth := len(m.path) - 1
	for _, place := range m.path[depth].places() {
		for _, condition := range m.conditions(depth, place.first) {
			proposal = append(proposal, repair.Repair{Operation: m.Operation, Guard: place.guard(condition)})
		}
	}
	return proposal
}

func (m *proposer) preconditions() Proposal {
	var proposal Proposal
	taken := repair.NamesIn(nil)
	for _, earlier := range m.Operation.Pre {
		taken[earlier.Name] = true
	}
	name := taken.Free("keeps" + source.Capital(m.Name))
	for _, condition := range m.conditions(0, 0) {
		pre := &repair.Precondition{Name: name, Condition: condition}
		proposal = append(proposal, repair.Repair{Operation: m.Operation, Precondition: pre})
	}
	return proposal
}

// row gives a row of the tables its place. In SOIL, where an argument may be undefined and a link
// must not be made twice, it also gives the conditions that keep the new actions from failing.
func (m *proposer) row(row tables.Row) Proposal {
	here := m.path[len(m.path)-1]
	made := repair.Repair{
		Operation: m.Operation, Parameters: row.Parameters, Anchor: m.Action.Span(),
		Before: row.Before, After: row.After, Instead: row.Instead,
	}
	if row.Completes && row.When == nil && row.Instead == nil {
		made.Anchor = here.lastSetUp(m.Operation).Span()
	}
	condition := repair.True
	if m.Operation.Notation == model.InUSE {
		condition = provided(row.Parameters)
		if link, ok := slices.Concat(row.After, []action.Stmt{nil})[0].(*action.Link); ok && len(row.Parameters) == 0 {
			made.After = []action.Stmt{&action.If{Condition: allows(link), Then: link}}
		}
	}
	if row.When != nil {
		condition = and(condition, row.When)
	}
	if set, ok := row.Instead.(*action.Set); ok {
		condition = and(condition, m.guardOf(set))
	}
	if is(condition, value.True) {
		return Proposal{made}
	}
	var proposal Proposal
	for _, place := range here.places() {
		made.Guard = place.guard(condition)
		if made.Guard.Around.End >= made.Anchor.End {
			proposal = append(proposal, made)
		}
	}
	return proposal
}

// values gives the new objects of the action's block the values that an invariant needs, under the guard that those then need.
func (m *proposer) values() []Proposal {
	var proposals []Proposal
	here := m.path[len(m.path)-1]
	for i, s := range here.stmts[:here.index+1] {
		create, creates := s.(*action.Create)
		if !creates || len(m.Rules) == 0 || m.Rules[0].Invariant == nil {
			continue
		}
		row, found := tables.Unset(m.Operation, create, m.Rules[0].Invariant)
		if !found {
			continue
		}
		anchor := level{stmts: here.stmts, index: i}.lastSetUp(m.Operation)
		after := here
		other := *m
		place := here.places()[0]
		after.stmts = slices.Insert(slices.Clone(here.stmts), slices.Index(here.stmts, anchor)+1, row.After...)
		other.path = []level{after}
		made := repair.Repair{Operation: m.Operation, Parameters: row.Parameters, Anchor: anchor.Span(), After: row.After}
		var proposal Proposal
		for _, condition := range other.conditions(0, place.first) {
			guarded := made
			guarded.Guard = place.guard(condition)
			proposal = append(proposal, guarded)
		}
		proposals = append(proposals, append(proposal, made))
	}
	return proposals
}

// guardOf is the condition that another action would need in the place of the problem's.
func (m *proposer) guardOf(instead action.Stmt) expr.Expr {
	other := *m
	here := m.path[len(m.path)-1]
	here.stmts = slices.Clone(here.stmts)
	here.stmts[here.index] = instead
	other.Action = instead
	other.path = []level{here}
	if forms := other.conditions(0, here.index); len(forms) > 0 {
		return forms[0]
	}
	return repair.True
}

// provided says that arguments are what the multiplicities of their parameters ask for.
func provided(parameters []*model.Variable) expr.Expr {
	var parts []expr.Expr
	for _, v := range parameters {
		given := repair.Read(v)
		if !model.IsCollection(v.Type) {
			parts = append(parts, repair.Test(expr.IsDefined, given))
			continue
		}
		enough := compare(expr.GreaterOrEqual, repair.Size(given), repair.Integer(v.Multiplicity.Lower()))
		parts = append(parts, enough, repair.Test(expr.Excludes, given, repair.Null))
		if upper := v.Multiplicity.Upper(); upper < model.Many {
			parts = append(parts, compare(expr.LessOrEqual, repair.Size(given), repair.Integer(upper)))
		}
	}
	return and(parts...)
}

// allows says that a link is there to be removed, or not yet there to be made.
func allows(link *action.Link) expr.Expr {
	there := repair.Test(expr.Includes, repair.Members(repair.Get(link.Ends[0].Object, link.Association.Ends[1])), link.Ends[1].Object)
	if link.Remove {
		return there
	}
	return not(there)
}
