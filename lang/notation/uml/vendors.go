package uml

import (
	"cmp"
	"path"
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/syntax/xmi"
)

// exporterOf is the name of the tool that has written a file, or "".
func exporterOf(doc *xmi.Document) string {
	for _, holder := range append([]*xmi.Element{doc.Top}, doc.Roots[:min(1, len(doc.Roots))]...) {
		if holder != nil && holder.Child("Documentation") != nil {
			return holder.Child("Documentation").Get("exporter").Text
		}
	}
	return ""
}

// isBareStar reports whether a multiplicity is `*` as Visual Paradigm writes it: with no lower bound, which in UML would be 1.
func (r *reader) isBareStar(e *xmi.Element) bool {
	upper := e.Child("upperValue")
	return upper != nil && upper.Get("value").Text == "*" && e.Child("lowerValue") == nil &&
		r.documents[e.Document].exporter == "Visual Paradigm"
}

// isMagicDrawProfile reports whether a URI names the library that comes with MagicDraw and Cameo, in any of its formats.
func isMagicDrawProfile(uri string) bool {
	return strings.HasPrefix(path.Base(uri), "UML_Standard_Profile.")
}

// magicDrawTypes names the commonest types of that library by their ids, for an export that leaves out the names.
var magicDrawTypes = map[string]string{
	"eee_1045467100323_191782_59": "boolean", "eee_1045467100323_917313_65": "int", "eee_1045467100323_784316_63": "long",
	"_9_0_2_91a0295_1110274713995_297054_0": "string",
}

// vendorType gives the built-in type that a reference means in the dialect of some tool, or nil.
func vendorType(reference xmi.Reference) model.Type {
	name := magicDrawTypes[reference.Fragment]
	if reference.Holder != nil && reference.Holder.Child("Extension") != nil {
		if about := reference.Holder.Child("Extension").Child("referenceExtension"); about != nil && about.Get("referentType").Text != "Class" {
			referent := about.Get("referentPath").Text
			name = referent[strings.LastIndex(referent, ":")+1:]
		}
	}
	if name == "date" && isMagicDrawProfile(reference.URI) {
		return model.String
	}
	if written := eaLanguageType.FindStringSubmatch(reference.Fragment); written != nil && reference.URI == "" && !isOfEA(reference) {
		// As for any primitive type of the user's, its values can be told apart and ordered.
		return cmp.Or[model.Type](primitives[strings.ToLower(written[1])], model.String)
	}
	return primitives[strings.ToLower(name)]
}
