package notation

import (
	"context"
	"maps"
	"slices"

	"umlls/lang/core/graph"
	"umlls/lang/core/mapping"
	"umlls/lang/core/model"
	"umlls/lang/core/repair"
	"umlls/lang/core/state"
	"umlls/lang/core/uncertain"
	"umlls/lang/core/value"
	"umlls/lang/source"
	"umlls/lang/syntax/complete"
)

// Subject is what some files come to, and what an analysis is asked about: a *Model, *State, *Transformation,
// *GraphRules, *PartialModels or *DesignRules. It never changes once it is loaded.
type Subject interface {
	Base() *Loaded
	// Scope is what the names in its text can mean.
	Scope() complete.Context
}

// Loaded is what all subjects have.
type Loaded struct {
	File     *source.File
	Notation *Notation
	Report   source.Report
	// Inputs holds, by path, each file that it was made from; nil for one that could not be read.
	Inputs map[string]*source.File
	// Uses lists the models that it is about.
	Uses []*Model
	// Hints is what an editor shows in its text.
	Hints []source.Hint
	// Syntax is what the front end keeps for its own use.
	Syntax any
	// Reload, which the host sets, loads the subject again from what another host says.
	Reload func(Host) Subject
}

// NewLoaded starts a subject.
func NewLoaded(h Host, file *source.File) Loaded {
	return Loaded{
		File:     file,
		Notation: h.Notation(file.Path),
		Report:   source.Report{Indexing: h.Editor()},
		Inputs:   map[string]*source.File{file.Path: file},
	}
}

// Base makes whatever embeds a Loaded a Subject.
func (l *Loaded) Base() *Loaded { return l }

// Scope is that of the first model that the subject uses.
func (l *Loaded) Scope() complete.Context {
	scope := complete.Context{Syntax: l.Syntax}
	if len(l.Uses) > 0 {
		scope.Model = l.Uses[0].Model
		scope.Dialect = l.Uses[0].Notation.Dialect
	}
	return scope
}

// Read reads a file, and makes it an input.
func (l *Loaded) Read(h Host, name string) (*source.File, error) {
	file, err := h.File(name)
	l.Inputs[name] = file
	return file, err
}

// Opener reads the files that a file names by relative paths.
func (l *Loaded) Opener(h Host) func(from *source.File, name string) (*source.File, error) {
	return func(from *source.File, name string) (*source.File, error) {
		return l.Read(h, h.Resolve(from.Path, name))
	}
}

// Import gives the model that the subject names by path or nsURI. It gives nil if there is none, and has then said why.
func (l *Loaded) Import(h Host, uri string, at source.Span, tag string) *Model {
	name := h.Locate(l.File.Path, WithoutFragment(uri))
	if h.Problem(name) != nil {
		l.Report.Add(h.Missing(l.File.Path, WithoutFragment(uri), at))
		return nil
	}
	return l.ImportFile(h, name, uri, at, tag)
}

// ImportFile is Import for a file that has been found.
func (l *Loaded) ImportFile(h Host, name, uri string, at source.Span, tag string) *Model {
	if !IsModel(h, name) {
		l.Inputs[name], _ = h.File(name)
		l.Report.Errorf(at, source.Unresolved, "`%s` declares no classes", uri)
		return nil
	}
	imported := h.Metamodel(name, tag)
	l.Include(&imported.Loaded)
	l.Uses = append(l.Uses, imported)
	return imported
}

// Include takes over the inputs and the diagnostics of a model that is no subject of the check itself.
func (l *Loaded) Include(other *Loaded) {
	maps.Copy(l.Inputs, other.Inputs)
	l.Report.Diagnostics = append(l.Report.Diagnostics, other.Report.Diagnostics...)
}

// Reads reports whether a file is one of the subject's, or of a model that it uses.
func (l *Loaded) Reads(name string) bool {
	return l.Inputs[name] != nil || slices.ContainsFunc(l.Uses, func(m *Model) bool { return m.Inputs[name] != nil })
}

// HasErrors reports whether the report has an error.
func (l *Loaded) HasErrors() bool {
	return slices.ContainsFunc(l.Report.Diagnostics, source.Diagnostic.IsError)
}

