package atl

import (
	"maps"
	"regexp"
	"slices"

	"umlls/lang/core/mapping"
	"umlls/lang/core/model"
	"umlls/lang/core/repair"
	"umlls/lang/source"
)

// Request asks for a metamodel.
type Request struct {
	Name string
	// Location is the path or nsURI that a comment gives, if there is one. At is its place, or else that of the name.
	Location string
	At       source.Span
	// Target asks for the classes that rules make, which must not be those that they match.
	Target bool
}

// Surroundings finds what a file names. Each method gives nil for what is not there, and has then said so.
type Surroundings interface {
	Metamodel(Request) *model.Model
	Library(name string, at source.Span) *Unit
}

// dynamic is the type of what is only known at run time. Nothing is reported of it.
var dynamic model.Type = model.Broken

var (
	locationComment = regexp.MustCompile(`(?m)^\x{FEFF}?[ \t]*--[ \t]*@(?:path|nsURI)[ \t]+([^\s=]+)[ \t]*=[ \t]*(\S(?:[^\r\n]*\S)?)`)
	emftvmComment   = regexp.MustCompile(`--[ \t]*@atlcompiler[ \t]+emftvm`)
)

type metamodelKey struct {
	name   string
	target bool
}

type lowerer struct {
	unit    *Unit
	around  Surroundings
	report  *source.Report
	module  *mapping.Module
	units   []*Unit
	emftvm  bool
	models  map[metamodelKey]*model.Model
	helpers map[string][]*declaredHelper
	rules   map[string]*declaredRule
	// open says that a library is missing, or that the file is one, so an unknown helper may well exist.
	open bool

	// rule is the one in hand.
	rule    *mapping.Rule
	visible []*model.Variable
	// uses collects what the code in hand touches.
	uses *usage
}

type usage struct {
	mapping.Usage
	helpers []*declaredHelper
}

func newUsage() *usage {
	return &usage{Usage: mapping.Usage{
		Classes: map[*model.Class]bool{}, Read: map[*model.Property]bool{}, ReadNames: map[string]bool{}, Assigned: map[string]bool{},
	}}
}

type declaredHelper struct {
	*mapping.Helper
	syntax *helper
	uses   *usage
}

func newLowerer(u *Unit, around Surroundings, report *source.Report) *lowerer {
	l := &lowerer{
		unit: u, around: around, report: report, emftvm: emftvmComment.MatchString(u.File.Text),
		open: !u.module && u.query == nil, uses: newUsage(),
		models: map[metamodelKey]*model.Model{}, helpers: map[string][]*declaredHelper{}, rules: map[string]*declaredRule{},
	}
	l.module = &mapping.Module{Named: u.name.named(), Refining: u.refining, SiblingsConflict: l.emftvm, ShortCircuits: l.emftvm}
	l.gatherUnits()
	l.module.Sources, l.module.Targets = l.declareMetamodels(u.sources, false), l.declareMetamodels(u.targets, true)
	return l
}

// Lower checks a file, and gives its rules with those of the modules that it uses.
func Lower(u *Unit, around Surroundings, report *source.Report) *mapping.Module {
	l := newLowerer(u, around, report)
	all := l.uses
	helpers, rules := l.declareHelpers(), l.declareRules()
	for _, h := range helpers {
		l.within(h.At.File, func() { l.lowerHelper(h) })
	}
	l.uses, l.visible = all, nil
	if u.query != nil {
		l.expression(u.query)
	}
	for _, r := range rules {
		l.within(r.At.File, func() { l.lowerRule(r) })
	}
	l.module.Usage = all.closure()
	return l.module
}

func (n name) named() model.Named { return model.Named{Name: n.text, At: n.at} }

// within runs some work on a file, and keeps quiet about a used one, which is checked by itself.
func (l *lowerer) within(file *source.File, work func()) {
	if report := l.report; file != l.unit.File && report.Probe == nil {
		l.report = &source.Report{}
		defer func() { l.report = report }()
	}
	work()
}

