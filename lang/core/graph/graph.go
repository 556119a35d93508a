// Package graph is the core's graph rules: a pattern to find, and what to delete,
// create and set where it is found. It lowers a rule to an operation, whose
// parameters are the match and whose precondition is the pattern, so that one
// analysis serves both. It must not know any notation's syntax, or solving.
package graph

import (
	"slices"
	"strings"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/source"
)

// Rule is a graph rule. Its variables share one frame: slot 0 is unused, the
// match's objects follow in their order, then the arguments, then all others.
type Rule struct {
	model.Named
	Whole   source.Span
	Dialect model.Dialect
	Slots   int

	Match Pattern
	// Arguments are the values that whoever applies the rule gives.
	Arguments []*model.Variable

	Delete []Object
	Unlink []Link
	Create []Object
	Link   []Link
	Set    []Update
	// Each holds the inner rules. They share the frame, and are applied with this one at all matches that extend its own.
	Each []*Rule

	// DPO refuses a match in which a deleted object has a link that the match lacks.
	DPO bool
	// Overlapping lets two variables stand for one object.
	Overlapping bool
	// Displacing lets a new link take the place of one that leaves it no room, as in EMF.
	Displacing bool

	// Broken marks a rule with an error.
	Broken bool
	// Unknown, if set, says that a part of the rule is left out. It completes "it is unknown, because ...".
	Unknown string
}

// SymbolKind implements model.Declaration.
func (*Rule) SymbolKind() source.Kind { return source.KindRule }

// Signature is the rule's head, with the objects that it matches.
func (r *Rule) Signature() string {
	var inputs []string
	for _, v := range r.inputs() {
		inputs = append(inputs, v.Signature())
	}
	return "rule " + r.Name + "(" + strings.Join(inputs, ", ") + ")"
}

func (r *Rule) inputs() []*model.Variable {
	var inputs []*model.Variable
	for _, object := range r.Match.Objects {
		inputs = append(inputs, object.Variable)
	}
	return append(inputs, r.Arguments...)
}

// Creates reports whether a variable stands for an object that the rule makes.
func (r *Rule) Creates(v *model.Variable) bool { return declares(r.Create, v) }

// Deletes reports whether a variable stands for an object that the rule removes.
func (r *Rule) Deletes(v *model.Variable) bool { return declares(r.Delete, v) }

func declares(objects []Object, v *model.Variable) bool {
	return slices.ContainsFunc(objects, func(o Object) bool { return o.Variable == v })
}

// Object is an item that names an object.
type Object struct {
	Variable *model.Variable
	At       source.Span
}

// Class is the class that the object is a kind of.
func (o Object) Class() *model.Class { return ClassOf(o.Variable) }

// ClassOf is the class of a variable that stands for an object, or nil.
func ClassOf(v *model.Variable) *model.Class {
	class, _ := v.Type.(*model.Class)
	return class
}

// Link is an item that names a link.
type Link struct {
	Association *model.Association
	Ends        []*model.Variable
	At          source.Span
	// Label is how a message names it, if not by its association.
	Label string
}

// LinkTo is the binary link that puts one object at an end, as seen from another.
func LinkTo(from *model.Variable, end *model.Property, to *model.Variable) Link {
	ends := make([]*model.Variable, 2)
	ends[1-end.Index], ends[end.Index] = from, to
	return Link{Association: end.Association, Ends: ends}
}

// Same reports whether two items name one link.
func (l Link) Same(other Link) bool {
	return l.Association == other.Association && slices.Equal(l.Ends, other.Ends)
}

func (l Link) String() string {
	if l.Label != "" {
		return l.Label
	}
	names := make([]string, len(l.Ends))
	for i, end := range l.Ends {
		names[i] = end.Name
	}
	name := l.Association.Name
	if reference := l.Association.Reference(); reference != nil {
		name = reference.Name
	} else if l.Association.Reversed {
		slices.Reverse(names)
	}
	return name + "(" + strings.Join(names, ", ") + ")"
}

// Update gives an attribute a value. The value is taken in the matched state, unless it uses a new object.
type Update struct {
	Object    *model.Variable
	Attribute *model.Property
	Value     expr.Expr
	At        source.Span
}

// Pattern is some objects beside those of the patterns around it, with what must hold of all of them.
type Pattern struct {
	At         source.Span
	Objects    []Object
	Links      []Link
	Conditions []expr.Expr
	Nested     []Formula
}

// Formula says that a Pattern is found or, without one, joins other formulas with Not, And, Or or Xor.
type Formula struct {
	Pattern  *Pattern
	Op       expr.Op
	Operands []Formula
}

// Forbid says that a pattern is not found.
func Forbid(p *Pattern) Formula { return Formula{Op: expr.Not, Operands: []Formula{{Pattern: p}}} }

// Forbidden is the pattern that a formula forbids, or nil.
func (f Formula) Forbidden() *Pattern {
	if f.Pattern == nil && f.Op == expr.Not {
		return f.Operands[0].Pattern
	}
	return nil
}
