package drawn

import (
	"strings"
	"unicode"

	"umlls/lang/core/model"
	"umlls/lang/scan"
	"umlls/lang/source"
)

var (
	modifier = NewPattern(`^(?:public|private|protected|internal|static|final|readonly|const|abstract|virtual|override|async|` +
		`val|var|let|def|fun|func|function|procedure)\s+(?P<rest>[\pL_].*)$`)
	// Mermaid writes List<T> as List~T~.
	openingTilde = NewPattern(`[\pL\pN_]~[\pL_?]`)
	bracketed    = NewPattern(`^(?P<rest>.*?)\s*\[\s*(?P<counts>` + intervals + `)?\s*\]$`)
	leadingName  = NewPattern(`^(?P<name>[\pL_][\pL\pM\pN_]*)\s*(?P<rest>[(=:].*)?$`)
)

// bare takes from a row what says nothing of the member's name and type.
func bare(row source.Span) model.Named {
	text := Plain(TextAt(row))
	text = Trim(after(text, len(text.Name)-len(strings.TrimLeft(text.Name, "+-#~*/ \t"))), "*$;,")
	for m := modifier.In(text); m != nil; m = modifier.In(text) {
		text = m.Get("rest")
	}
	if strings.Contains(text.Name, "~") {
		opened := openingTilde.compiled().ReplaceAllStringFunc(text.Name, func(s string) string { return strings.Replace(s, "~", "<", 1) })
		text.Name = strings.ReplaceAll(opened, "~", ">")
	}
	return text
}

// memberOf takes a row apart. It reports false for one that is prose, or only parts the box.
func memberOf(row source.Span, isClass func(string) bool) (Member, bool) {
	text := bare(row)
	first := indexOutside(text.Name, "(:=")
	var member Member
	if first >= 0 && text.Name[first] == '(' && !strings.Contains(row.Text(), "{field}") {
		member = operationOf(slice(text, 0, first), after(text, first+1), isClass)
	} else {
		member = typedName(text, isClass)
		if ordered, nonUnique := traits(row.Text()); ordered || nonUnique {
			member.Ordered, member.NonUnique = ordered, nonUnique
		}
	}
	return member, scan.IsName(member.Name) && strings.ContainsFunc(member.Name, unicode.IsLetter)
}

// operationOf reads an operation from the text before its opening parenthesis and after it. The result may stand on either side.
func operationOf(head, rest model.Named, isClass func(string) bool) Member {
	op := Member{IsOperation: true}
	if words := split(head, " \t"); len(words) > 0 {
		op.Named = words[len(words)-1]
		op.Type = Trim(slice(head, 0, strings.LastIndex(head.Name, op.Name)), ":")
	}
	end := indexOutside(rest.Name, ")")
	if end < 0 {
		return Member{}
	}
	for _, written := range split(slice(rest, 0, end), ",") {
		parameter := typedName(written, isClass)
		if parameter.Type.Name == "" && isSurelyType(parameter.Name, isClass) {
			parameter.Type, parameter.Name = parameter.Named, ""
		}
		// The braces after a parameter are blanked out of its text.
		whole := rest.At.File.Text[written.At.Start:rest.At.End]
		if ordered, nonUnique := traits(whole[:max(0, indexOutside(whole, ",)"))]); ordered || nonUnique {
			parameter.Ordered, parameter.NonUnique = ordered, nonUnique
		}
		op.Parameters = append(op.Parameters, parameter)
	}
	if result := Trim(after(rest, end+1), "*$:-"); result.Name != "" {
		op.Type = Trim(after(result, len(result.Name)-len(strings.TrimPrefix(result.Name, ">"))), "")
	}
	return op
}

// typedName reads `name : Type = value`, `Type name` and, where the words leave no doubt, each of those the other way round.
func typedName(text model.Named, isClass func(string) bool) (member Member) {
	if i := indexOutside(text.Name, "="); i >= 0 {
		text, member.Default = slice(text, 0, i), Trim(after(text, i+1), "")
	}
	var reversed bool
	if i := indexOutside(text.Name, ":"); i >= 0 {
		member.Named, member.Type = Trim(slice(text, 0, i), "?"), Trim(after(text, i+1), "")
		reversed = isSurelyType(member.Name, isClass) && !isSurelyType(member.Type.Name, isClass) &&
			scan.IsName(member.Type.Name) && source.Small(member.Type.Name) == member.Type.Name && builtIn(member.Type.Name) == nil
	} else if words := split(text, " \t"); len(words) > 1 && isTypeAndName(words) {
		member.Named, member.Type = words[1], words[0]
		if len(words) > 2 {
			member.Counts = Trim(words[2], "[]")
		}
		first := words[0].Name
		mayBeName := source.Small(first) == first && scan.IsName(first) && !isSurelyType(first, isClass)
		reversed = mayBeName && (isSurelyType(member.Name, isClass) || builtIn(first) == nil && builtIn(member.Name) != nil)
	} else {
		member.Named = Trim(text, "")
	}
	if reversed {
		member.Named, member.Type = member.Type, member.Named
	}
	if m := bracketed.In(member.Named); m != nil {
		member.Named, member.Counts = m.Get("rest"), m.Get("counts")
		if member.Counts.Name == "" || isSize(member.Counts.Name) {
			member.Counts, member.Ordered, member.NonUnique = model.Named{Name: "*"}, true, true
		}
	}
	return member
}

// isTypeAndName tells `String tags [0..3]` from a sentence.
func isTypeAndName(words []model.Named) bool {
	return len(words) == 2 || len(words) == 3 && bracketed.Fits(words[2].Name)
}

// isSize reports whether a text in brackets is the size of an array, as in `byte[16]`, and so no multiplicity.
func isSize(text string) bool { return text != "1" && strings.Trim(text, "0123456789") == "" }

// isSurelyType reports whether a word can hardly be the name of a member, as `date` and `Title` can.
func isSurelyType(word string, isClass func(string) bool) bool {
	return keywordTypes[word] || isClass(word) || strings.Contains(word, "<") || source.Small(word) != word && builtIn(word) != nil
}

// literalsOf reads a row of an enumeration, which may list several literals, or be an attribute or an operation.
func literalsOf(row source.Span) (literals []model.Named) {
	for _, part := range split(bare(row), ",") {
		m := leadingName.In(part)
		if m == nil {
			continue
		}
		name, rest := m.Get("name"), m.Get("rest").Name
		if isFeature := source.Small(name.Name) == name.Name && rest != "" && rest[0] != '='; !isFeature {
			literals = append(literals, name)
		}
	}
	return literals
}
