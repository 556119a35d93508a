package use

import (
	"slices"
	"strconv"
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/notation/ocl"
	"umlls/lang/source"
)

// declareConstraints goes in USE's order, which decides the names of unnamed invariants.
func (u *unit) declareConstraints() {
	names := u.invariants
	slices.SortFunc(u.classes, func(a, b declaredClass) int { return a.piece.Offset - b.piece.Offset })
	for _, ofAssociations := range []bool{false, true} {
		for _, d := range u.classes {
			if (d.class.Association != nil) == ofAssociations {
				u.addInvariants(d.placed, d.class, nil, names)
			}
		}
	}
	for _, d := range u.declarations {
		switch {
		case d.context == nil:
		case d.context.Called:
			u.addContract(d)
		default:
			u.addContext(d, names)
		}
	}
}

func (u *unit) addContext(d placed, names map[string]source.Span) {
	switch subject := u.checker(d).Type(d.context.Subject).(type) {
	case *model.Class:
		u.addInvariants(d, subject, d.context.Variables, names)
	default:
		if subject != model.Broken {
			u.report.Errorf(d.piece.Span(d.context.Subject.Range()), source.Type,
				"the context of an invariant must be a class, and %s is none", subject)
		}
		for _, written := range d.clauses {
			u.nameOf(d, written)
		}
	}
}

func (u *unit) nameOf(d placed, written *clause) model.Named {
	if written.Name.Value != "" || written.Keyword.Value == "" {
		u.mimics = u.mimics || numbered.MatchString(written.Name.Value)
		return d.named(written.Name)
	}
	keyword := d.named(written.Keyword)
	return model.Named{Name: keyword.Name + strconv.Itoa(u.number(keyword.Name, keyword.At)), At: keyword.At}
}

func (u *unit) addInvariants(d placed, class *model.Class, variables []word, names map[string]source.Span) {
	for _, written := range d.clauses {
		invariant := &model.Invariant{Named: u.nameOf(d, written), Class: class, Existential: written.Existential}
		if written.Body == nil {
			continue
		}
		if written.Keyword.Value != "inv" {
			u.illFormed(d.span(written.Keyword), "`%s` belongs to an operation, as in `context %s::name()`", written.Keyword.Value, class.Name)
			continue
		}
		c := u.checker(d)
		if len(variables) == 0 {
			c = u.withSelf(d, class)
		}
		for _, name := range variables {
			c.Imply(c.DeclareName(ocl.NameOf(name.Token), class))
		}
		invariant.Code = c.Code(written.Body, model.Boolean, "an invariant")
		if first, taken := names[invariant.FullName()]; taken {
			u.clash(invariant.At, first, "%s already has an invariant named `%s`", class.Name, invariant.Name)
			continue
		}
		names[invariant.FullName()] = invariant.At
		u.report.Refer(invariant.At, invariant)
		u.model.Invariants = append(u.model.Invariants, invariant)
		u.counts.Invariants++
	}
}

// addContract reads `context Class::operation(...)` with its conditions.
func (u *unit) addContract(d placed) {
	op := u.contextOperation(d)
	if op == nil || op.Broken {
		return
	}
	parameters := u.parameters(d, d.context.Parameters)
	conforms := func(given, declared *model.Variable) bool { return model.Conforms(given.Type, declared.Type) }
	fits := slices.EqualFunc(parameters, op.Parameters, conforms)
	if d.context.Result != nil {
		result := u.checker(d).Type(d.context.Result)
		fits = fits && op.Result != nil && model.Conforms(result, op.Result)
	}
	if !fits {
		u.clash(d.piece.Span(d.context.Subject.Range()), op.At, "this signature differs from that of %s", op.Signature())
		return
	}
	for i, p := range parameters {
		p.Type = op.Parameters[i].Type
	}
	for _, written := range d.clauses {
		u.addCondition(d, op, parameters, written)
	}
}

func (u *unit) contextOperation(d placed) *model.Operation {
	subject, _ := d.context.Subject.(ocl.Name)
	cut := strings.LastIndex(subject.Text, "::")
	if cut < 0 {
		u.report.Errorf(d.piece.Span(d.context.Subject.Range()), source.Syntax,
			"name the operation with its class, as in `context Class::name()`")
		return nil
	}
	owner := ocl.Name{Text: subject.Text[:cut], At: source.Range{Start: subject.At.Start, End: subject.At.Start + cut}}
	name := ocl.Name{Text: subject.Text[cut+2:], At: source.Range{Start: subject.At.End - len(subject.Text[cut+2:]), End: subject.At.End}}
	c := u.checker(d)
	found := c.Type(owner)
	class, _ := found.(*model.Class)
	if class == nil {
		if found != model.Broken {
			u.report.Errorf(d.piece.Span(owner.At), source.Type, "%s has no operations", found)
		}
		return nil
	}
	op := class.OwnOperation(name.Text)
	switch inherited := class.Operation(name.Text); {
	case op != nil:
		u.report.Refer(d.piece.Span(name.At), op)
	case inherited != nil:
		u.illFormed(d.piece.Span(name.At), "%s only inherits `%s`; declare it again in %[1]s, or write `context %[3]s`",
			class.Name, name.Text, inherited.FullName())
	default:
		c.Unknown(name, class.FeatureNames, "%s has no operation `%s`", class.Name, name.Text)
	}
	return op
}

func (u *unit) addCondition(d placed, op *model.Operation, parameters []*model.Variable, written *clause) {
	if written.Keyword.Value == "inv" {
		u.illFormed(d.span(written.Keyword), "an invariant belongs to a class; put `context %s` before it", op.Owner.Name)
		return
	}
	condition := &model.Condition{Named: u.nameOf(d, written)}
	if written.Keyword.Value == "" {
		return
	}
	op = u.revising.copyOf(op)
	c := u.inOperation(d, op, parameters)
	list, what := &op.Pre, "a precondition"
	if written.Keyword.Value == "post" {
		list, what, c.InPostcondition = &op.Post, "a postcondition", true
		if op.Result != nil {
			c.Declare("result", op.At, op.Result)
		}
	}
	if written.Body == nil {
		condition.Code = c.Unreadable(condition.At)
	} else {
		condition.Code = c.Code(written.Body, model.Boolean, what)
	}
	if i := slices.IndexFunc(*list, func(other *model.Condition) bool { return other.Name == condition.Name }); i >= 0 {
		u.clash(condition.At, (*list)[i].At, "%s already has %s named `%s`", op.FullName(), what, condition.Name)
		return
	}
	u.report.Refer(condition.At, condition)
	*list = append(*list, condition)
}
