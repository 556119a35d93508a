package tables

import (
	"slices"
	"strings"

	"umlls/analysis/engine/constraint"
	"umlls/lang/core/action"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/repair"
	"umlls/lang/source"
)

// maxChoices bounds the rows that differ only in a class.
const maxChoices = 3

// Row is one way to make up for an action with others: a row of Tables 6.5 to 6.22.
// The rows that are guards follow from Rule.Condition.
type Row struct {
	Parameters    []*model.Variable
	Before, After []action.Stmt
	Instead       action.Stmt
	// When is what must hold before the action for the row to work, or nil.
	When expr.Expr
	// Completes says that the row finishes what the action starts, so that it is better than a guard.
	Completes bool
}

// rows collects the rows for one action and one rule.
type rows struct {
	op     *model.Operation
	rule   Rule
	object expr.Expr
	names  repair.Names
	found  []Row
}

// Rows lists the ways to make up for an action of an operation that may break a rule.
func Rows(op *model.Operation, s action.Stmt, rule Rule) []Row {
	r := &rows{op: op, rule: rule, object: Subject(op, s), names: repair.NamesIn(op)}
	switch s := s.(type) {
	case *action.Create:
		r.create(s)
	case *action.Destroy:
		r.leaving()
		r.cascade()
	case *action.Set:
		r.set(s)
	case *action.Link:
		if rule.Property != nil && rule.Property.Association == s.Association && len(s.Ends) == 2 {
			r.link(s)
		}
	case *action.ClearLinks:
		if rule.Kind == MinLinks {
			r.supply()
			r.declassify(r.object, rule.Context)
		}
	case *action.Classify:
		r.classify(s)
	}
	return r.found
}

func (r *rows) add(row Row) { r.found = append(r.found, row) }

func one(s action.Stmt) []action.Stmt { return []action.Stmt{s} }

// parameter makes a new parameter for one value, and the expression that reads it.
func (r *rows) parameter(of model.Type, preferred ...string) ([]*model.Variable, expr.Expr) {
	v := repair.NewVariable(r.names.Free(preferred...), of)
	v.Multiplicity = model.Multiplicity{{Lower: 1, Upper: 1}}
	return []*model.Variable{v}, repair.Read(v)
}

// LinkTo is the action that links an object to another at an end, or with remove unlinks it.
func LinkTo(from expr.Expr, end *model.Property, to expr.Expr, remove bool) *action.Link {
	ends := make([]action.LinkEnd, 2)
	ends[1-end.Index].Object = repair.As(from, end.Opposite().Class())
	ends[end.Index].Object = repair.As(to, end.Class())
	return &action.Link{Association: end.Association, Ends: ends, Remove: remove}
}

// supply gives the object the values or links that it lacks, from a parameter: Tables 6.6, 6.7, 6.11 and 6.18.
func (r *rows) supply() {
	p := r.rule.Property
	bound := max(r.rule.Bound, 1)
	if r.object == nil {
		return
	}
	atHand := r.atHand(p, bound)
	for _, given := range atHand {
		r.add(Row{After: one(r.give(p, given)), Completes: len(atHand) == 1})
	}
	of, name := p.Type, p.Name
	if p.Association != nil && bound > 1 {
		of = model.CollectionOf(model.Set, of)
		if name[len(name)-1] != 's' {
			name += "s"
		}
	}
	parameters, given := r.parameter(of, name, "new"+source.Capital(name))
	if model.IsCollection(of) {
		parameters[0].Multiplicity = model.Multiplicity{{Lower: bound, Upper: model.Many}}
		if p.Multiplicity != nil {
			parameters[0].Multiplicity[0].Upper = p.Multiplicity.Upper()
		}
	}
	row := Row{Parameters: parameters, Completes: len(atHand) <= 1}
	if p.Association == nil || bound == 1 {
		row.After = one(r.give(p, given))
	} else {
		each := repair.NewVariable(r.names.Free(repair.Initial(p.Type)), p.Type)
		row.After = one(&action.For{Variable: each, Source: given, Body: r.give(p, repair.Read(each))})
	}
	r.add(row)
}

func (r *rows) give(p *model.Property, given expr.Expr) action.Stmt {
	if p.Association == nil {
		return &action.Set{Object: r.object, Property: p, Value: given}
	}
	return LinkTo(r.object, p, given, false)
}

