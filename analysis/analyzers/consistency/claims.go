package consistency

import (
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
)

// clause is a part of an invariant that must be true of every object of a class.
type clause struct {
	origin *model.Invariant
	class  *model.Class
	// variables stand for objects of the class, in every combination. The body reads no others.
	variables []*model.Variable
	body      expr.Expr
}

// clausesOf takes an invariant apart at each `and`, and at each forAll over all objects of its class or a subclass.
func clausesOf(invariant *model.Invariant) (clauses []clause) {
	var split func(c clause)
	split = func(c clause) {
		switch e := c.body.(type) {
		case *expr.Apply:
			if e.Op == expr.And {
				split(clause{invariant, c.class, c.variables, e.Arguments[0]})
				split(clause{invariant, c.class, c.variables, e.Arguments[1]})
				return
			}
		case *expr.Loop:
			// An object of the subclass is one of the class, so the invariant applies as soon as there is one.
			all, overAll := e.Source.(*expr.AllInstances)
			if e.Kind == expr.ForAll && overAll && all.Class.Is(c.class) && expr.Closed(e.Body, e.Variables...) {
				split(clause{invariant, all.Class, e.Variables, e.Body})
				return
			}
		}
		clauses = append(clauses, c)
	}
	if invariant != nil && !invariant.Existential {
		split(clause{invariant, invariant.Class, invariant.Code.Inputs, invariant.Code.Expr})
	}
	return clauses
}

// phrasing writes claims: invariants that nobody wrote, for the solver to prove or to use. A claim may quote parts of
// one invariant, so it has that one's dialect, and its own variables lie beyond that one's.
//
// A proof names its choices by the nodes that make them, so a claim must not quote a part twice in one loop's body
// with different values for its variables.
type phrasing struct {
	origin *model.Invariant
	slots  int
}

func phrasingFor(origin *model.Invariant) *phrasing { return &phrasing{origin, origin.Code.Slots} }

// claim says that a body is true with each object of a class as self.
func (p *phrasing) claim(class *model.Class, self *model.Variable, body expr.Expr) *model.Invariant {
	code := &model.Code{Expr: body, Dialect: p.origin.Code.Dialect, Inputs: []*model.Variable{self}, Slots: p.slots}
	return &model.Invariant{Named: p.origin.Named, Class: class, Code: code}
}

func (p *phrasing) variable(t model.Type) *model.Variable {
	p.slots++
	return &model.Variable{Type: t, Slot: p.slots - 1}
}

func (p *phrasing) node(t model.Type) expr.Node { return expr.Node{At: p.origin.At, Of: t} }

func (p *phrasing) read(v *model.Variable) expr.Expr {
	return &expr.Var{Node: p.node(v.Type), Variable: v}
}

func (p *phrasing) literal(v value.Value) expr.Expr {
	return &expr.Literal{Node: p.node(value.TypeOf(v)), Value: v}
}

func (p *phrasing) test(op expr.Op, arguments ...expr.Expr) expr.Expr {
	return &expr.Apply{Node: p.node(model.Boolean), Op: op, Arguments: arguments}
}

func (p *phrasing) integer(op expr.Op, arguments ...expr.Expr) expr.Expr {
	return &expr.Apply{Node: p.node(model.Integer), Op: op, Arguments: arguments}
}

func (p *phrasing) all(class *model.Class) expr.Expr {
	return &expr.AllInstances{Node: p.node(model.CollectionOf(model.Set, class)), Class: class}
}

func (p *phrasing) let(v *model.Variable, init, body expr.Expr) expr.Expr {
	return &expr.Let{Node: p.node(body.Type()), Variable: v, Init: init, Body: body}
}

func (p *phrasing) quantified(kind expr.LoopKind, over, body expr.Expr, variables ...*model.Variable) expr.Expr {
	return &expr.Loop{Node: p.node(model.Boolean), Kind: kind, Source: over, Variables: variables, Body: body}
}

// feature is something that can be read from an object alone: an attribute, a role, a query without arguments, or the size of one.
type feature struct {
	attribute *model.Property
	role      *model.Role
	query     *model.Operation
	// of is its type, or with size that of the collection.
	of   model.Type
	size bool
}

// featureAt gives the feature that an expression reads, and the object that it is read from, or nil.
func featureAt(e expr.Expr) (f feature, object expr.Expr) {
	switch e := e.(type) {
	case *expr.Attribute:
		f, object = feature{attribute: e.Property, of: e.Of}, e.Source
	case *expr.Navigate:
		if e.Qualifiers == nil {
			f, object = feature{role: e.Role, of: e.Of}, e.Source
		}
	case *expr.Call:
		if len(e.Arguments) == 0 {
			f, object = feature{query: e.Operation, of: e.Of}, e.Source
		}
	case *expr.Apply:
		if e.Op == expr.Size {
			f, object = featureAt(e.Arguments[0])
			f.size = true
		}
	}
	if object == nil || model.ObjectClass(object.Type()) == nil {
		return feature{}, nil
	}
	return f, object
}

// same reports whether two features are one. Equal collection types need not be identical.
func (f feature) same(other feature) bool { return f.identity() == other.identity() }

func (f feature) identity() feature {
	f.of = nil
	return f
}

func (f feature) valueType() model.Type {
	if f.size {
		return model.Integer
	}
	return f.of
}

func (f feature) name() string {
	var name string
	switch {
	case f.attribute != nil:
		name = f.attribute.Name
	case f.role != nil:
		name = f.role.Name
	default:
		name = f.query.Name + "()"
	}
	if f.size {
		name += "->size()"
	}
	return "`" + name + "`"
}

// feature reads a feature from the object in a variable.
func (p *phrasing) feature(f feature, v *model.Variable) (e expr.Expr) {
	switch {
	case f.attribute != nil:
		e = &expr.Attribute{Node: p.node(f.of), Source: p.read(v), Property: f.attribute}
	case f.role != nil:
		e = &expr.Navigate{Node: p.node(f.of), Source: p.read(v), Role: f.role}
	default:
		e = &expr.Call{Node: p.node(f.of), Source: p.read(v), Operation: f.query}
	}
	if f.size {
		return p.integer(expr.Size, e)
	}
	return e
}

// variableAt gives the variable that an expression is, or nil.
func variableAt(e expr.Expr) *model.Variable {
	if read, ok := e.(*expr.Var); ok {
		return read.Variable
	}
	return nil
}

// walkReached visits each expression of an invariant, and of the queries and derived properties that it reads.
func walkReached(invariant *model.Invariant, visit func(expr.Expr)) {
	for _, code := range slices.DeleteFunc(expr.Reach(invariant.Code), func(code *model.Code) bool { return code.Broken }) {
		expr.Walk(code.Expr, visit)
	}
}
