package comparison

import (
	"fmt"
	"slices"

	"umlls/analysis/analyzers/consistency"
	"umlls/analysis/engine/constraint"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
)

// translation restates what one model, the guest, says in the elements of another, the host.
type translation struct {
	*dictionary
	host, guest *model.Model
}

// translator copies one constraint, with the queries and derivations that it uses. It numbers those and all variables
// afresh, so two constraints that differ only in such names have copies of the same meaning. It leaves the host's
// own elements as they are, so it serves for the host's constraints too.
type translator struct {
	*translation
	// copies holds the queries, derived attributes and derived associations, by the class that each is copied for.
	copies map[[2]any]any
	// err says what the first thing was that has no counterpart. The copy is then of no use.
	err error
}

func (t *translation) translator() *translator {
	return &translator{translation: t, copies: map[[2]any]any{}}
}

func (t *translator) fail(format string, args ...any) {
	if t.err == nil {
		t.err = fmt.Errorf(format, args...)
	}
}

// remember names a copy before it is filled in, since it may use itself.
func (t *translator) remember(key [2]any, copied any) (name string) {
	t.copies[key] = copied
	return fmt.Sprint("#", len(t.copies))
}

// hosted gives the host's class for one of either model, or nil.
func (t *translation) hosted(class *model.Class) *model.Class {
	if slices.Contains(t.host.Classes, class) {
		return class
	}
	return t.class(class)
}

// standIns lists host classes whose objects are, together, those of a class.
func (t *translation) standIns(class *model.Class) []*model.Class {
	if own := t.hosted(class); own != nil {
		return []*model.Class{own}
	}
	var classes constraint.Set[*model.Class]
	for _, sub := range class.Subs {
		classes.Add(t.standIns(sub)...)
	}
	return classes.List
}

func (t *translator) typeOf(of model.Type) model.Type {
	switch of := of.(type) {
	case *model.Collection:
		return model.CollectionOf(of.Kind, t.typeOf(of.Member))
	case *model.Tuple:
		tuple := &model.Tuple{Names: of.Names}
		for _, part := range of.Types {
			tuple.Types = append(tuple.Types, t.typeOf(part))
		}
		return tuple
	case *model.Enum:
		if !slices.Contains(t.host.Enums, of) && t.types[of] != nil {
			return t.types[of]
		} else if !slices.Contains(t.host.Enums, of) {
			t.fail("%s has no counterpart", of.Name)
		}
	case *model.Class:
		if class := t.hosted(of); class != nil {
			return class
		}
		t.fail("%s has no counterpart", of.Name)
	}
	return of
}

// frame is the variables of one copied code.
type frame struct {
	*translator
	variables map[*model.Variable]*model.Variable
	slots     int
}

// code copies a part of some code. self, if set, is the class of its first input.
func (t *translator) code(code *model.Code, part expr.Expr, self *model.Class) *model.Code {
	f := &frame{translator: t, variables: map[*model.Variable]*model.Variable{}}
	copied := &model.Code{Dialect: code.Dialect}
	if code.Broken {
		t.fail("it uses code that has an error")
	}
	for i, input := range code.Inputs {
		if i == 0 && self != nil {
			copied.Inputs = append(copied.Inputs, f.declareAs(input, self))
		} else {
			copied.Inputs = append(copied.Inputs, f.declare(input))
		}
	}
	copied.Expr = f.expression(part)
	copied.Slots = f.slots
	return copied
}

func (f *frame) declare(v *model.Variable) *model.Variable {
	if v == nil {
		return nil
	}
	return f.declareAs(v, f.typeOf(v.Type))
}

func (f *frame) declareAs(v *model.Variable, of model.Type) *model.Variable {
	f.variables[v] = &model.Variable{Named: v.Named, Type: of, Slot: f.slots, Multiplicity: v.Multiplicity}
	f.slots++
	return f.variables[v]
}

func (f *frame) expressions(list []expr.Expr) (copied []expr.Expr) {
	for _, x := range list {
		copied = append(copied, f.expression(x))
	}
	return copied
}

func (f *frame) expression(x expr.Expr) expr.Expr {
	if x == nil || f.err != nil {
		return x
	}
	if read, isVariable := x.(*expr.Var); isVariable && f.variables[read.Variable] != nil {
		v := f.variables[read.Variable]
		return &expr.Var{Node: expr.Node{At: read.At, Of: v.Type}, Variable: v}
	}
	node := expr.Node{At: x.Span(), Of: f.typeOf(x.Type())}
	if f.err != nil {
		return x
	}
	if copied := f.copyOf(x, node); copied != nil {
		return copied
	}
	f.fail("the solver cannot express `%s`", x.Span().Excerpt(60))
	return x
}

