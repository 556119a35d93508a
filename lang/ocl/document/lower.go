package document

import (
	"slices"
	"strings"

	"umlls/lang/model"
	"umlls/lang/ocl"
	"umlls/lang/scan"
	"umlls/lang/source"
)

// Additions are what some documents add to a model, with their expressions still to be checked.
type Additions struct {
	model  *model.Model
	report *source.Report
	later  []func()
	// invariants holds the place of each, by its full name.
	invariants map[string]source.Span
}

// context is what a `context` line names. If that has an error, class is nil.
type context struct {
	*Additions
	piece source.Piece
	class *model.Class
	self  model.Named
	// At most one of operation and property is set. parameters have the names that the line gives them.
	operation  *model.Operation
	parameters []*model.Variable
	property   *model.Property
	// embedded is set where a model file gives the context, and no line does.
	embedded *Embedded
}

// Declare adds the definitions of some documents to a model, so that any text can use them.
func Declare(documents []*Document, m *model.Model, report *source.Report) *Additions {
	a := newAdditions(m, report)
	for _, d := range documents {
		a.admit(d)
	}
	// A `context` line may name what a later one defines.
	for _, defining := range []bool{true, false} {
		for _, d := range documents {
			a.read(d, nil, defining)
		}
	}
	return a
}

func newAdditions(m *model.Model, report *source.Report) *Additions {
	a := &Additions{model: m, report: report, invariants: map[string]source.Span{}}
	for _, invariant := range m.Invariants {
		a.invariants[invariant.FullName()] = invariant.At
	}
	return a
}

// admit reports a document's syntax errors, and notes the names that they hide.
func (a *Additions) admit(d *Document) {
	d.Report(a.report)
	for _, name := range d.hidden {
		a.model.Hidden[name] = true
	}
}

// Check checks every expression.
func (a *Additions) Check() {
	for _, check := range a.later {
		check()
	}
}

// read adds a document's definitions, or else its other clauses. c is the context before the first line, or nil.
func (a *Additions) read(d *Document, c *context, defining bool) {
	var line *item
	if c != nil && c.class != nil {
		line = &item{}
	}
	inPackage := ""
	for _, it := range d.items {
		switch {
		case it.Package != nil && !it.broken:
			name, _ := it.Package.Name.(ocl.Name)
			inPackage, line = name.Text+"::", nil
		case it.EndPackage:
			inPackage, line = "", nil
		case it.Header != nil || it.broken && it.Clause == nil && it.Definition == nil && it.Import == nil:
			line, c = it, nil
		case it.Import != nil || defining != (it.Definition != nil):
			continue
		case line == nil:
			a.report.Errorf(d.Source.Span(it.first.Pos.Offset, it.first.Pos.Offset+len(it.first.Value)), source.Syntax, "`%s` needs a line such as `context Person` before it", it.first.Value)
			line = &item{broken: true}
			continue
		}
		if line == nil || line.broken || defining && it.Definition == nil {
			continue
		}
		if c == nil {
			c = a.contextOf(line.Header, inPackage, source.Piece{File: d.Source})
		}
		switch {
		case it.broken || it == line:
		case c.class == nil && it.Definition != nil:
			a.model.Hidden[it.Definition.Name.Value] = true
		case c.class == nil:
		case defining:
			c.define(it.Definition)
		default:
			c.add(it.Clause)
		}
	}
}

func (c *context) checker() *ocl.Checker {
	return &ocl.Checker{Model: c.model, Dialect: model.OCL, Piece: c.piece, Report: c.report}
}

// inside makes a checker that sees the context's object and some parameters.
func (c *context) inside(parameters []*model.Variable) *ocl.Checker {
	checker := c.checker()
	checker.Imply(checker.Declare(c.self.Name, c.self.At, c.class))
	for _, p := range parameters {
		checker.Declare(p.Name, p.At, p.Type)
	}
	return checker
}

func (c *context) named(token scan.Token) model.Named {
	return model.Named{Name: ocl.NameOf(token).Text, At: c.piece.Span(scan.RangeOf(token))}
}