func (l *lowerer) gatherUnits() {
	l.units = []*Unit{l.unit}
	seen := map[string]bool{l.unit.name.text: true}
	for i := 0; i < len(l.units); i++ {
		u := l.units[i]
		l.module.Partial = l.module.Partial || len(u.lost) > 0
		for _, used := range u.uses {
			if seen[used.text] {
				continue
			}
			seen[used.text] = true
			if library := l.around.Library(used.text, used.at); library != nil {
				l.units = append(l.units, library)
				l.report.Refer(used.at, namespace("library", used.text, library.name.at))
			} else {
				l.open, l.uses.ReadNames["*"] = true, true
			}
		}
	}
}

// symbol is a name for which the core has no declaration.
type symbol struct {
	*model.Package
	keyword string
}

func namespace(keyword, name string, at source.Span) symbol {
	return symbol{&model.Package{Named: model.Named{Name: name, At: at}}, keyword}
}

func (s symbol) Signature() string { return s.keyword + " " + s.Name }

// lost reports whether a declaration with a syntax error may have declared a name.
func (l *lowerer) lost(text string) bool {
	return slices.ContainsFunc(l.units, func(u *Unit) bool { return u.lost[text] })
}

func (l *lowerer) unknown(n name, severity source.Severity, known func() []string, format string, args ...any) {
	var found source.Report
	found.Unknown(n.at, known, format, args...)
	found.Diagnostics[0].Severity = severity
	l.report.Add(found.Diagnostics[0])
}

func (l *lowerer) declare(n name, of model.Type) *model.Variable {
	v := repair.NewVariable(n.text, of)
	v.At, l.visible = n.at, append(l.visible, v)
	l.report.Refer(n.at, v)
	return v
}

// scope opens a scope; the result closes it.
func (l *lowerer) scope() func() {
	visible := len(l.visible)
	return func() { l.visible = l.visible[:visible] }
}

func (l *lowerer) declareHelpers() (all []*declaredHelper) {
	for _, u := range l.units {
		for _, syntax := range u.helpers {
			h := &declaredHelper{Helper: &mapping.Helper{Named: syntax.name.named(), Heading: syntax.heading}, syntax: syntax, uses: newUsage()}
			l.within(u.File, func() {
				if syntax.context != nil {
					h.Self = repair.NewVariable("self", l.resolve(syntax.context))
					h.Self.At = syntax.context.at
				}
				for _, parameter := range syntax.parameters {
					h.Parameters = append(h.Parameters, l.declare(parameter.name, l.resolve(parameter.typ)))
				}
				h.Result = l.resolve(syntax.result)
				l.report.Refer(h.At, h.Helper)
			})
			l.helpers[h.Name], all = append(l.helpers[h.Name], h), append(all, h)
			l.module.Helpers = append(l.module.Helpers, h.Helper)
		}
	}
	return all
}

func (l *lowerer) lowerHelper(h *declaredHelper) {
	l.uses, l.visible = h.uses, slices.Clone(h.Parameters)
	if h.Self != nil {
		l.visible = append(l.visible, h.Self)
	}
	h.Body = l.expression(h.syntax.body)
	l.expect(h.Body, h.Result, "the result of "+h.Name)
	if !mayBe(h.Body.Type(), h.Result) {
		// Its callers get what the body gives.
		h.Result = h.Body.Type()
	}
}

// closure adds what the helpers that are called touch.
func (u *usage) closure() mapping.Usage {
	seen := map[*declaredHelper]bool{}
	for i := 0; i < len(u.helpers); i++ {
		if h := u.helpers[i]; !seen[h] {
			seen[h], u.helpers = true, append(u.helpers, h.uses.helpers...)
			maps.Copy(u.Classes, h.uses.Classes)
			maps.Copy(u.Read, h.uses.Read)
			maps.Copy(u.ReadNames, h.uses.ReadNames)
			maps.Copy(u.Assigned, h.uses.Assigned)
			u.Reflects = u.Reflects || h.uses.Reflects
		}
	}
	return u.Usage
}
