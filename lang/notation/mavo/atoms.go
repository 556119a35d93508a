package mavo

import (
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/core/uncertain"
	"umlls/lang/core/value"
	"umlls/lang/notation/ocl"
	"umlls/lang/scan"
	"umlls/lang/source"
	"umlls/lang/syntax/complete"
)

// writtenLink is a link whose names are resolved once all the objects of its block are known.
type writtenLink struct {
	head *uncertain.Atom
	ends []model.Named
}

func (r *reader) atoms(m, outer *uncertain.Model, inRule bool) {
	failures := r.report.Failures
	var links []writtenLink
	r.block(func() {
		atom := r.marks(inRule)
		atom.Named = r.path("an object or a link")
		r.suggestObjects(atom.At, true, m, outer)
		defer func() { atom.Text = atom.MarksAt.To(r.last()) }()
		if scan.Accept(r.tokens, "(") {
			link := writtenLink{head: atom}
			for more := true; more; more = scan.Accept(r.tokens, ",") {
				link.ends = append(link.ends, r.name("the name of an object"))
			}
			r.expect(")")
			links = append(links, link)
			return
		}
		if !scan.Accept(r.tokens, ":") {
			r.fail("`:`", "`(`")
		}
		r.object(m, atom, inRule)
	})
	m.Broken = r.report.Failures > failures || outer != nil && outer.Broken
	for _, link := range links {
		r.link(m, outer, link)
	}
}

func (r *reader) marks(inRule bool) *uncertain.Atom {
	first := *r.tokens.Peek()
	atom, letters := &uncertain.Atom{}, ""
	if scan.Accept(r.tokens, "[") {
		for len(letters) < scan.MaxNesting && !scan.StartsLine(r.tokens) &&
			(r.at("?") || r.tokens.Peek().Type == scan.Ident && scan.Ahead(r.tokens, 1).Value != ":") {
			letters += r.tokens.Next().Value
		}
		r.expect("]")
		r.report.Refer(r.span(first).To(r.last()), atom)
	}
	atom.MarksAt = r.Source.Span(first.Pos.Offset, r.tokens.Peek().Pos.Offset)
	left := letters
	for _, axis := range uncertain.Axes {
		for _, mark := range []uncertain.Mark{uncertain.Strict, uncertain.Loose, uncertain.Either} {
			letter := axis.Letter(mark)
			if inRule && len(letters) == len(atom.Marks) && letters[axis:axis+1] == letter ||
				!inRule && mark != uncertain.Either && strings.Contains(left, letter) {
				atom.Marks[axis], left = mark, strings.Replace(left, letter, "", 1)
				break
			}
		}
	}
	at := r.span(first).To(r.last())
	if first.Value != "[" {
		at = r.span(first)
	}
	if inRule && (left != "" || letters == "") {
		r.report.Errorf(at, source.Syntax, "an atom of a rule needs three letters in brackets: E, M or ?, then P, S or ?, then C, V or ?")
	} else if left != "" {
		r.report.Errorf(at, source.Syntax,
			"`%s` is no annotation: write M for maybe, S for a set and V for a variable, each at most once", letters)
	}
	return atom
}

func (r *reader) object(m *uncertain.Model, atom *uncertain.Atom, inRule bool) {
	name := r.path("a class")
	r.report.Suggest(name.At, func() []source.Suggestion { return complete.Classes(r.Metamodel) })
	atom.Class, _ = r.Metamodel.Types[name.Name].(*model.Class)
	switch class := atom.Class; {
	case class == nil && inRule && name.Name == "Any":
	case class == nil && r.Metamodel.Hides(name.Name):
		r.report.Failures++
	case class == nil:
		r.report.Unknown(name.At, func() []string { return slices.Sorted(maps.Keys(r.Metamodel.Types)) }, "%s has no class `%s`",
			r.Metamodel.Name, name.Name)
	case class.Kind != model.PlainClass:
		r.report.Errorf(name.At, source.Type, "%s is %s, which has no objects", class.Name, source.WithArticle(class.Kind))
	case class.Association != nil:
		r.report.Errorf(name.At, source.Unsupported, "an atom cannot stand for an object of the association class %s", class.Name)
	default:
		r.report.Refer(name.At, class)
	}
	if earlier := m.Object(atom.Name); earlier != nil {
		r.report.Add(source.Errorf(atom.At, source.WellFormedness, "`%s` is declared twice", atom.Name).See(earlier.At, "the other one"))
	} else {
		m.Atoms = append(m.Atoms, atom)
	}
	r.report.Refer(atom.At, atom)
	if r.at("{") {
		r.block(func() {
			for more := true; more; more = scan.Accept(r.tokens, ",") {
				r.setting(atom, name.Name == "Any")
			}
		})
	}
}

