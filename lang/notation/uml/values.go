package uml

import (
	"math/big"
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/syntax/xmi"
)

// literalText is what a value specification says. A number or a Boolean that is its type's default is not written.
func literalText(e *xmi.Element) (text string, written bool) {
	given := e.Get("value")
	if child := e.Child("value"); child != nil && child.Attribute("xsi", "nil") != nil {
		return "", false
	}
	switch kind := kindOf(e); {
	case given.Present():
		return given.Text, true
	case kind == "LiteralBoolean":
		return "false", true
	case kind == "LiteralInteger" || kind == "LiteralReal" || kind == "LiteralUnlimitedNatural":
		return "0", true
	}
	return "", false
}

// constant reads a literal as a value of a type, whatever kind of literal the editor chose to store it in.
func (r *reader) constant(e *xmi.Element, of model.Type) (v value.Value, known bool) {
	enum, _ := of.(*model.Enum)
	switch kindOf(e) {
	case "LiteralNull":
		return nil, true
	case "InstanceValue":
		literal := r.literals[r.one(e, "instance")]
		return value.Enum{Literal: literal}, literal != nil && literal.Enum == enum
	}
	text, written := literalText(e)
	if !written {
		return nil, false
	}
	if of == model.String {
		return value.String(text), true
	}
	switch text = strings.TrimSpace(text); {
	case enum != nil:
		literal := enum.Literal(strings.TrimPrefix(text, enum.Name+"::"))
		return value.Enum{Literal: literal}, literal != nil
	case of == model.Boolean:
		return value.Bool(strings.EqualFold(text, "true")), strings.EqualFold(text, "true") || strings.EqualFold(text, "false")
	case of == model.UnlimitedNatural && text == "*":
		return value.Unlimited{}, true
	case of == model.Real:
		return value.ParseDecimal(text)
	case model.IsNumber(of):
		if number, ok := new(big.Int).SetString(text, 10); ok {
			return value.Integer(number), true
		}
	}
	return nil, false
}
