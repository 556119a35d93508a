package ocl

import (
	"umlls/lang/scan"
	"umlls/lang/source"
)

// SplitStatus splits an invariant that ends in `Tuple{status = ..., message = ...}`, with or without `.status`,
// into its condition and its message. For any other, the message is nil.
func SplitStatus(e Expr) (status, message Expr) {
	switch e := e.(type) {
	case *grouped:
		if status, message = SplitStatus(e.inner); message != nil {
			return status, message
		}
	case *let:
		if status, message = SplitStatus(e.body); message != nil {
			return &let{e.Extent, e.variables, status}, &let{e.Extent, e.variables, message}
		}
	case *conditional:
		then, thenMessage := SplitStatus(e.then)
		otherwise, otherMessage := SplitStatus(e.otherwise)
		orNull := func(message Expr) Expr {
			if message == nil {
				return &Literal{Extent: e.Extent}
			}
			return message
		}
		if thenMessage != nil || otherMessage != nil {
			return &conditional{e.Extent, e.condition, then, otherwise},
				&conditional{e.Extent, e.condition, orNull(thenMessage), orNull(otherMessage)}
		}
	case *Access:
		if tuple, ok := e.Source.(*tupleLiteral); ok && e.Plain() && e.Name.Text == "status" {
			if status, message = SplitStatus(tuple); message != nil {
				return status, message
			}
		}
	case *tupleLiteral:
		rest := &tupleLiteral{Extent: e.Extent}
		for _, part := range e.parts {
			if part.Name.Text == "status" && status == nil {
				status = part.Init
				continue
			}
			rest.parts = append(rest.parts, part)
			if part.Name.Text == "message" {
				message = &Access{Extent: e.Extent, Source: rest, Name: part.Name}
			}
		}
		if status != nil && message != nil {
			return status, message
		}
	}
	return e, nil
}

// Equation is the expression `name = value`, at the place of the value. Several values are compared in any order.
func Equation(name string, value Expr, several bool) Expr {
	at, start := Extent{value.Range()}, source.Range{Start: value.Range().Start, End: value.Range().Start}
	sides := []Expr{&Access{Extent: Extent{start}, Name: Name{name, start}}, value}
	for i, side := range sides {
		if several {
			sides[i] = &Access{Extent: Extent{side.Range()}, Source: side, Link: scan.Token{Value: "->"}, Name: Name{"asBag", start}, Called: true}
		}
	}
	return &operation{at, scan.Token{Value: "="}, sides}
}
