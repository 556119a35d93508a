package ecore

import (
	_ "embed"
	"fmt"
	"path"
	"strings"
	"sync"

	"umlls/lang/source"
	"umlls/lang/syntax/xmi"
)

// URI is the nsURI of Ecore itself.
const URI = "http://www.eclipse.org/emf/2002/Ecore"

// IsEcore reports whether a URI means Ecore itself, by its nsURI or by its file in Eclipse.
func IsEcore(uri string) bool {
	return uri == URI || path.Base(uri) == "Ecore.ecore" && strings.Contains(uri, "org.eclipse.emf.ecore/")
}

//go:embed builtin.txt
var outline string

var builtin = sync.OnceValue(func() *xmi.Document {
	return xmi.Parse(source.NewFile("Ecore (built in)", expand(outline)), &source.Report{})
})

// Builtin is Ecore as a metamodel. Its file is on no disk.
func Builtin() *xmi.Document { return builtin() }

// expand writes the outline as an `.ecore` file, so that Ecore is read, and can be an instance, like any other metamodel.
func expand(outline string) string {
	var out strings.Builder
	fmt.Fprintf(&out, `<ecore:EPackage xmlns:ecore="%s" name="ecore" nsURI="%[1]s" nsPrefix="ecore">`, URI)
	closing := ""
	for line := range strings.Lines(outline) {
		declaration, ocl, _ := strings.Cut(strings.TrimSpace(line), " = ")
		words := append(strings.Fields(declaration), "", "")
		switch kind, name := words[0], words[1]; kind {
		case "#":
		case "data":
			fmt.Fprintf(&out, "%s\n"+`<eClassifiers xsi:type="ecore:EDataType" name="%s" instanceClassName="%s"/>`, closing, name, words[2])
			closing = ""
		case "class", "abstract":
			fmt.Fprintf(&out, "%s\n"+`<eClassifiers xsi:type="ecore:EClass" name="%s" abstract="%t"%s>`,
				closing, name, kind == "abstract", optional("eSuperTypes", "#//", words[2]))
			closing = "</eClassifiers>"
		default:
			expandFeature(&out, words, ocl)
		}
	}
	return out.String() + closing + "\n</ecore:EPackage>"
}

func optional(attribute, prefix, text string) string {
	if text == "" {
		return ""
	}
	return " " + attribute + `="` + prefix + text + `"`
}

func expandFeature(out *strings.Builder, words []string, ocl string) {
	kind, tag, key := words[0], "eStructuralFeatures", "derivation"
	name, parameter, _ := strings.Cut(strings.TrimSuffix(words[1], ")"), "(")
	typeName, many := strings.CutSuffix(words[2], "*")
	var more, children string
	switch kind {
	case "query":
		tag, key = "eOperations", "body"
		if name, typeName, found := strings.Cut(parameter, ":"); found {
			children = fmt.Sprintf(`<eParameters name="%s" eType="#//%s"/>`, name, typeName)
		}
	case "attribute":
		more = ` xsi:type="ecore:EAttribute"` + optional("defaultValueLiteral", "", words[3])
		if words[3] == "java" {
			more = ` xsi:type="ecore:EAttribute" transient="true"`
		}
	default:
		more = fmt.Sprintf(` xsi:type="ecore:EReference" containment="%t"%s`,
			kind == "contains", optional("eOpposite", "#//"+typeName+"/", words[3]))
	}
	if many {
		more += ` upperBound="-1"`
	}
	if ocl != "" {
		children += fmt.Sprintf(`<eAnnotations source="OCL"><details key="%s" value="%s"/></eAnnotations>`, key, xmi.Escape(ocl))
	}
	fmt.Fprintf(out, "\n"+`<%s name="%s" eType="#//%s"%s>%s</%[1]s>`, tag, name, typeName, more, children)
}