// copyOf gives nil for a kind of node that cannot be restated.
func (f *frame) copyOf(x expr.Expr, node expr.Node) expr.Expr {
	switch x := x.(type) {
	case *expr.Literal:
		return &expr.Literal{Node: node, Value: f.value(x.Value, func(o *value.Object) *value.Object { return o })}
	case *expr.Attribute:
		c := *x
		c.Node, c.Source = node, f.expression(x.Source)
		c.Property = f.attribute(x.Property, c.Source.Type())
		return &c
	case *expr.Navigate:
		c := *x
		c.Node, c.Source, c.Role, c.Qualifiers = node, f.expression(x.Source), f.role(x.Role), f.expressions(x.Qualifiers)
		return &c
	case *expr.Part:
		return &expr.Part{Node: node, Source: f.expression(x.Source), Name: x.Name}
	case *expr.Call:
		if x.Source == nil {
			return nil
		}
		c := *x
		c.Node, c.Source, c.Arguments = node, f.expression(x.Source), f.expressions(x.Arguments)
		c.Operation = f.query(x.Operation, c.Source.Type())
		return &c
	case *expr.Construct:
		c := *x
		c.Node, c.Parts = node, f.expressions(x.Parts)
		c.Class, _ = node.Of.(*model.Class)
		return &c
	case *expr.Apply:
		c := *x
		c.Node, c.Arguments = node, f.expressions(x.Arguments)
		return &c
	case *expr.TypeTest:
		c := *x
		c.Node, c.Source, c.Target = node, f.expression(x.Source), f.typeOf(x.Target)
		return &c
	case *expr.AllInstances:
		c := *x
		c.Node, c.Class = node, f.typeOf(x.Class).(*model.Class)
		return &c
	case *expr.If:
		return &expr.If{Node: node, Condition: f.expression(x.Condition), Then: f.expression(x.Then), Else: f.expression(x.Else)}
	case *expr.Let:
		return &expr.Let{Node: node, Init: f.expression(x.Init), Variable: f.declare(x.Variable), Body: f.expression(x.Body)}
	case *expr.Loop:
		return f.loop(x, node)
	case *expr.Collection:
		c := &expr.Collection{Node: node, Kind: x.Kind}
		for _, item := range x.Items {
			c.Items = append(c.Items, expr.Item{First: f.expression(item.First), Last: f.expression(item.Last)})
		}
		return c
	}
	return nil
}

func (f *frame) loop(x *expr.Loop, node expr.Node) expr.Expr {
	c := *x
	c.Node, c.Source, c.Init, c.Variables = node, f.expression(x.Source), f.expression(x.Init), nil
	for _, v := range x.Variables {
		c.Variables = append(c.Variables, f.declare(v))
	}
	c.Accumulator = f.declare(x.Accumulator)
	c.Body = f.expression(x.Body)
	return &c
}

func (t *translator) value(v value.Value, object func(*value.Object) *value.Object) value.Value {
	if named, isType := v.(value.Type); isType {
		return value.Type{Type: t.typeOf(named.Type)}
	}
	return consistency.Mapped(v, object, t.typeOf)
}

// attribute gives the attribute that is read from a value of a host's type.
func (t *translator) attribute(own *model.Property, of model.Type) *model.Property {
	class, _ := of.(*model.Class)
	switch {
	case class == nil || t.err != nil:
	case own.Derive != nil:
		key := [2]any{own, class}
		if t.copies[key] == nil {
			copied := &model.Property{Named: own.Named, Owner: class, Type: t.typeOf(own.Type), Multiplicity: own.Multiplicity}
			copied.Name = t.remember(key, copied)
			copied.Derive = t.code(own.Derive, own.Derive.Expr, class)
		}
		return t.copies[key].(*model.Property)
	default:
		// Where a subclass declares the name again, an object may store two values under it.
		stored := class.Attribute(own.Name)
		shadows := func(sub *model.Class) bool { return sub.Attribute(own.Name) != stored }
		if stored != nil && stored.Derive == nil && !slices.ContainsFunc(class.Family(), shadows) {
			return stored
		}
	}
	t.fail("%s has no counterpart in %s", own.FullName(), of)
	return own
}

