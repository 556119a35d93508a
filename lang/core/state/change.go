package state

import (
	"umlls/lang/core/model"
	"umlls/lang/core/value"
)

// ChangeKind says what a Change does.
type ChangeKind uint8

// The kinds of change.
const (
	SetValue ChangeKind = iota
	AddLink
	RemoveLink
	AddObject
)

// Change is one step of a state's repair. The front end that owns the state's file writes it in its own syntax.
type Change struct {
	Kind ChangeKind
	// Object gets the Value for its Attribute, or is added.
	Object    *value.Object
	Attribute *model.Property
	Value     value.Value
	Link      *Link
}
