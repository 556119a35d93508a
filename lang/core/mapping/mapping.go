// Package mapping is the core's model-to-model transformations: rules that match source
// objects and make target objects, with inheritance between rules spelt out. It must not know
// any notation's syntax, or how a rule is verified.
//
// Expressions are those of package expr and the four kinds here. Their variables have no slots,
// and one whose type is only known at run time has the type model.Broken.
package mapping

import (
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/source"
)

// Metamodel is a model under the name that a module gives it. A source and a target never share their classes.
type Metamodel struct {
	model.Named
	// Model is nil if it was not found.
	Model *model.Model
}

// Module is a set of rules that run together.
type Module struct {
	model.Named
	Sources, Targets []*Metamodel
	// Rules includes those of the modules that it uses.
	Rules []*Rule
	// Helpers includes those of the libraries that it uses.
	Helpers []*Helper
	// Refining says that the target is the source, changed where a rule matches.
	Refining bool
	// SiblingsConflict says that two rules which extend the same one must not match the same objects. Else the first wins.
	SiblingsConflict bool
	// ShortCircuits says that `and`, `or` and `implies` skip a second operand that cannot change their value.
	ShortCircuits bool
	// Partial says that some rule or helper could not be read, so it may do anything.
	Partial bool
	// Usage is what the rules read and write, with all the helpers that they call.
	Usage Usage
}

// Usage is what some code touches.
type Usage struct {
	Classes map[*model.Class]bool
	Read    map[*model.Property]bool
	// ReadNames holds the features that are read on a value of an unknown type, and Assigned
	// those that statements set. The name "*" stands for any feature.
	ReadNames, Assigned map[string]bool
	// Reflects says that some of those are set by reflection, so that no rule lists them among its Assignments.
	Reflects bool
}

// Kind says what starts a rule.
type Kind uint8

// The kinds of rule.
const (
	Matched Kind = iota // runs once for each match
	Lazy                // runs when it is called with a match
	Called              // runs when it is called with any arguments
)

// Rule makes target objects from its inputs.
type Rule struct {
	model.Named
	Kind     Kind
	Abstract bool
	// Untraced says that no source object stands for what the rule makes.
	Untraced bool
	// Automatic marks a called rule that runs once, before or after all others.
	Automatic bool
	// Unique marks a lazy rule that gives the same objects whenever it is called with the same match.
	Unique bool
	// Assignments holds the statements of the rule that set a feature, other than as one of its bindings.
	Assignments []Assignment
	// Stops, if set, says why every run is likely to fail before it ends.
	Stops string
	// Broken marks a rule with an error.
	Broken  bool
	Parents []*Rule
	Inputs  []*model.Variable
	// From names, for each input, the only models in which it is matched. It is empty for all.
	From []string
	// Filters must all hold of a match.
	Filters  []expr.Expr
	Locals   []Local
	Elements []*Element
	// Result is what a call gives, if that is one of the elements.
	Result *Element
	// GivesNothing says that a call has no value.
	GivesNothing bool
	// Statements holds what the rule's statements evaluate, under their conditions and in their loops. The values mean nothing.
	Statements []expr.Expr
	// Calls holds the places that call the rule.
	Calls map[source.Span]bool
}

// SymbolKind implements model.Declaration.
func (*Rule) SymbolKind() source.Kind { return source.KindRule }

// Signature is the declaration in one line.
func (r *Rule) Signature() string {
	text := [...]string{"rule ", "lazy rule ", "called rule "}[r.Kind] + r.Name
	for i, input := range r.Inputs {
		text += map[bool]string{true: " from ", false: ", "}[i == 0] + input.Signature()
	}
	for i, element := range r.Elements {
		text += map[bool]string{true: " to ", false: ", "}[i == 0] + element.Variable.Signature()
	}
	return text
}

// Extends reports whether the rule inherits from another, directly or not.
func (r *Rule) Extends(other *Rule) bool {
	return slices.ContainsFunc(r.Parents, func(parent *Rule) bool { return parent == other || parent.Extends(other) })
}

// Local names a value for the whole of a rule.
type Local struct {
	Variable *model.Variable
	Value    expr.Expr
}

// Element is an object that a rule makes. A source object stands for the first one of the rule that matches it.
type Element struct {
	Variable *model.Variable
	// Class is nil if it is not known.
	Class *model.Class
	// At is the name with its type.
	At source.Span
	// Each, if set, is a collection, for each member of which one object is made.
	Each     *Local
	Bindings []*Binding
	// Misspelt says that a binding names no feature of the class, so it may be meant for any.
	Misspelt bool
	// StandsFor, if set, is an input that stands for this element, whatever its place.
	StandsFor *model.Variable
}

// Binding gives a feature of an element its values.
type Binding struct {
	At      source.Span
	Feature *model.Property
	Value   expr.Expr
	// Verbatim keeps source objects as they are, and does not put their targets in their place.
	Verbatim bool
}

// Assignment is a statement that sets the feature of some name. A run may perform it any number of times.
type Assignment struct {
	Name string
	// Element and Binding are set if it links an element of the rule itself.
	Element *Element
	Binding *Binding
}

// Helper is a query that a module defines.
type Helper struct {
	model.Named
	// Self is nil for a helper of the module itself.
	Self       *model.Variable
	Parameters []*model.Variable
	Result     model.Type
	Body       expr.Expr
	// Heading is the declaration up to its body.
	Heading source.Span
}

// ValueType is the type of the result.
func (h *Helper) ValueType() model.Type { return h.Result }

// SymbolKind implements model.Declaration.
func (*Helper) SymbolKind() source.Kind { return source.KindOperation }

// Signature is the declaration in one line.
func (h *Helper) Signature() string { return h.Heading.Excerpt(160) }

type (
	// HelperCall runs one helper. Source is nil for a helper of the module.
	HelperCall struct {
		expr.Node
		Helper    *Helper
		Source    expr.Expr
		Arguments []expr.Expr
	}

	// RuleCall runs a lazy or called rule, and gives its result.
	RuleCall struct {
		expr.Node
		Rule      *Rule
		Arguments []expr.Expr
	}

	// Unmodelled has a value that only a run can tell. It is defined, and can be worked out if all its operands are.
	Unmodelled struct {
		expr.Node
		Operands []expr.Expr
	}

	// Lookup gives the element of some name that the rule which matches a source object has made.
	Lookup struct {
		expr.Node
		Source expr.Expr
		Name   string
	}
)

// Features lists the attributes of a class and the ends that it can navigate to, inherited ones first.
func Features(class *model.Class) []*model.Property {
	features := slices.Clone(class.AllAttributes())
	for _, owner := range slices.Backward(class.Lineage()) {
		for _, role := range owner.OwnRoles() {
			if end := EndOf(role); end != nil {
				features = append(features, end)
			}
		}
	}
	return features
}

// EndOf gives the end that a role leads to, or nil unless it is a declared end of a binary association.
func EndOf(role *model.Role) *model.Property {
	ends := role.Association.Ends
	if len(ends) != 2 || role.From == model.LinkObject || role.To == model.LinkObject || ends[role.To].Implicit {
		return nil
	}
	return role.Association.Ends[role.To]
}

// Alike reports whether a class is a kind of another, where the two may come from two readings of one file.
func Alike(class, other *model.Class) bool {
	return slices.ContainsFunc(class.Lineage(), func(c *model.Class) bool { return c == other || c.At.Known() && c.At == other.At })
}