// atHand lists what the operation has that the object may have been meant to get: a parameter that the body forgets,
// or else the receiver, the parameters, or the receiver's own partners.
func (r *rows) atHand(p *model.Property, bound int) (found []expr.Expr) {
	if bound > 1 {
		return nil
	}
	add := func(candidate expr.Expr) {
		if model.Conforms(candidate.Type(), p.Type) && !repair.Same(candidate, r.object) {
			found = append(found, candidate)
		}
	}
	for _, parameter := range r.op.Parameters {
		if !isUsed(r.op, parameter) && (p.Association != nil || strings.EqualFold(parameter.Name, p.Name)) {
			add(repair.Read(parameter))
		}
	}
	if found != nil || p.Association == nil {
		return found
	}
	for _, parameter := range r.op.Parameters {
		add(repair.Read(parameter))
	}
	if r.op.Owner == nil {
		return found
	}
	self := repair.Self(r.op.Owner)
	add(self)
	if found != nil || repair.Same(self, r.object) {
		return found
	}
	for _, role := range r.op.Owner.OwnRoles() {
		if IsPlain(role.Association) && role.Association.Ends[role.To].Multiplicity.IsOne() {
			add(repair.Get(self, role.Association.Ends[role.To]))
		}
	}
	return found
}

func isUsed(op *model.Operation, parameter *model.Variable) bool {
	used := false
	action.Walk(op.Body.Stmt, func(s action.Stmt) {
		action.Operands(s, func(x expr.Expr) { expr.Walk(x, func(part expr.Expr) { used = used || isVariable(part, parameter) }) })
	})
	return used
}

// create gives a new object a name, if a row needs one and the statement does nothing else.
func (r *rows) create(s *action.Create) {
	holder := Holder(r.op, s)
	isNamed := holder != nil && !repair.IsTemporary(holder)
	onlyCreates := strings.HasPrefix(s.At.Text(), "new ") && (strings.HasSuffix(s.At.Text(), "();") || s.Result == nil)
	if isNamed || !onlyCreates {
		r.entering()
		return
	}
	named := *s
	named.Result = repair.NewVariable(r.names.Take(source.Small(s.Class.Name), "made"), s.Class)
	r.object = repair.Read(named.Result)
	r.entering()
	for i := range r.found {
		if r.found[i].Completes {
			r.found[i].Instead = &named
		}
	}
}

// Unset gives the row that sets the attributes which an invariant reads of a new object, and which the operation leaves without a value.
func Unset(op *model.Operation, create *action.Create, invariant *model.Invariant) (row Row, found bool) {
	r := &rows{op: op, object: Subject(op, create), names: repair.NamesIn(op)}
	actions := GraphOf(op).Actions()
	reads := constraint.FootprintOf(constraint.Constraint{Invariant: invariant})
	for _, p := range create.Class.AllAttributes() {
		sets := func(n *Node) bool { set, ok := n.Stmt.(*action.Set); return ok && set.Property == p }
		r.rule.Property = p
		if p.Init == nil && reads.Has(p) && !slices.ContainsFunc(actions, sets) {
			r.found = nil
			r.supply()
			for _, first := range r.found[:min(len(r.found), 1)] {
				row.Parameters = append(row.Parameters, first.Parameters...)
				row.After = append(row.After, first.After...)
			}
		}
	}
	return row, len(row.After) > 0
}

// entering has the rows for an object that is made or gains a class: Tables 6.5 to 6.7.
func (r *rows) entering() {
	switch r.rule.Kind {
	case Mandatory, MinLinks:
		r.supply()
	case MaxObjects:
		class := r.rule.Classes[0]
		parameters, old := r.parameter(class, "replaced")
		r.add(Row{Parameters: parameters, Before: one(&action.Destroy{Object: old})})
		if len(class.Supers) > 0 {
			r.add(Row{Parameters: parameters, Before: one(&action.Classify{Object: old, From: r.rule.Classes})})
		}
	}
}

// leaving has the rows for an object that is destroyed or loses a class: Table 6.8.
func (r *rows) leaving() {
	if r.rule.Kind != MinObjects {
		return
	}
	class := r.rule.Classes[0]
	if !class.Abstract {
		r.add(Row{Before: one(&action.Create{Class: class, Result: repair.NewVariable(r.names.Free("successor"), class)})})
	}
	if len(class.Supers) > 0 {
		parameters, next := r.parameter(class.Supers[0].Class, "successor")
		outside := repair.Test(expr.Not, repair.IsKindOf(next, class))
		r.add(Row{Parameters: parameters, Before: one(&action.Classify{Object: next, To: r.rule.Classes}), When: outside})
	}
}

// cascade destroys the objects that cannot be without the one that is destroyed.
func (r *rows) cascade() {
	if !r.rule.Binds() || !model.Conforms(r.object.Type(), r.rule.Property.Type) {
		return
	}
	each := repair.NewVariable(r.names.Free(repair.Initial(r.rule.Context), "each"), r.rule.Context)
	dependents := repair.Members(repair.Get(r.object, r.rule.Property.Opposite()))
	r.add(Row{Before: one(&action.For{Variable: each, Source: dependents, Body: &action.Destroy{Object: repair.Read(each)}})})
}