func (r *reader) setting(atom *uncertain.Atom, ofAny bool) {
	name := r.name("an attribute")
	r.report.Suggest(name.At, func() []source.Suggestion { return attributes(atom.Class) })
	r.expect("=")
	var attribute *model.Property
	var of model.Type
	if atom.Class != nil {
		if attribute = atom.Class.Attribute(name.Name); attribute != nil {
			of = attribute.Type
			r.report.Refer(name.At, attribute)
		}
	}
	start := r.span(*r.tokens.Peek())
	v, understood := r.literal(of)
	at := start.To(r.last())
	switch {
	case atom.Class == nil && ofAny:
		r.report.Errorf(name.At, source.Unresolved, "`Any` has no attributes")
	case atom.Class == nil:
	case attribute == nil:
		r.report.Unknown(name.At, atom.Class.FeatureNames, "%s has no attribute `%s`", atom.Class.Name, name.Name)
	case !uncertain.Settable(attribute):
		r.report.Errorf(name.At, source.Unsupported, "an atom can state only a stored Boolean, number, String or literal, and %s is none",
			attribute.FullName())
	case !understood || v != nil && !model.Conforms(value.TypeOf(v), of):
		r.report.Errorf(at, source.Type, "`%s` is no value of %s, which is of type %s", at.Excerpt(40), attribute.FullName(), of)
	case slices.ContainsFunc(atom.Settings, func(s uncertain.Setting) bool { return s.Attribute == attribute }):
		r.report.Errorf(name.At, source.WellFormedness, "%s.%s has a value already", atom.Name, name.Name)
	default:
		atom.Settings = append(atom.Settings, uncertain.Setting{Attribute: attribute, Value: v})
	}
}

func (r *reader) literal(of model.Type) (v value.Value, understood bool) {
	negative := scan.Accept(r.tokens, "-")
	switch token := *r.tokens.Peek(); {
	case token.Type == scan.Int || token.Type == scan.Real:
		return r.number(negative), true
	case negative:
		r.fail("a number")
	case token.Type == scan.String:
		return value.String(scan.Unquote(r.tokens.Next().Value)), true
	}
	scan.Accept(r.tokens, "#")
	name := r.path("a value")
	r.report.Suggest(name.At, func() []source.Suggestion { return values(of, name.Name) })
	if enum, isEnum := of.(*model.Enum); isEnum {
		qualifier, last := splitLast(name.Name)
		if literal := enum.Literal(last); literal != nil && (qualifier == "" || r.Metamodel.Types[qualifier] == of) {
			r.report.Refer(name.At.File.Span(name.At.End-len(last), name.At.End), literal)
			if qualifier != "" {
				r.report.Refer(name.At.File.Span(name.At.Start, name.At.Start+len(qualifier)), enum)
			}
			return value.Enum{Literal: literal}, true
		}
	}
	v, understood = map[string]value.Value{"true": value.True, "false": value.False, "null": nil}[name.Name]
	return v, understood
}

