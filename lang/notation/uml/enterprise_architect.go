package uml

import (
	"cmp"
	"html"
	"iter"
	"regexp"
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/notation/ocl/document"
	"umlls/lang/source"
	"umlls/lang/syntax/xmi"
)

// eaLanguageType is the id that Enterprise Architect gives a type of a programming language, such as `EAJava_int`.
var eaLanguageType = regexp.MustCompile(`^EA[^_]*_+(.*)$`)

// isOfEA reports whether a reference is to an element of an Enterprise Architect project.
func isOfEA(reference xmi.Reference) bool {
	return strings.HasPrefix(reference.Fragment, "EAID_") || strings.HasPrefix(reference.Fragment, "EAPK_")
}

// inExtensions yields the elements that a tool keeps beside the model.
func inExtensions(doc *xmi.Document) iter.Seq[*xmi.Element] {
	return func(yield func(*xmi.Element) bool) {
		var visit func(elements []*xmi.Element) bool
		visit = func(elements []*xmi.Element) bool {
			for _, e := range elements {
				if !yield(e) || !visit(e.Children) {
					return false
				}
			}
			return true
		}
		if doc.Top != nil {
			visit(doc.Top.Each("Extension"))
		}
	}
}

// isLeftOut reports whether a reference leads to a part of the project that is not in the exported package, and says so once.
// Such an element is missing, or is only a stub with a name.
func (r *reader) isLeftOut(doc *xmi.Document, reference xmi.Reference, found *xmi.Element) bool {
	switch {
	case r.documents[doc].exporter != "Enterprise Architect" || found != nil && found.Name != "EAStub":
		return false
	case !isOfEA(reference):
		return eaLanguageType.MatchString(reference.Fragment)
	}
	// The end of an association is left out with its class, which has the message.
	isEnd := strings.HasPrefix(reference.Fragment, "EAID_src") || strings.HasPrefix(reference.Fragment, "EAID_dst")
	if asked := (target{doc, reference.Fragment}); !r.dangling[asked] && !isEnd {
		r.dangling[asked] = true
		name := cmp.Or(r.nameOfLeftOut(doc, reference.Fragment), reference.Fragment)
		r.Model.Hidden[name] = true
		r.report.Warningf(reference.At, source.Unresolved,
			"`%s` lies outside the package that was exported, so what rests on it is not checked; export a package that holds both", name)
	}
	return true
}

func (r *reader) nameOfLeftOut(doc *xmi.Document, id string) string {
	if stub := doc.Find(id); stub != nil {
		return nameOf(stub)
	}
	for e := range inExtensions(doc) {
		if e.Name != "source" && e.Name != "target" || e.Child("model") == nil {
			continue
		}
		if reference, _ := e.Proxy(); reference.Fragment == id {
			return nameOf(e.Child("model"))
		}
	}
	return ""
}

var startsAsOCL = regexp.MustCompile(`^\s*(?:(?:inv|pre|post|body)\b[^:\n]*:|context\s[^:]*:|self\.)`)

// findExtensionConstraints reads the constraints that Enterprise Architect lists for a class, an attribute or an operation.
func (r *reader) findExtensionConstraints() {
	for e := range inExtensions(r.main) {
		if !strings.EqualFold(e.Name, "constraint") {
			continue
		}
		name, text := named(e, ""), cmp.Or(e.Get("description"), e.Get("notes"))
		// The dialog has a field for the constraint and one for notes, and people write the OCL in either.
		if strings.TrimSpace(text.Text) == "" || !startsAsOCL.MatchString(text.Text) && startsAsOCL.MatchString(name.Name) {
			name, text = model.Named{At: e.At}, e.Get("name")
		}
		label := source.Shorten(cmp.Or(nameOf(e), source.OneLine(text.Text)), 60)
		about, hasPlace := r.subjectOfExtension(e)
		switch {
		case label == "":
		case !strings.EqualFold(e.Get("type").Text, "OCL") && !startsAsOCL.MatchString(text.Text):
			r.report.Add(source.SkipNamed(e.Place(), label, "it reads only constraints whose type is `OCL`"))
		case !hasPlace:
			r.report.Add(source.SkipNamed(e.Place(), label, "it evaluates only the invariants of classes, and the conditions of operations"))
		default:
			about.Name, about.At, about.Text, about.Fixed = name.Name, name.At, withoutMarkup(text.Embedded()), true
			r.Embedded = append(r.Embedded, about)
		}
	}
}

// subjectOfExtension finds the element whose list holds a constraint.
func (r *reader) subjectOfExtension(constraint *xmi.Element) (about document.Embedded, found bool) {
	reference, _ := constraint.Parent.Parent.Proxy()
	e := r.main.Find(reference.Fragment)
	kind := strings.ToLower(constraint.Get("type").Text)
	isPre, isPost := strings.HasPrefix(kind, "pre"), strings.HasPrefix(kind, "post")
	if op := r.operations[e]; op != nil {
		about = document.Embedded{Kind: document.Pre, Class: op.Owner, Operation: op}
		if isPost {
			about.Kind = document.Post
		}
		return about, true
	}
	if r.properties[e] != nil {
		e = e.Parent
	}
	about.Class, _ = r.types[e].(*model.Class)
	return about, about.Class != nil && !isPre && !isPost
}

// markup is what Enterprise Architect's rich text adds to notes, within XML's own escapes.
var markup = regexp.MustCompile(`&(?:lt|gt|amp|quot|#\d+);|</?(?:[biu]|font)(?: color="[^"]*")?>`)

func withoutMarkup(notes *source.File) *source.File {
	marks := markup.FindAllStringIndex(notes.Text, -1)
	if marks == nil {
		return notes
	}
	var text []byte
	var offsets []int
	for i := 0; i < len(notes.Text); {
		piece, end := notes.Text[i:i+1], i+1
		if len(marks) > 0 && marks[0][0] == i {
			end, marks = marks[0][1], marks[1:]
			piece = ""
			if notes.Text[i] == '&' {
				piece = html.UnescapeString(notes.Text[i:end])
			}
		}
		text = append(text, piece...)
		for range len(piece) {
			offsets = append(offsets, i)
		}
		i = end
	}
	escape := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace
	return source.Embed(notes.Span(0, len(notes.Text)), string(text), append(offsets, len(notes.Text)), escape)
}