// set has the rows of Tables 6.10 and 6.11, and one for a constant that no guard could let through.
func (r *rows) set(s *action.Set) {
	p := s.Property
	switch {
	case r.rule.Kind == Mandatory && isNothing(s.Value):
		r.supply()
	case isConstant(s.Value):
		parameters, given := r.parameter(p.Type, p.Name, "new"+source.Capital(p.Name))
		r.add(Row{Parameters: parameters, Instead: &action.Set{Object: s.Object, Property: p, Value: given}})
	case r.rule.Kind == Identifier:
		class := r.rule.Classes[0]
		parameters, holder := r.parameter(class, "holder")
		holds := repair.All(repair.Test(expr.Equal, repair.Get(holder, p), s.Value), repair.Test(expr.NotEqual, holder, s.Object))
		handOver := &action.Set{Object: holder, Property: p, Value: repair.Get(s.Object, p)}
		r.add(Row{Parameters: parameters, When: holds, Before: one(handOver)})
		r.add(Row{Parameters: parameters, When: holds, Before: one(&action.Destroy{Object: holder})})
		if len(class.Supers) > 0 {
			r.add(Row{Parameters: parameters, When: holds, Before: one(&action.Classify{Object: holder, From: r.rule.Classes})})
		}
	}
}

// link has the rows of Tables 6.12 to 6.17.
func (r *rows) link(s *action.Link) {
	end := r.rule.Property
	from := s.Ends[1-end.Index].Object
	to := s.Ends[end.Index].Object
	linked := repair.Members(repair.Get(from, end))
	switch kind := r.rule.Kind; {
	case kind == Symmetric:
		r.add(Row{After: one(LinkTo(to, end, from, s.Remove)), Completes: true})
		if s.Remove {
			// Losing a class removes no link, so the one back would stay.
			r.declassify(from, r.rule.Context, &action.ClearLinks{Association: s.Association, Object: from, Ends: s.Association.Ends})
		}
	case kind == Asymmetric && !s.Remove:
		r.add(Row{After: one(LinkTo(to, end, from, true))})
	case kind == MaxLinks && !s.Remove && end.Multiplicity.Upper() == 1:
		unlink := action.Stmt(LinkTo(from, end, repair.Get(from, end), true))
		if !end.Multiplicity.IsOne() {
			unlink = &action.If{Condition: repair.Test(expr.NotEmpty, linked), Then: unlink}
		} else if s.Lenient {
			// To link the same object again does nothing, and must go on doing nothing.
			unlink = &action.If{Condition: repair.Test(expr.NotEqual, repair.Get(from, end), to), Then: unlink}
		}
		r.add(Row{Before: one(unlink), Completes: end.Multiplicity.IsOne()})
	case kind == MaxLinks && !s.Remove:
		parameters, old := r.parameter(end.Type, "replaced")
		r.add(Row{Parameters: parameters, Before: one(LinkTo(from, end, old, true)), When: repair.Test(expr.Includes, linked, old)})
	case kind == MinLinks && s.Remove:
		parameters, next := r.parameter(end.Type, "new"+source.Capital(end.Name))
		row := Row{Parameters: parameters, After: one(LinkTo(from, end, next, false)), Completes: end.Multiplicity.IsOne()}
		if r.rule.Bound > 1 {
			row.When = repair.Test(expr.Excludes, linked, next)
			if end.Multiplicity.Upper() < model.Many {
				row.When = repair.All(repair.Test(expr.Includes, linked, to), row.When)
			}
		} else if end.Multiplicity.IsOne() && !repair.Same(to, repair.Get(from, end)) {
			row.When = repair.Test(expr.Equal, repair.Get(from, end), to)
		}
		r.add(row)
		r.add(Row{After: one(&action.Destroy{Object: from})})
		r.declassify(from, r.rule.Context)
	}
}

// declassify takes an object out of the class that a rule is for, after some other actions.
func (r *rows) declassify(object expr.Expr, class *model.Class, first ...action.Stmt) {
	if len(class.Supers) > 0 {
		r.add(Row{After: append(first, &action.Classify{Object: object, From: []*model.Class{class}})})
	}
}

// classify has the rows of Tables 6.19 to 6.22.
func (r *rows) classify(s *action.Classify) {
	others := slices.DeleteFunc(slices.Clone(r.rule.Classes), func(class *model.Class) bool {
		return slices.ContainsFunc(s.To, func(to *model.Class) bool { return to.Is(class) }) || slices.ContainsFunc(s.From, class.Is)
	})
	switch r.rule.Kind {
	case Covering:
		for _, class := range others[:min(len(others), maxChoices)] {
			changed := *s
			changed.To = append(slices.DeleteFunc(slices.Clone(s.To), class.Is), class)
			r.add(Row{Instead: &changed, Completes: slices.Contains(s.To, r.rule.Context)})
		}
	case Disjoint:
		changed := *s
		changed.From = slices.Concat(s.From, others)
		r.add(Row{Instead: &changed})
	case Referential:
		end := r.rule.Property
		r.add(Row{Before: one(&action.ClearLinks{Association: end.Association, Object: s.Object, Ends: []*model.Property{end}})})
	case MinObjects:
		r.leaving()
	default:
		if len(s.To) > 0 {
			r.entering()
		}
	}
}