func (t *translator) role(own *model.Role) *model.Role {
	index := func(end int) int {
		if end == model.LinkObject {
			return end
		}
		return t.end(own.Association.Ends[end]).Index
	}
	return &model.Role{Name: own.Name, Association: t.end(own.Association.Ends[0]).Association, From: index(own.From), To: index(own.To)}
}

func (t *translator) end(own *model.Property) *model.Property {
	a := own.Association
	switch {
	case private(a):
		return t.derived(a).Ends[own.Index]
	case slices.Contains(t.host.Associations, a):
		return own
	case t.ends[own] == nil:
		t.fail("%s has no counterpart", own.FullName())
		return own
	}
	return t.ends[own]
}

func (t *translator) derived(own *model.Association) *model.Association {
	key := [2]any{own}
	if t.copies[key] == nil {
		copied := &model.Association{Named: own.Named, LinksOnce: own.LinksOnce}
		copied.Name = t.remember(key, copied)
		for _, end := range own.Ends {
			twin := *end
			twin.Name, twin.Type, twin.Association = "", t.typeOf(end.Type), copied
			copied.Ends = append(copied.Ends, &twin)
		}
		end := own.DerivedEnd()
		copied.Ends[end.Index].Derive = t.code(end.Derive, end.Derive.Expr, nil)
	}
	return t.copies[key].(*model.Association)
}

// query copies the operation that is called on a value of a host's type. No host class can redefine the copy,
// so one that has several versions becomes a choice among them.
func (t *translator) query(own *model.Operation, of model.Type) *model.Operation {
	class, _ := of.(*model.Class)
	if class == nil || t.err != nil {
		t.fail("%s is not defined on a class", own.FullName())
		return own
	}
	versionIn := func(sub *model.Class) *model.Operation {
		if !slices.Contains(t.host.Classes, own.Owner) && t.class(sub) != nil {
			sub = t.class(sub)
		}
		return own.VersionIn(sub)
	}
	if t.hosted(own.Owner) == nil && !slices.Contains(t.guest.Classes, own.Owner) {
		t.fail("%s is not defined on a class", own.FullName())
		return own
	}
	usual := t.version(versionIn(class), class)
	others := slices.DeleteFunc(constraint.Concrete(class), func(sub *model.Class) bool { return versionIn(sub) == versionIn(class) })
	if len(others) == 0 {
		return usual
	}
	key := [2]any{usual, "choice"}
	if t.copies[key] == nil {
		choice := &model.Operation{Named: own.Named, Owner: class, Result: usual.Result}
		choice.Name = t.remember(key, choice)
		choice.Query = t.choice(own, usual, others, func(sub *model.Class) *model.Operation { return t.version(versionIn(sub), sub) })
	}
	return t.copies[key].(*model.Operation)
}

// choice is the code that calls the version for the receiver's class, if that is one of some, and else the usual one.
func (t *translator) choice(own, usual *model.Operation, classes []*model.Class, version func(*model.Class) *model.Operation) *model.Code {
	code := &model.Code{Dialect: model.USE}
	var reads []expr.Expr
	declare := func(of model.Type) {
		v := &model.Variable{Type: of, Slot: code.Slots}
		code.Inputs = append(code.Inputs, v)
		code.Slots++
		reads = append(reads, &expr.Var{Node: expr.Node{At: own.At, Of: of}, Variable: v})
	}
	declare(usual.Owner)
	for _, parameter := range own.Parameters {
		declare(t.typeOf(parameter.Type))
	}
	node := expr.Node{At: own.At, Of: usual.Result}
	call := func(op *model.Operation) expr.Expr {
		return &expr.Call{Node: node, Source: reads[0], Operation: op, Arguments: reads[1:]}
	}
	code.Expr = call(usual)
	for _, class := range classes {
		test := &expr.TypeTest{Node: expr.Node{At: own.At, Of: model.Boolean}, Op: expr.IsTypeOf, Source: reads[0], Target: class}
		code.Expr = &expr.If{Node: node, Condition: test, Then: call(version(class)), Else: code.Expr}
	}
	return code
}

func (t *translator) version(own *model.Operation, class *model.Class) *model.Operation {
	if own.Query == nil || own.Broken {
		t.fail("%s has no OCL body", own.FullName())
		return own
	}
	key := [2]any{own, class}
	if t.copies[key] == nil {
		copied := &model.Operation{Named: own.Named, Owner: class, Result: t.typeOf(own.Result)}
		copied.Name = t.remember(key, copied)
		copied.Query = t.code(own.Query, own.Query.Expr, class)
	}
	return t.copies[key].(*model.Operation)
}
