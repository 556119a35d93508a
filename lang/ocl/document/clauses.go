package document

import (
	"slices"
	"strconv"

	"umlls/lang/model"
	"umlls/lang/ocl"
	"umlls/lang/source"
)

// code gives the place for an expression's code at once, and fills it when all is declared.
func (c *context) code(parameters []*model.Variable, written ocl.Expr, want model.Type, what string) *model.Code {
	code := &model.Code{}
	c.later = append(c.later, func() { *code = *c.checked(c.inside(parameters), written, want, what) })
	return code
}

func (c *context) checked(checker *ocl.Checker, written ocl.Expr, want model.Type, what string) *model.Code {
	if written == nil {
		return c.unreadable(checker)
	}
	return checker.Code(written, want, what)
}

func (c *context) define(d *definition) {
	name, of := c.named(d.Name), c.checker().Type(d.Type)
	taken := c.class.OwnOperation(name.Name) != nil
	if !d.Called {
		taken = c.class.Attribute(name.Name) != nil || len(c.class.Roles(name.Name)) > 0
	}
	switch {
	case taken:
		c.report.Errorf(name.At, source.WellFormedness, "%s already has a feature `%s`", c.class.Name, name.Name)
	case d.Called:
		op := &model.Operation{Named: name, Owner: c.class, Parameters: c.variables(d.Parameters), Result: of, Notation: model.InOCL}
		same := func(a, b *model.Variable) bool { return model.Conforms(b.Type, a.Type) }
		if old := c.class.Operation(name.Name); old != nil && (!slices.EqualFunc(op.Parameters, old.Parameters, same) || old.Result == nil || !model.Conforms(of, old.Result)) {
			c.report.Errorf(name.At, source.WellFormedness, "%s does not fit the inherited %s", op.Signature(), old.Signature())
			op.Broken = true
		}
		op.Query = c.code(op.Parameters, d.Body, of, "the result of "+op.FullName())
		c.class.Operations = append(c.class.Operations, op)
		c.report.Refer(name.At, op)
	default:
		attribute := &model.Property{Named: name, Owner: c.class, Type: of}
		attribute.Derive = c.code(nil, d.Body, of, attribute.FullName())
		c.class.Attributes = append(c.class.Attributes, attribute)
		c.report.Refer(name.At, attribute)
	}
}

func (c *context) add(written *clause) {
	keyword := c.named(written.Keyword)
	if c.embedded != nil {
		keyword.At = c.embedded.At
	}
	switch op, p := c.operation, c.property; {
	case keyword.Name == "inv" && op == nil && p == nil:
		c.addInvariant(written)
	case (keyword.Name == "pre" || keyword.Name == "post") && op != nil:
		c.addCondition(written)
	case keyword.Name == "body" && op != nil && op.Result == nil:
		c.report.Errorf(keyword.At, source.WellFormedness, "%s has no result, so it cannot have a `body`", op.FullName())
	case keyword.Name == "body" && op != nil:
		c.fill(&op.Query, op.Body != nil, keyword, op.FullName(), c.code(c.parameters, written.Body, op.Result, "the result of "+op.FullName()))
	case keyword.Name == "derive" && p != nil:
		c.fill(&p.Derive, false, keyword, p.FullName(), c.code(nil, written.Body, valueType(p), p.FullName()))
	case keyword.Name == "init" && p != nil && p.Association != nil:
		c.code(nil, written.Body, valueType(p), p.FullName())
		c.report.Warningf(keyword.At, source.Unsupported, "umlls gives no initial links to an association end, so this is checked but not used")
	case keyword.Name == "init" && p != nil:
		c.fill(&p.Init, false, keyword, p.FullName(), c.code(nil, written.Body, p.Type, p.FullName()))
	default:
		example := map[string]string{"inv": "", "derive": "::property : Type", "init": "::property : Type"}
		rest, known := example[keyword.Name]
		if !known {
			rest = "::operation()"
		}
		c.report.Errorf(keyword.At, source.WellFormedness, "`%s` belongs under a line such as `context %s%s`", keyword.Name, c.class.Name, rest)
	}
}

func (c *context) fill(slot **model.Code, taken bool, keyword model.Named, owner string, code *model.Code) {
	if taken || *slot != nil {
		c.report.Errorf(keyword.At, source.WellFormedness, "%s already has what `%s` would give it", owner, keyword.Name)
		return
	}
	*slot = code
}

// nameOf gives a constraint with no name the first of `inv1`, `inv2`, ... that is free.
func (c *context) nameOf(written *clause, taken func(name string) bool) model.Named {
	if c.embedded != nil && (written.Name.Value == "" || taken(written.Name.Value)) {
		return c.embedded.ownName(written.Keyword.Value, taken)
	}
	if written.Name.Value != "" {
		return c.named(written.Name)
	}
	named := c.named(written.Keyword)
	for n := 1; ; n++ {
		if name := named.Name + strconv.Itoa(n); !taken(name) {
			return model.Named{Name: name, At: named.At}
		}
	}
}

func (c *context) addInvariant(written *clause) {
	taken := func(name string) bool { return c.invariants[c.class.Name+"::"+name].Known() }
	invariant := &model.Invariant{Named: c.nameOf(written, taken), Class: c.class, Code: c.code(nil, written.Body, model.Boolean, "an invariant")}
	if taken(invariant.Name) {
		d := source.Errorf(invariant.At, source.WellFormedness, "%s already has an invariant named `%s`", c.class.Name, invariant.Name)
		c.report.Add(d.See(c.invariants[invariant.FullName()], "the other one is declared here"))
		return
	}
	c.invariants[invariant.FullName()] = invariant.At
	c.report.Refer(invariant.At, invariant)
	c.model.Invariants = append(c.model.Invariants, invariant)
}

func (c *context) addCondition(written *clause) {
	op, post := c.operation, written.Keyword.Value == "post"
	list, what := &op.Pre, "a precondition"
	if post {
		list, what = &op.Post, "a postcondition"
	}
	taken := func(name string) bool {
		return slices.ContainsFunc(*list, func(other *model.Condition) bool { return other.Name == name })
	}
	condition := &model.Condition{Named: c.nameOf(written, taken), Code: &model.Code{}}
	if taken(condition.Name) {
		c.report.Errorf(condition.At, source.WellFormedness, "%s already has %s named `%s`", op.FullName(), what, condition.Name)
		return
	}
	*list = append(*list, condition)
	c.later = append(c.later, func() {
		checker := c.inside(c.parameters)
		if checker.InPostcondition = post; post && op.Result != nil {
			checker.Declare("result", op.At, op.Result)
		}
		*condition.Code = *c.checked(checker, written.Body, model.Boolean, what)
	})
}
