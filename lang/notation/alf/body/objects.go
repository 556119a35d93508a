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

func constructors(class names.Ref, name string) []callee {
	var found []callee
	for _, member := range class.Own(name) {
		if member.IsConstructor() {
			found = append(found, withParameters(class.Member(member)))
		}
	}
	return found
}

func hasDefaultConstructor(class names.Ref) bool {
	return !slices.ContainsFunc(class.Members, (*names.Element).IsConstructor)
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

// constructor picks one for some arguments. The match has no element if it is the default one.
func (c *lowering) constructor(class names.Ref, name string, arguments []*argument, nameAt, at source.Span) (match, bool) {
	candidates := constructors(class, name)
	switch {
	case len(candidates) > 0:
		if candidates = c.accessible(candidates, nameAt); len(candidates) > 0 {
			return c.overload(candidates, arguments, nameAt, at)
		}
	case class.Hides(name):
	case name != class.Name || !hasDefaultConstructor(class):
		c.report.Errorf(nameAt, source.Unresolved, "%s has no constructor `%s`; a constructor is an operation marked `@Create`", class.Name, name)
	case len(arguments) > 0:
		c.report.Errorf(arguments[0].place.at, source.Type,
			"%s declares no constructor, so it takes no arguments; set its attributes afterwards", class.Name)
	default:
		return match{}, true
	}
	return match{}, false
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

// constructSupers runs the constructors without parameters of a class's superclasses, as one that calls no other does.
func (c *lowering) constructSupers(class names.Ref, object expr.Expr) {
	if c.running {
		c.setUp(class, object)
		return
	}
	done := map[*names.Element]bool{}
	var construct func(class names.Ref)
	construct = func(class names.Ref) {
		for _, super := range class.Supers() {
			if super = class.Bind(super); done[super.Element] {
				continue
			}
			done[super.Element] = true
			if hasDefaultConstructor(super) {
				construct(super)
			}
			for _, candidate := range constructors(super, super.Name) {
				if len(candidate.parameters) == 0 {
					c.invoke(match{callee: candidate}, new(one(super, object)), true, c.at)
				}
			}
		}
	}
	construct(class)
}

// callsConstructor reports whether some statements of a constructor start by calling another.
func callsConstructor(constructor *names.Element, list []*syntax.Statement) bool {
	if len(list) == 0 || list[0].Expression == nil {
		return false
	}
	e := list[0].Expression
	name := e.Path
	if e.Kind == syntax.Call {
		if target := e.Operands[0]; target.Kind == syntax.This || target.Kind == syntax.Feature && target.Operands[0].Kind == syntax.This {
			name = target.Path
		} else {
			return false
		}
	} else if e.Kind != syntax.SuperCall {
		return false
	}
	isConstructor := func(r names.Ref) bool { return r.IsConstructor() }
	return name == nil || slices.ContainsFunc(names.Ref{Element: constructor.Owner}.Inherited(name.Last().Text), isConstructor)
}

// otherConstructor is `this(...)` or `super(...)`.
func (c *lowering) otherConstructor(class names.Ref, arguments []*argument, name, at source.Span) operand {
	if !c.owner.IsConstructor() {
		if !c.owner.Owner.Hides("") {
			c.report.Errorf(at, source.WellFormedness, "`%s(...)` calls a constructor, so it can only stand in another constructor", name.Text())
		}
		return c.giveUp(arguments, at)
	}
	m, ok := c.constructor(class, class.Name, arguments, name, at)
	self := c.receiver(at)
	switch {
	case !ok:
		return c.giveUp(arguments, at)
	case m.Element == nil:
		c.constructSupers(class, self.x)
	default:
		c.invoke(m, &self, true, at)
	}
	return self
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