func (a *Additions) contextOf(h *header, inPackage string, piece source.Piece) *context {
	c := &context{Additions: a, piece: piece, self: model.Named{Name: "self", At: piece.Span(h.Subject.Range())}}
	subject, _ := h.Subject.(ocl.Name)
	cut := strings.LastIndex(subject.Text, "::")
	switch {
	case h.Called && cut < 0:
		a.report.Errorf(c.self.At, source.Syntax, "name the operation with its class, as in `context Class::name()`")
	case !h.Called && h.Type == nil:
		c.findClass(h.Subject, inPackage)
	case cut < 0:
		c.self.Name = subject.Text
		c.findClass(h.Type, inPackage)
	default:
		at := subject.At
		split := max(at.Start, at.Start+strings.LastIndex(c.self.At.Text(), "::"))
		feature := ocl.Name{Text: subject.Text[cut+2:], At: source.Range{Start: split + len("::"), End: at.End}}
		if c.findClass(ocl.Name{Text: subject.Text[:cut], At: source.Range{Start: at.Start, End: split}}, inPackage); c.class == nil {
			break
		}
		if h.Called && !c.findOperation(feature, h) || !h.Called && !c.findProperty(feature, h) {
			c.class = nil
		}
	}
	return c
}

func (c *context) findClass(written ocl.Type, inPackage string) {
	if name, ok := written.(ocl.Name); ok && c.model.Types[inPackage+name.Text] != nil {
		written = ocl.Name{Text: inPackage + name.Text, At: name.At}
	}
	found := c.checker().Type(written)
	if c.class, _ = found.(*model.Class); c.class == nil && found != model.Broken {
		c.report.Errorf(c.piece.Span(written.Range()), source.Type, "a context must be a class, and %s is none", found)
	}
}

func (c *context) variables(written []parameter) []*model.Variable {
	var variables []*model.Variable
	for i, p := range written {
		v := &model.Variable{Named: c.named(p.Name), Type: c.checker().Type(p.Type), Slot: 1 + i}
		if slices.ContainsFunc(variables, func(other *model.Variable) bool { return other.Name == v.Name }) {
			c.report.Errorf(v.At, source.WellFormedness, "there is already a parameter `%s`", v.Name)
		}
		c.report.Refer(v.At, v)
		variables = append(variables, v)
	}
	return variables
}

func (c *context) findOperation(name ocl.Name, h *header) bool {
	at := c.piece.Span(name.At)
	c.parameters = c.variables(h.Parameters)
	same := func(given, declared *model.Variable) bool { return model.Conforms(declared.Type, given.Type) }
	for _, op := range c.class.Operations {
		if op.Name != name.Text || !slices.EqualFunc(c.parameters, op.Parameters, same) {
			continue
		}
		if h.Type != nil && (op.Result == nil || !model.Conforms(op.Result, c.checker().Type(h.Type))) {
			continue
		}
		for i, p := range c.parameters {
			p.Type = op.Parameters[i].Type
		}
		c.report.Refer(at, op)
		c.operation = op
		return true
	}
	switch op := c.class.Operation(name.Text); {
	case op == nil:
		c.checker().Unknown(name, c.class.FeatureNames, "%s has no operation `%s`", c.class.Name, name.Text)
	case op.Owner != c.class:
		c.report.Errorf(at, source.WellFormedness, "%s only inherits `%s`; write `context %s`", c.class.Name, name.Text, op.FullName())
	case !op.Broken:
		c.report.Add(source.Errorf(at, source.Type, "this signature differs from that of %s", op.Signature()).See(op.At, "the operation is declared here"))
	}
	return false
}

func (c *context) findProperty(name ocl.Name, h *header) bool {
	at := c.piece.Span(name.At)
	var owner *model.Class
	var of model.Type
	if c.property = c.class.Attribute(name.Text); c.property != nil {
		owner, of = c.property.Owner, c.property.Type
	} else if roles := c.class.Roles(name.Text); len(roles) > 0 && len(roles[0].Association.Ends) == 2 && min(roles[0].From, roles[0].To) >= 0 {
		c.property = roles[0].Association.Ends[roles[0].To]
		owner, of = c.property.Opposite().Class(), valueType(c.property)
	} else {
		c.checker().Unknown(name, c.class.FeatureNames, "%s has no property `%s`", c.class.Name, name.Text)
		return false
	}
	c.report.Refer(at, c.property)
	if owner != c.class {
		c.report.Errorf(at, source.WellFormedness, "%s only inherits `%s`; write `context %s::%[2]s`", c.class.Name, name.Text, owner.Name)
		return false
	}
	if given := c.checker().Type(h.Type); !model.Conforms(model.MemberOf(of), model.MemberOf(given)) {
		c.report.Errorf(c.piece.Span(h.Type.Range()), source.Type, "%s is of type %s, and not %s", c.property.FullName(), of, given)
	}
	return true
}

// valueType is what an expression for a property must give.
func valueType(p *model.Property) model.Type {
	if p.Association != nil && p.ManyValued() {
		return model.CollectionOf(model.AnyKind, p.Type)
	}
	return p.Type
}
