package repair

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"umlls/lang/core/action"
	"umlls/lang/core/model"
	"umlls/lang/source"
)

// Names holds the names that a new variable must not have.
type Names map[string]bool

// reserved are words of some notation that a class or a property could also suggest as a name.
const reserved = `abstract accept active activity as assoc association attributes begin between break case class classify
	constraints context create datatype declare default delete destroy do else end enum false for from if import in insert
	into inv let model namespace new not null operations or ordered out package post pre private public receive reduce
	result return role self sequence signal super switch then this to true union while`

// NamesIn gives the reserved words and the names that an operation uses. It may be nil.
func NamesIn(op *model.Operation) Names {
	names := Names{}
	for word := range strings.FieldsSeq(reserved) {
		names[word] = true
	}
	if op == nil {
		return names
	}
	for _, parameter := range op.Parameters {
		names[parameter.Name] = true
	}
	if op.Body == nil {
		return names
	}
	action.Walk(op.Body.Stmt, func(s action.Stmt) {
		for _, v := range action.Assigned(s) {
			names[v.Name] = true
		}
	})
	return names
}

// Free is the first of some names that is not taken, or else the last with a number after it.
func (n Names) Free(candidates ...string) string {
	for _, name := range candidates {
		if !n[name] {
			return name
		}
	}
	return source.FreeName(candidates[len(candidates)-1], func(name string) bool { return n[name] })
}

// Take is Free, and marks the name as taken.
func (n Names) Take(candidates ...string) string {
	name := n.Free(candidates...)
	n[name] = true
	return name
}

// Initial is the name of a variable that runs over values of a type.
func Initial(of model.Type) string {
	first, _ := utf8.DecodeRuneInString(of.String())
	if !unicode.IsLetter(first) {
		return "x"
	}
	return string(unicode.ToLower(first))
}

// IsTemporary reports whether a front end made a variable up, so that no text can name it.
func IsTemporary(v *model.Variable) bool {
	return v.Name == "" || strings.ContainsAny(v.Name, " ().[") && v.At.Text() != "'"+v.Name+"'"
}
