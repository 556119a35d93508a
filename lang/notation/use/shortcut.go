package use

import (
	"umlls/lang/core/action"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/notation/ocl"
	"umlls/lang/scan"
	"umlls/lang/source"
)

// shortcut lowers the three commands that make up nearly all of a large script, ten
// times faster than the grammar: creating a named object, setting an attribute to
// a constant, and linking two named objects. It gives nil for anything else, and
// for anything wrong, so every message still comes from the one full route.
func (s *Session) shortcut(at source.Span) action.Stmt {
	q := quick{Session: s, at: at, scanner: lexicon.Scan(at.Text())}
	q.advance()
	references := len(s.Report.References)
	var lowered action.Stmt
	switch q.token.Value {
	case "new":
		lowered = q.newObject()
	case "create":
		lowered = q.createObject()
	case "insert":
		lowered = q.insert()
	default:
		lowered = q.set()
	}
	if q.declined || !q.token.EOF() {
		s.Report.References = s.Report.References[:references]
		return nil
	}
	return lowered
}

// quick reads a command and notes any doubt.
type quick struct {
	*Session
	at       source.Span
	scanner  scan.Scanner
	token    scan.Token
	first    int
	last     int
	declined bool
}

// advance moves on, and gives the place of the token that it leaves.
func (q *quick) advance() source.Span {
	passed := source.Piece{File: q.at.File, Offset: q.at.Start}.Span(scan.RangeOf(q.token))
	if q.token.Value != "" {
		if q.last == 0 {
			q.first = passed.Start
		}
		q.last = passed.End
	}
	q.token = q.scanner.Token()
	return passed
}

func (q *quick) require(holds bool) bool {
	q.declined = q.declined || !holds
	return !q.declined
}

func (q *quick) expect(text string) {
	if q.require(q.token.Value == text) {
		q.advance()
	}
}

func (q *quick) name() (string, source.Span) {
	name := q.token.Value
	q.require(q.token.Type == scan.Ident)
	return name, q.advance()
}

func (q *quick) node() action.Node { return action.Node{At: q.at.File.Span(q.first, q.last)} }

func (q *quick) class() *model.Class {
	name, at := q.name()
	class, _ := q.Model.Types[name].(*model.Class)
	if q.require(class != nil && class.Kind == model.PlainClass && !class.Abstract && class.Association == nil) {
		q.Report.Refer(at, class)
	}
	return class
}

func (q *quick) newObject() action.Stmt {
	q.advance()
	class := q.class()
	q.expect("(")
	name := q.constant(model.String)
	q.expect(")")
	if q.declined {
		return nil
	}
	return &action.Create{Node: q.node(), Class: class, Name: name, NameAt: withoutQuotes(name.Span())}
}

func (q *quick) createObject() action.Stmt {
	q.advance()
	name, at := q.name()
	q.expect(":")
	class := q.class()
	literal := &expr.Literal{Node: expr.Node{At: at, Of: model.String}, Value: value.String(name)}
	return &action.Create{Node: q.node(), Class: class, Name: literal, NameAt: at}
}

func (q *quick) object() (expr.Expr, *model.Class) {
	name, at := q.name()
	of, symbol := q.Globals.Lookup(name, false)
	class, _ := of.(*model.Class)
	if q.require(class != nil && class.Kind == model.PlainClass) {
		q.Report.Refer(at, symbol)
	}
	return &expr.Global{Node: expr.Node{At: at, Of: of}, Name: name}, class
}

func (q *quick) constant(want model.Type) expr.Expr {
	literal, err := ocl.LiteralOf(q.token)
	if !q.require(literal != nil && err == nil && model.Conforms(value.TypeOf(literal.Value), want) && !ocl.Garbled(q.token.Value)) {
		return nil
	}
	v, fits := ocl.Constant(literal.Value, q.Model.Floats)
	if !q.require(fits) {
		return nil
	}
	return &expr.Literal{Node: expr.Node{At: q.advance(), Of: value.TypeOf(v)}, Value: v}
}

func (q *quick) set() action.Stmt {
	if q.token.Value == "set" {
		q.advance()
	}
	object, class := q.object()
	q.expect(".")
	name, at := q.name()
	q.expect(":=")
	if q.declined {
		return nil
	}
	attribute := class.Attribute(name)
	if !q.require(attribute != nil && attribute.Derive == nil && attribute.Type != model.Broken) {
		return nil
	}
	q.Report.Refer(at, attribute)
	constant := q.constant(attribute.Type)
	return &action.Set{Node: q.node(), Object: object, Property: attribute, Value: constant}
}

func (q *quick) insert() action.Stmt {
	q.advance()
	q.expect("(")
	first, firstClass := q.object()
	q.expect(",")
	second, secondClass := q.object()
	q.expect(")")
	q.expect("into")
	name, at := q.name()
	a := q.Model.AssociationsByName[name]
	fits := func(class *model.Class, end *model.Property) bool {
		return class.Is(end.Class()) && end.Qualifiers == nil
	}
	if q.declined || !q.require(a != nil && len(a.Ends) == 2 && a.Class == nil && !a.Computed() &&
		fits(firstClass, a.Ends[0]) && fits(secondClass, a.Ends[1])) {
		return nil
	}
	q.Report.Refer(at, a)
	return &action.Link{Node: q.node(), Association: a, Ends: []action.LinkEnd{{Object: first}, {Object: second}}}
}