// number reads a decimal or, for a Real that none spells, a quotient.
func (r *reader) number(negative bool) value.Value {
	token := *r.tokens.Next()
	if negative {
		token.Value = "-" + token.Value
	}
	n := numberOf(token)
	if !scan.Accept(r.tokens, "/") {
		return n
	}
	if divisor := *r.tokens.Peek(); divisor.Type != scan.Int || strings.Trim(divisor.Value, "0") == "" {
		r.fail("a whole number above 0")
	}
	divisor := numberOf(*r.tokens.Next())
	return value.Exactly(new(big.Rat).Quo(value.AsRat(n), value.AsRat(divisor)))
}

func numberOf(token scan.Token) value.Value {
	number, err := ocl.LiteralOf(token)
	if err != nil {
		panic(err)
	}
	return number.Value
}

func splitLast(path string) (qualifier, last string) {
	if i := strings.LastIndex(path, "::"); i >= 0 {
		return path[:i], path[i+len("::"):]
	}
	return "", path
}

func (r *reader) link(m, outer *uncertain.Model, written writtenLink) {
	ends, places := make([]*uncertain.Atom, len(written.ends)), slices.Clone(written.ends)
	for i, name := range written.ends {
		r.suggestObjects(name.At, false, m, outer)
		if outer != nil && m.Object(name.Name) == nil && outer.Object(name.Name) != nil {
			shared := outer.Object(name.Name)
			m.Atoms = append(m.Atoms, &uncertain.Atom{Named: shared.Named, Marks: shared.Marks, Class: shared.Class})
		}
		ends[i] = r.objectIn(m, name)
	}
	if slices.Contains(ends, nil) || m.Broken && slices.ContainsFunc(ends, func(end *uncertain.Atom) bool { return end.Class == nil }) {
		return
	}
	head := written.head
	a, backwards := r.association(head.Named, ends[0].Class)
	switch {
	case a == nil:
		return
	case !uncertain.Linkable(a):
		r.report.Errorf(head.At, source.Unsupported,
			"an atom cannot stand for a link of %s, which is derived, qualified, an association class, or has over 6 ends", a.Name)
		return
	case len(ends) != len(a.Ends):
		r.report.Errorf(head.At, source.Type, "%s has %s, and this link has %d", a.Name, source.Count(len(a.Ends), "end"), len(ends))
		return
	case backwards:
		slices.Reverse(ends)
		slices.Reverse(places)
	}
	for i, end := range a.Ends {
		if class := ends[i].Class; class != nil && !class.Is(end.Class()) {
			r.report.Errorf(places[i].At, source.Type, "%s is of class %s, but %s needs one of class %s",
				ends[i].Name, class.Name, end.FullName(), end.Class().Name)
		}
	}
	head.Name, head.Association, head.Ends = uncertain.NewLink(a, head.Marks, ends...).Name, a, ends
	m.Atoms = append(m.Atoms, head)
}

// association resolves the name of an association, or of a role that leads from a link's first object to its second.
func (r *reader) association(name model.Named, first *model.Class) (a *model.Association, backwards bool) {
	qualifier, last := splitLast(name.Name)
	if a = r.Metamodel.AssociationsByName[name.Name]; a != nil && qualifier == "" {
		r.report.Refer(name.At, a)
		return a, false
	}
	if qualifier != "" {
		first, _ = r.Metamodel.Types[qualifier].(*model.Class)
	}
	if first != nil {
		for _, role := range first.Roles(last) {
			if len(role.Association.Ends) == 2 {
				r.report.Refer(name.At, role.Symbol())
				return role.Association, role.From == 1
			}
		}
	}
	if r.Metamodel.Hides(last) {
		r.report.Failures++
		return nil, false
	}
	known, owner := slices.Sorted(maps.Keys(r.Metamodel.AssociationsByName)), ""
	if first != nil {
		known, owner = append(known, first.FeatureNames()...), fmt.Sprintf(", and %s has no stored role of that name", first.Name)
	}
	r.report.Unknown(name.At, func() []string { return known }, "%s has no association `%s`%s", r.Metamodel.Name, name.Name, owner)
	return nil, false
}
