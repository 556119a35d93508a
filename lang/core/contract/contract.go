// Package contract knows what the postconditions of an operation without a body let a call change (its frame), and
// which actions they suggest. The frame is that of Cabot, Clarisó and Riera, "Verifying UML/OCL Operation Contracts":
// nothing changes but what is named outside `@pre`. The package must not know any notation, or how to solve or evaluate.
package contract

import (
	"slices"
	"strings"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/repair"
	"umlls/lang/source"
)

// Contract is the frame of an operation. Its code has the inputs of a postcondition, and is evaluated as one is.
type Contract struct {
	Operation *model.Operation
	// Inputs holds self, the parameters, and the result if there is one.
	Inputs    []*model.Variable
	Dialect   model.Dialect
	Places    []*Place
	Creations []*Creation
	// Destroys lists the classes whose objects may go.
	Destroys []*model.Class
	// Unfollowed, if set, names a change that the postconditions allow and the frame leaves out.
	Unfollowed string
	// Relinks lists the associations among those changes, and CreatesAny says that a new object of any class is one.
	Relinks    []*model.Association
	CreatesAny bool
	// Partial says that the postconditions are too large to be read whole.
	Partial bool

	// posts holds the postconditions over Inputs, without `let`.
	posts []expr.Expr
}

// Place is a property that may change on some objects.
type Place struct {
	// Property is an attribute, or the far end of a binary association.
	Property *model.Property
	// Objects gives an object or a collection of them.
	Objects *model.Code
	// Only, if set, lists the inputs that are the only partners which the object can gain or lose.
	Only []*model.Variable
	// Inherits marks a static attribute that is not named. Objects gives the new objects, which take the value of the others.
	Inherits bool
}

// Creation is some objects that may be new.
type Creation struct {
	Class *model.Class
	// Objects gives them. It is nil if any object of the class may be new.
	Objects *model.Code
}

// Many reports whether there can be more than one.
func (c *Creation) Many() bool { return c.Objects == nil || model.IsCollection(c.Objects.Expr.Type()) }

// Unimplemented reports whether the model gives an operation of a class no body.
func Unimplemented(op *model.Operation) bool {
	ofClass := op.Owner != nil && op.Owner.Kind == model.PlainClass
	return ofClass && op.Body == nil && op.Query == nil && !op.Broken && !op.Initialises && !op.Finalises && !op.HasBrokenCondition()
}

// Is reports whether an operation has a postcondition and no body.
func Is(op *model.Operation) bool { return len(op.Post) > 0 && Unimplemented(op) }

// Inputs lists the receiver and the parameters of an operation of a class.
func Inputs(op *model.Operation) []*model.Variable {
	return append([]*model.Variable{{Named: model.Named{Name: "self"}, Type: op.Owner}}, op.Parameters...)
}

// Of gives the frame of an operation of a class. A postcondition with an error names nothing.
func Of(op *model.Operation) *Contract {
	c := &Contract{Operation: op, Inputs: Inputs(op)}
	if op.Result != nil {
		c.Inputs = append(c.Inputs, &model.Variable{Named: model.Named{Name: "result"}, Type: op.Result, Slot: len(c.Inputs)})
	}
	r := &reader{Contract: c}
	for _, post := range op.Post {
		c.Dialect = post.Code.Dialect
		c.posts = append(c.posts, r.instance(post.Code, c.inputValues()...))
	}
	if !op.ReadOnly {
		r.readAll()
	}
	return c
}

// OwnAttributes lists the attributes that may change on the receiver, whatever the call.
func (c *Contract) OwnAttributes() (attributes []*model.Property) {
	for _, place := range c.Places {
		isOwn := variableOf(place.Objects.Expr) == c.Inputs[0] || place.Property.Static && !place.Inherits
		if isOwn && place.Property.Association == nil {
			attributes = append(attributes, place.Property)
		}
	}
	return attributes
}

func (c *Contract) inputValues() (inputs []expr.Expr) {
	for _, v := range c.Inputs {
		inputs = append(inputs, repair.Read(v))
	}
	return inputs
}

// result is nil if the operation has none.
func (c *Contract) result() *model.Variable {
	if c.Operation.Result == nil {
		return nil
	}
	return c.Inputs[len(c.Inputs)-1]
}

// Code makes code of an expression over the inputs.
func (c *Contract) Code(e expr.Expr, dialect model.Dialect) *model.Code {
	code := &model.Code{Dialect: dialect, Inputs: c.Inputs, Slots: len(c.Inputs)}
	code.Expr = repair.InFrame(e, &code.Slots)
	return code
}

// Steady reports whether an expression has the same value before a call and in every outcome.
func (c *Contract) Steady(e expr.Expr) bool {
	steady := !expr.Uses(e, c.result())
	expr.Walk(e, func(part expr.Expr) { steady = steady && !readsOutcome(part) })
	return steady
}

// readsOutcome reports whether a node itself looks at the state after the call.
func readsOutcome(e expr.Expr) bool {
	switch e := e.(type) {
	case *expr.Attribute:
		return !e.Pre
	case *expr.Navigate:
		return !e.Pre
	case *expr.AllInstances:
		return !e.Pre
	case *expr.Call:
		return !e.Pre
	case *expr.Apply:
		return e.Op == expr.IsNew
	case *expr.InState:
		return true
	}
	return false
}

// InWords says what a call may change.
func (c *Contract) InWords() string {
	var changed, deeds []string
	for _, place := range c.Places {
		objects := place.Objects.Expr
		name := "`" + place.Property.Name + "` of "
		switch path := pathOf(objects); {
		case place.Inherits:
			continue
		case place.Property.Static:
			name = "`" + place.Property.FullName() + "`"
		case path == "":
			name += "each " + model.MemberOf(objects.Type()).String() + " that they name it on"
		case model.IsCollection(objects.Type()):
			name += "each of `" + path + "`"
		default:
			name = "`" + path + "." + place.Property.Name + "`"
		}
		changed = append(changed, name)
	}
	var created, destroyed []string
	for _, creation := range c.Creations {
		created = append(created, creation.Class.Name)
	}
	for _, class := range c.Destroys {
		destroyed = append(destroyed, class.Name)
	}
	add := func(verb string, things []string) {
		if len(things) > 0 {
			deeds = append(deeds, verb+source.List(slices.Compact(things), "and", maxListed))
		}
	}
	add("change ", changed)
	add("create objects of ", created)
	add("destroy objects of ", destroyed)
	if c.Unfollowed != "" {
		deeds = append(deeds, "change "+c.Unfollowed)
	}
	if c.Operation.ReadOnly {
		return "It is a query, so a call changes nothing."
	} else if deeds == nil {
		return "By its postconditions, a call changes nothing."
	}
	return "By its postconditions, a call may " + strings.Join(deeds, ", and may ") + "."
}

const maxListed = 12

// pathOf writes an expression that only leads from an input or a class along properties, or gives "".
func pathOf(e expr.Expr) string {
	step := func(from expr.Expr, name string, pre bool) string {
		path := pathOf(from)
		if path == "" {
			return ""
		} else if pre {
			name += "@pre"
		}
		return path + "." + name
	}
	switch e := unconverted(repair.Uncast(e)).(type) {
	case *expr.Var:
		return e.Variable.Name
	case *expr.Attribute:
		return step(e.Source, e.Property.Name, e.Pre)
	case *expr.Navigate:
		return step(e.Source, e.Role.Name, e.Pre)
	case *expr.AllInstances:
		return e.Class.Name + ".allInstances()"
	}
	return ""
}
