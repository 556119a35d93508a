package analysis

import (
	"fmt"
	"slices"
	"strings"

	"umlls/analysis/engine/cause"
	"umlls/analysis/engine/interpret"
	"umlls/analysis/engine/validate"
	"umlls/lang/core/value"
	"umlls/lang/notation/ecore"
	"umlls/lang/notation/use"
	"umlls/lang/source"
	"umlls/lang/syntax/xmi"
)

// metamodelsOf lists the metamodels that an `.xmi` state names, that of its root first.
func (p *pass) metamodelsOf(file *source.File) []string {
	doc := p.xml(file).Document
	if len(doc.Roots) == 0 {
		return nil
	}
	places := map[string]string{}
	if a := doc.Top.Attribute("xsi", "schemaLocation"); a != nil {
		for pair := range slices.Chunk(strings.Fields(a.Text), 2) {
			places[pair[0]] = withoutFragment(pair[len(pair)-1])
		}
	}
	namespaces := []string{doc.Roots[0].Namespace(doc.Roots[0].Prefix).Text}
	for _, a := range doc.Top.Attributes {
		if a.Prefix == "xmlns" && a.Name != "xmi" && a.Name != "xsi" {
			namespaces = addOnce(namespaces, a.Text)
		}
	}
	var found []string
	for i, namespace := range namespaces {
		name := ""
		for _, uri := range []string{places[namespace], namespace} {
			if name == "" && uri != "" && !ecore.IsEcore(uri) {
				name = p.locate(locator{file.Path, uri})
			}
		}
		if name == "" && i == 0 {
			name = p.metamodelDeclaring(file, doc.Roots[0])
		}
		if p.holds(name) == ecoreModel && p.peek(name) != nil {
			found = addOnce(found, name)
		} else if i == 0 {
			return nil
		}
	}
	return found
}

// metamodelDeclaring is the metamodel that a state would join as a script does, if that has the class of its root.
func (p *pass) metamodelDeclaring(file *source.File, root *xmi.Element) string {
	if name, _ := p.modelFor(file); name != "" && p.peek(name) != nil && strings.Contains(p.peek(name).Text, `name="`+root.TypeName("")+`"`) {
		return name
	}
	return ""
}

// attachState gives a state's metamodel the further ones that the state names, and gives its path.
func (p *pass) attachState(file *source.File) string {
	found := p.metamodelsOf(file)
	if found == nil {
		return ""
	}
	for _, other := range found[1:] {
		p.partsOf(found[0]).metamodels = addOnce(p.partsOf(found[0]).metamodels, other)
	}
	return found[0]
}

// instance checks an `.xmi` state.
func (p *pass) instance(file *source.File) {
	var loaded *loadedModel
	if found := p.metamodelsOf(file); found != nil {
		declaring, _ := p.read(found[0])
		loaded = p.model(declaring)
	}
	ran, earlier := p.scripts[file.Path], p.earlierResult(file)
	if ran == nil || loaded == nil || !slices.Equal(ran.used, []*loadedModel{loaded}) || !p.current(&ran.product) {
		ran = &ranScript{product: p.newProduct(file), file: file}
		ran.result = p.checkInstance(ran, loaded, earlier)
	}
	p.now.scripts[file.Path] = ran
}

func (p *pass) checkInstance(ran *ranScript, loaded *loadedModel, earlier *validate.Result) *validate.Result {
	doc := p.readXML(ran.file.Path, &ran.product)
	if loaded == nil {
		if len(doc.Roots) > 0 {
			root := doc.Roots[0]
			ran.report.Errorf(root.At, source.Unresolved, "this state has no metamodel: no `.ecore` file near it has the nsURI `%s`; put that file in this folder, or name it in `xsi:schemaLocation`",
				root.Namespace(root.Prefix).Text)
		}
		return nil
	}
	ran.used, ran.inputs[loaded.file.Path] = []*loadedModel{loaded}, loaded.file
	ran.instance = loaded.ecore.Instantiate(doc, p.xmlOpener(&ran.product), &ran.report)
	ran.runner = interpret.New(p.ctx, &ran.report)
	ran.runner.State = ran.instance.State
	ran.session = &use.Session{Model: loaded.model, Globals: ran.runner, Report: &ran.report}
	result := p.validateInstance(ran.instance, loaded, ran.file, earlier)
	ran.found, result.Diagnostics = result.Diagnostics, nil
	return result
}

// validateInstance keeps what it finds on the objects of one file: those of the others are checked with theirs.
func (p *pass) validateInstance(instance *ecore.Instance, loaded *loadedModel, file *source.File, earlier *validate.Result) *validate.Result {
	var withheld []source.Diagnostic
	told := map[string]bool{}
	doubtful := func(read *cause.Read) bool {
		unknown, computed := instance.Unknown(read.Object, read.Property, read.Association)
		if unknown && (computed || !instance.Faulty) && !told[read.Property] && read.Object.At.File == file {
			told[read.Property] = true
			why := "holds something that cannot be read"
			if computed {
				why = "is neither saved in files nor derived in OCL"
			}
			message := fmt.Sprintf("the constraints that need %s are not checked: `%s` %s", read.Name(), read.Property, why)
			withheld = append(withheld, source.Diagnostic{Span: read.Object.At, Severity: source.Information, Code: source.NotEvaluable, Object: read.Object.Name, Message: message})
		}
		return unknown
	}
	foreign := func(object *value.Object) bool { return object.At.File != file }
	job := validate.Job{Model: loaded.model, State: instance.State, Name: file.Name(), Earlier: earlier, Doubtful: doubtful, Exempt: foreign}
	result, _ := validate.Check(p.ctx, job)
	p.snapshot.Work.Evaluated += result.Evaluated
	builtin := ecore.Builtin().File
	result.Diagnostics = slices.DeleteFunc(result.Diagnostics, func(d source.Diagnostic) bool {
		object := instance.State.Named(d.Object)
		return object != nil && foreign(object) || d.Span.Outer().File == builtin
	})
	for i, d := range result.Diagnostics {
		result.Diagnostics[i].Related = slices.DeleteFunc(slices.Clone(d.Related), func(r source.Related) bool { return r.Span.Outer().File == builtin })
	}
	result.Diagnostics = append(result.Diagnostics, withheld...)
	return result
}
