package atl

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/notation"
	"umlls/lang/notation/ecore"
	"umlls/lang/source"
	"umlls/lang/syntax/xmi"
)

// Notation is that of ATL's modules, libraries and queries.
var Notation = &notation.Notation{Extensions: []string{".atl"}, Load: load, Sketch: shape, Completer: completer}

func load(h notation.Host, files []*source.File) notation.Subject {
	t := &notation.Transformation{Loaded: notation.NewLoaded(h, files[0])}
	unit := Parse(t.File, &t.Report)
	found := &checked{unit: unit, metamodels: map[metamodelKey]*model.Model{}, libraries: map[string]*Unit{}}
	t.Syntax = found
	t.Module = Lower(unit, workspace{h, t, found}, &t.Report)
	t.NewWriter = func() notation.TransformationWriter { return NewWriter(unit, t.Module) }
	return t
}

// workspace finds the files that an ATL file names. It searches the whole project, since ATL binds names in a launch configuration.
type workspace struct {
	notation.Host
	subject *notation.Transformation
	found   *checked
}

// Metamodel goes by the path or nsURI in a comment, and else by the name of a file.
func (w workspace) Metamodel(r Request) *model.Model {
	m := w.find(r)
	w.found.metamodels[metamodelKey{r.Name, r.Target}] = m
	return m
}

func (w workspace) find(r Request) *model.Model {
	t, name := w.subject, ""
	if !ecore.IsEcore(r.Location) {
		name = w.locate(r)
	}
	// A source and a target have classes of their own, even if they are of one metamodel.
	tag := fmt.Sprint(r.Name, r.Target)
	var imported *notation.Model
	switch {
	case name != "" && w.Problem(name) == nil:
		imported = t.ImportFile(w.Host, name, r.written(), r.At, tag)
	case ecore.IsEcore(r.Location) || r.Location == "" && slices.Contains([]string{"ecore", "mof"}, strings.ToLower(r.Name)):
		return ecore.Declare([]*xmi.Document{ecore.Builtin()}, xmi.NewOpener(w.Host, &t.Loaded), &source.Report{}).Model
	case name != "":
		t.Report.Errorf(r.At, source.Unresolved, "the file `%s` %v", r.written(), w.Problem(name))
	case r.Location != "":
		t.Report.Add(w.Missing(t.File.Path, notation.WithoutFragment(r.Location), r.At))
	case r.At.File == t.File:
		t.Report.Warningf(r.At, source.Unresolved, "no file near this one holds the metamodel %s, so its classes are not checked; "+
			"name it in a comment: `-- @path %[1]s=%[1]s.ecore`", r.Name)
	}
	if imported == nil {
		return nil
	}
	return imported.Model
}

// written is how the file names a metamodel.
func (r Request) written() string {
	if r.Location == "" {
		return r.Name
	}
	return notation.WithoutFragment(r.Location)
}

func (w workspace) locate(r Request) (name string) {
	from, uri := w.subject.File.Path, notation.WithoutFragment(r.Location)
	if r.Location != "" {
		name = w.Locate(from, uri)
		if name == "" {
			name = w.ByNamespace(from, r.Location)
		}
		if name == "" {
			name = w.ByName(from, path.Base(uri))
		}
	}
	if name == "" {
		name = w.ByName(from, r.Name)
	}
	return name
}

// Library finds a used file by its name.
func (w workspace) Library(name string, at source.Span) *Unit {
	t := w.subject
	if found := w.ByName(t.File.Path, name+".atl"); found != "" {
		if file, _ := t.Read(w.Host, found); file != nil {
			w.found.libraries[name] = Parse(file, &source.Report{})
			return w.found.libraries[name]
		}
	}
	if at.File == t.File {
		t.Report.Warningf(at, source.Unresolved, "there is no file `%s.atl` near this one, so calls of its helpers are not checked", name)
	}
	return nil
}