// State is some objects of a model, which is the last that it uses.
type State struct {
	Loaded
	// Model and State are nil if the file has found no model.
	Model *model.Model
	State *state.State
	// Found is what the check of the state found.
	Found []source.Diagnostic
	// Checked, if set, is how the state was checked, so that further invariants can be. Any goroutine may use it.
	Checked *Validation
	// CheckedOnTheWay says that the report has the findings on earlier states too, which are not kept.
	CheckedOnTheWay bool
	// Revise, if set, follows an edit to the state's own file. It gives all diagnostics, with places in either version,
	// and the revision by which to move them; or else no revision.
	Revise func(context.Context, *source.Revision) ([]source.Diagnostic, *source.Revision)
	// Complete says that all of the text took effect, and that every object was checked.
	Complete bool
	// Globals, for a script, has its variables and objects.
	Globals complete.Globals
	// HasCalled, if set, reports whether an operation ran on the way to the state.
	HasCalled func(*model.Operation) bool
	// Edit writes changes into the text. It gives nil if the notation cannot say them.
	Edit func([]state.Change) []source.Edit
	// Place, if set, is the place by which an object is known, where an edit can change its name.
	Place func(*value.Object) source.Span
}

// Scope is that of the state's model, with its objects.
func (s *State) Scope() complete.Context { return complete.Context{Model: s.Model, Globals: s.Globals} }

// Transformation is a model transformation.
type Transformation struct {
	Loaded
	Module *mapping.Module
	// NewWriter makes a writer, which serves one goroutine.
	NewWriter func() TransformationWriter
}

// TransformationWriter writes changes to a transformation. None of its fixes is checked yet.
type TransformationWriter interface {
	AddRule(from, want *model.Class) (fix source.Fix, name string)
	Complete(*mapping.Rule, *mapping.Element, []*model.Property) (source.Fix, bool)
	Exclude(rule, rival *mapping.Rule) []source.Fix
	Guarantee(*mapping.Rule, *mapping.Element, *model.Invariant) []source.Fix
	Require(*mapping.Rule, *mapping.Binding) []source.Fix
	RequireDefined(*mapping.Rule, source.Span) []source.Fix
	Resolve(*mapping.Binding) []source.Fix
}

// GraphRules is the graph rules of one file.
type GraphRules struct {
	Loaded
	// Model is nil if the file has found none. Imported is where the file names it.
	Model    *Model
	Imported source.Span
	Rules    []*graph.Rule
	// Writer is nil for a notation in which no fix is written.
	Writer RuleWriter
}

// RuleWriter writes changes to graph rules, each of which goes by its index.
type RuleWriter interface {
	Names(index int) repair.Names
	Write(index int, change graph.Change, dialect model.Dialect) (source.Fix, error)
}

// PartialModels is a file of partial models, with their refinements and rules.
type PartialModels struct {
	Loaded
	// Metamodel is nil if the file has found none.
	Metamodel   *model.Model
	Dialect     model.Dialect
	Models      []*uncertain.Model
	Refinements []*uncertain.Refinement
	Rules       []*uncertain.Rule
	Writer      PartialWriter
}

// Scope is that of the metamodel.
func (p *PartialModels) Scope() complete.Context {
	return complete.Context{Model: p.Metamodel, Dialect: p.Dialect, Syntax: p.Syntax}
}

// PartialWriter writes partial models, and changes to them.
type PartialWriter interface {
	Atom(atom *uncertain.Atom, brief bool) string
	Items(m *uncertain.Model, brief bool) string
	OneLine(*uncertain.Model) string
	Forbid(rule *uncertain.Rule, patterns []*uncertain.Model) source.Edit
	Remark(atom *uncertain.Atom, axis uncertain.Axis, mark uncertain.Mark, inRule bool) source.Edit
	Remove(atom *uncertain.Atom, from *uncertain.Model) []source.Edit
	Reopen(*uncertain.Model, uncertain.Mark) source.Edit
}

// DesignRules is the user's design rules in one folder.
type DesignRules struct {
	Loaded
	Folder string
	// Named says that the request names one of the files, which then governs all of its models.
	Named bool
	// Metamodel is UML's, with the rules as its invariants.
	Metamodel *model.Model
}

// Scope is that of UML's metamodel.
func (d *DesignRules) Scope() complete.Context { return complete.Context{Model: d.Metamodel} }

// Governs reports whether the rules are checked on a model.
func (d *DesignRules) Governs(m *Model) bool { return d.Named || IsBelow(m.File.Path, d.Folder) }
