package ecore

import (
	"fmt"
	"slices"
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/core/state"
	"umlls/lang/core/value"
	"umlls/lang/notation"
	"umlls/lang/source"
	"umlls/lang/syntax/xmi"
)

// States is the notation of a metamodel's instances.
var States = &notation.Notation{
	Extensions: []string{".xmi"},
	XML:        true,
	Bind:       bindState,
	Load:       loadState,
	HoldsState: true,
}

func bindState(h notation.Host, file *source.File) notation.Binding {
	own, _ := metamodelsOf(h, file)
	return notation.Binding{Model: own}
}

// metamodelsOf finds the metamodel of a state's root, or gives "", and the further ones that the state names.
func metamodelsOf(h notation.Host, file *source.File) (own string, others []string) {
	doc := xmi.Tree(h, file.Path)
	if len(doc.Roots) == 0 {
		return "", nil
	}
	places := map[string]string{}
	if a := doc.Top.Attribute("xsi", "schemaLocation"); a != nil {
		for pair := range slices.Chunk(strings.Fields(a.Text), 2) {
			places[pair[0]] = notation.WithoutFragment(pair[len(pair)-1])
		}
	}
	locate := func(namespace string) (name string) {
		for _, uri := range []string{places[namespace], namespace} {
			if name == "" && uri != "" && !IsEcore(uri) {
				name = h.Locate(file.Path, uri)
			}
		}
		return name
	}
	isMetamodel := func(name string) bool {
		return (h.Notation(name) == Notation || notation.Extension(name) == TextExtension) && h.Problem(name) == nil
	}
	root := doc.Roots[0]
	own = locate(root.Namespace(root.Prefix).Text)
	if own == "" {
		own = metamodelDeclaring(h, file, root)
	}
	if !isMetamodel(own) {
		return "", nil
	}
	for _, a := range doc.Top.Attributes {
		if a.Prefix != "xmlns" || a.Name == "xmi" || a.Name == "xsi" {
			continue
		}
		if name := locate(a.Text); name != own && isMetamodel(name) {
			others = append(others, name)
		}
	}
	return own, others
}

// metamodelDeclaring is the metamodel that a state would join as a script does, if that has the class of its root.
func metamodelDeclaring(h notation.Host, file *source.File, root *xmi.Element) string {
	name, _ := h.ModelFor(file.Path)
	if declaring, _ := h.File(name); declaring != nil && strings.Contains(declaring.Text, `name="`+root.TypeName("")+`"`) {
		return name
	}
	return ""
}

func loadState(h notation.Host, files []*source.File) notation.Subject {
	file := files[0]
	s := &notation.State{Loaded: notation.NewLoaded(h, file)}
	doc := xmi.Read(h, file.Path, &s.Loaded)
	name, others := metamodelsOf(h, file)
	if name == "" {
		if len(doc.Roots) > 0 {
			root := doc.Roots[0]
			s.Report.Add(noMetamodel(root.At, "this state", root.Namespace(root.Prefix).Text))
		}
		return s
	}
	m := modelOfState(h, name, others)
	if m != h.Model(name) {
		s.Include(&m.Loaded)
	}
	s.Uses = []*notation.Model{m}
	s.Inputs[m.File.Path] = m.File
	instance := Of(m).Instantiate(doc, xmi.NewOpener(h, &s.Loaded), &s.Report)
	s.Model = m.Model
	s.State = instance.State
	s.Found = instance.Validate(h, file, true)
	s.Checked = &notation.Validation{Model: m.Model, State: s.State, File: file, Identified: true}
	s.Checked.Exempt = func(object *value.Object) bool { return object.At.File != file }
	s.Checked.Doubtful = func(read notation.Reading) bool {
		unknown, _ := instance.Unknown(read.Object, read.Property, read.Association)
		return unknown
	}
	s.Complete = !slices.ContainsFunc(s.State.Objects(), func(object *value.Object) bool { return object.At.File != file })
	s.Edit = func(changes []state.Change) []source.Edit { return instance.Edit(doc, changes) }
	// An object's name comes from its values and its position.
	s.Place = func(object *value.Object) source.Span { return instance.Elements[object].At }
	return s
}

// Validate gives what is wrong with the objects of one file: those of the others are checked with theirs.
// With reuse, the check takes over from that of the file's last version.
func (n *Instance) Validate(h notation.Host, file *source.File, reuse bool) []source.Diagnostic {
	var withheld []source.Diagnostic
	told := map[string]bool{}
	doubtful := func(read notation.Reading) bool {
		unknown, computed := n.Unknown(read.Object, read.Property, read.Association)
		if unknown && (computed || !n.Faulty) && !told[read.Property] && read.Object.At.File == file {
			told[read.Property] = true
			withheld = append(withheld, notEvaluable(read, computed))
		}
		return unknown
	}
	foreign := func(object *value.Object) bool { return object.At.File != file }
	found := h.Validate(notation.Validation{
		Model: n.meta.Model, State: n.State, File: file, Doubtful: doubtful, Exempt: foreign, Identified: true, Reuse: reuse,
	})
	isBuiltIn := func(at source.Span) bool { return at.Outer().File == Builtin().File }
	found = slices.DeleteFunc(found, func(d source.Diagnostic) bool {
		object := n.State.Named(d.Object)
		return object != nil && foreign(object) || isBuiltIn(d.Span) || n.marksDeclaration(d)
	})
	for i, d := range found {
		found[i].Related = slices.DeleteFunc(slices.Clone(d.Related), func(r source.Related) bool { return isBuiltIn(r.Span) })
	}
	return append(found, withheld...)
}

// marksDeclaration reports whether a diagnostic is the mark on a key or a type that is broken. Like a multiplicity, those get none.
func (n *Instance) marksDeclaration(d source.Diagnostic) bool {
	return d.Code == source.InvariantBroken && slices.ContainsFunc(n.meta.Model.Invariants, func(invariant *model.Invariant) bool {
		return invariant.Implied != "" && invariant.At == d.Span
	})
}

func notEvaluable(read notation.Reading, computed bool) source.Diagnostic {
	why := "holds something that cannot be read"
	if computed {
		why = "is neither saved in files nor derived in OCL"
	}
	return source.Diagnostic{
		Span: read.Object.At, Severity: source.Information, Code: source.NotEvaluable, Object: read.Object.Name,
		Message: fmt.Sprintf("the constraints that need %s are not checked: `%s` %s", read.Name, read.Property, why),
	}
}
