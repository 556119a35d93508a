package body

import (
	"slices"

	"umlls/lang/core/action"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/notation/alf/names"
	"umlls/lang/notation/alf/primitive"
	"umlls/lang/notation/alf/syntax"
	"umlls/lang/source"
)

func (c *lowering) extent(class names.Ref, at source.Span) operand {
	typed := names.Typed{Of: class, Upper: model.Many, Kind: model.Set}
	switch {
	case class.IsBroken():
		return c.broken(at)
	case !class.Is(names.Class, names.Activity, names.TemplateParameter):
		return c.fail(at, source.Type, "only a class has instances to list, and %s is none", class)
	case class.CoreClass() == nil || class.InTemplate():
		return unknown(at, typed, "it lists the objects of %s, which %s", class, whyNotInCore(class.Element))
	}
	all := &expr.AllInstances{Node: node(at, typed.CoreType()), Class: class.CoreClass()}
	if c.running {
		return several(class, 0, native(at, sequenceOf(class).CoreType(), primitive.OldestFirst, all))
	}
	return operand{Typed: typed, x: all}
}

var creatable = names.Wanted{Noun: "class", Fits: func(e *names.Element) bool { return e.IsType() }}

// created finds the classifier that `new` makes, and the name of its constructor.
func (c *lowering) created(e *syntax.Expr, declared names.Ref) (class names.Ref, constructor string) {
	if e.Path == nil || len(e.Path.Segments) == 0 {
		if e.Path != nil || declared.IsAny() {
			return names.Ref{}, ""
		}
		return declared, declared.Name
	}
	if qualifier := e.Path.Qualifier(); qualifier != nil && len(c.space.Try(c.where(), e.Path, creatable)) == 0 {
		if owner := c.space.Try(c.where(), qualifier, names.Only("class", names.Class)); len(owner) > 0 {
			return c.space.Type(c.where(), qualifier), e.Path.Last().Text
		}
	}
	class = c.space.Type(c.where(), e.Path)
	return class, class.Name
}

// implementation is the class that stands in for an abstract one: that of its name in a package Impl beside it.
func implementation(class names.Ref) names.Ref {
	for _, impl := range class.Owner.Own("Impl") {
		for _, e := range impl.Own(class.Name) {
			if e.Kind == names.Class && !e.Abstract && len(e.Templates) == len(class.Templates) && e.Specializes(class.Element) {
				concrete := names.Ref{Element: e}
				for i, parameter := range e.Templates {
					concrete.Bindings = append(concrete.Bindings, names.Binding{Parameter: parameter, Argument: class.Argument(class.Templates[i])})
				}
				return concrete
			}
		}
	}
	return class
}

func (c *lowering) creation(e *syntax.Expr, declared names.Ref) operand {
	at, arguments := c.span(e.At), c.arguments(e.Arguments)
	named, constructor := c.created(e, declared)
	class, name := named, at
	if e.Path != nil && len(e.Path.Segments) > 0 {
		name = c.span(e.Path.Last().At)
	}
	if class.Is(names.Class) && class.Abstract {
		class = implementation(class)
	}
	switch {
	case class.IsBroken():
		return c.giveUp(arguments, at)
	case !class.Is(names.Class, names.DataType, names.Activity) || model.IsNumber(class.InCore()) ||
		class.InCore() == model.String || class.InCore() == model.Boolean:
		c.report.Errorf(name, source.WellFormedness, "`new` makes an object of a class or a value of a data type, and %s is neither", class)
	case class.Abstract:
		c.report.Errorf(name, source.WellFormedness, "%s is abstract, so it has no instances of its own; make one of a subclass", class.Name)
	case class.CoreClass() != nil && class.CoreClass().Association != nil:
		c.report.Errorf(name, source.WellFormedness, "%s is an association class, so its objects are made by `%[1]s.createLink(...)`", class.Name)
	case class.Kind == names.DataType:
		if m, ok := c.overload([]callee{{class, class.Attributes()}}, arguments, name, at); ok {
			return c.valueFrom(m, at)
		}
	default:
		if m, ok := c.constructor(class, constructor, arguments, name, at); ok {
			o := c.create(class, m, name, at)
			o.Of = named
			return o
		}
	}
	o := c.giveUp(arguments, at)
	if named.Is(names.Class, names.DataType) {
		o.Of = named
	}
	return o
}

func (c *lowering) create(class names.Ref, m match, name, at source.Span) operand {
	if class.Contents() != nil {
		return c.newCollection(class, m.input(0, at), at)
	}
	v := c.temporary(at, class.InCore())
	o := one(class, read(at, v))
	if class.CoreClass() == nil {
		reason := "it makes an object of " + class.String() + ", which " + whyNotInCore(class.Element)
		c.emit(&action.Opaque{Node: c.here(), Reason: reason, Writes: !class.InLibrary, Assigns: []*model.Variable{v}})
		c.giveBack(m)
		return o
	}
	// The arguments must not see the new object.
	for i, a := range m.arguments {
		if a != nil && takesIn(m.parameters[i]) {
			a.value = new(c.steady(a.read()))
		}
	}
	c.emit(&action.Create{Node: c.here(), Class: class.CoreClass(), NameAt: name, Result: v})
	if c.running && class.Active {
		c.emit(&action.Start{Node: c.here(), Object: o.x})
	}
	for _, attribute := range class.Attributes() {
		if reason := c.effects[attribute.Element]; reason != "" {
			c.unknownEffect("%s", reason)
		} else if attribute.CoreProperty == nil && attribute.Written.Feature.Init != nil {
			c.unknownEffect("the initial value of %s is made by actions", attribute.FullName())
		}
	}
	if m.Element != nil {
		c.invoke(m, &o, true, at)
	} else {
		c.constructSupers(class, o.x)
	}
	return o
}

// valueFrom makes a data value or a signal, from the arguments for its attributes.
func (c *lowering) valueFrom(m match, at source.Span) operand {
	return c.dataValue(m.Ref, at, func(attribute names.Ref) operand {
		return m.input(slices.IndexFunc(m.parameters, func(p names.Ref) bool { return p.Element == attribute.Element }), at)
	})
}

// dataValue makes a value of a data type, given the value of each attribute.
func (c *lowering) dataValue(of names.Ref, at source.Span, part func(attribute names.Ref) operand) operand {
	attributes, class := of.Attributes(), of.CoreClass()
	if c.running && class != nil {
		return c.record(of, at, part)
	}
	if entry, ok := of.InCore().(*model.Tuple); ok && of.IsEntry() {
		key, held := attributes[0], attributes[1]
		return one(of, newEntry(entry, c.convert(part(key), key.Type()), c.convert(part(held), held.Type()), at))
	}
	if class == nil || class.Constructor() == nil || len(class.Constructor().Parameters) != len(attributes) {
		return unknown(at, one(of, nil).Typed, "it makes a value of %s, which %s", of, whyNotInCore(of.Element))
	}
	x := &expr.Construct{Node: node(at, class), Class: class}
	for _, parameter := range class.Constructor().Parameters {
		i := slices.IndexFunc(attributes, func(a names.Ref) bool { return a.Name == parameter.Name })
		if i < 0 {
			return unknown(at, one(of, nil).Typed, "the constructor of %s renames its attributes", of)
		}
		x.Names, x.Parts = append(x.Names, parameter.Name), append(x.Parts, c.convert(part(attributes[i]), attributes[i].Type()))
	}
	return one(of, x)
}
