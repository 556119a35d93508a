package uml

import (
	"strconv"

	"umlls/lang/core/model"
	"umlls/lang/source"
	"umlls/lang/syntax/xmi"
)

// editable lets a repair change a property's multiplicity in the XML.
func editable(p *model.Property, e *xmi.Element) {
	p.MultiplicityAt = e.At
	p.SetMultiplicity = func(to model.Multiplicity) []source.Edit { return boundEdits(e, p.Multiplicity, to) }
}

// boundEdits changes only the bounds that differ. It gives nil if one of those is no literal.
func boundEdits(e *xmi.Element, from, to model.Multiplicity) []source.Edit {
	if len(to) != 1 {
		return nil
	}
	var edits []source.Edit
	var added []string
	for _, side := range []struct {
		tag, kind string
		from, to  int
	}{{"lowerValue", "LiteralInteger", from.Lower(), to.Lower()}, {"upperValue", "LiteralUnlimitedNatural", from.Upper(), to.Upper()}} {
		text := strconv.Itoa(side.to)
		if side.to == model.Many {
			text = "*"
		}
		switch written := e.Child(side.tag); {
		case side.from == side.to:
		case written == nil:
			added = append(added, "<"+side.tag+" "+typeAttribute(e, side.kind)+` value="`+text+`"/>`)
		case kindOf(written) == side.kind || kindOf(written) == "LiteralString" || kindOf(written) == "LiteralUnlimitedNatural":
			edits = append(edits, written.Set("value", text))
		default:
			return nil
		}
	}
	if added != nil {
		edits = append(edits, e.Insert("lowerValue", added))
	}
	return edits
}

// typeAttribute names a metaclass with the prefixes that the elements around one use.
func typeAttribute(near *xmi.Element, kind string) string {
	for ; near != nil; near = near.Parent {
		for _, declarer := range []string{"xmi", "xsi"} {
			if prefix, _ := near.Type(); near.Attribute(declarer, "type") != nil && prefix != "" {
				return declarer + `:type="` + prefix + ":" + kind + `"`
			}
		}
	}
	return `xmi:type="uml:` + kind + `"`
}
