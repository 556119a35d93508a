package atl

import (
	"cmp"
	"maps"
	"regexp"
	"slices"

	"umlls/lang/expr"
	"umlls/lang/mapping"
	"umlls/lang/model"
	"umlls/lang/repair"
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

// Lower checks a file, and gives its rules with those of the modules that it uses.
func Lower(u *Unit, around Surroundings, report *source.Report) *mapping.Module {
	l := &lowerer{
		unit: u, around: around, report: report, emftvm: emftvmComment.MatchString(u.File.Text), open: !u.module && u.query == nil, uses: newUsage(),
		models: map[metamodelKey]*model.Model{}, helpers: map[string][]*declaredHelper{}, rules: map[string]*declaredRule{},
	}
	l.module = &mapping.Module{Named: u.name.named(), Refining: u.refining, SiblingsConflict: l.emftvm}
	l.gatherUnits()
	l.module.Sources, l.module.Targets = l.declareMetamodels(u.sources, false), l.declareMetamodels(u.targets, true)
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
	if report := l.report; file != l.unit.File {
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

func (l *lowerer) declareMetamodels(names []name, target bool) (list []*mapping.Metamodel) {
	for _, n := range names {
		if found := l.metamodel(n, target); !slices.ContainsFunc(list, func(m *mapping.Metamodel) bool { return m.Name == n.text }) {
			list = append(list, &mapping.Metamodel{Named: n.named(), Model: found})
		}
	}
	return list
}

func hasName(names []name, text string) bool {
	return slices.ContainsFunc(names, func(n name) bool { return n.text == text })
}

// metamodel finds a metamodel. One that is both a source and a target is taken as a source unless target is set.
func (l *lowerer) metamodel(n name, target bool) *model.Model {
	isSource, isTarget := hasName(l.unit.sources, n.text), hasName(l.unit.targets, n.text)
	key := metamodelKey{n.text, target || isTarget && !isSource}
	found, known := l.models[key]
	if !known {
		request := Request{Name: n.text, At: n.at, Target: key.target}
		for _, u := range slices.Backward(l.units) {
			for _, at := range locationComment.FindAllStringSubmatchIndex(u.File.Text, -1) {
				if u.File.Text[at[2]:at[3]] == n.text {
					request.At = u.File.Span(at[4], at[5])
					request.Location = request.At.Text()
				}
			}
		}
		if isSource || isTarget || request.Location != "" || !l.unit.module {
			found = l.around.Metamodel(request)
		}
		l.models[key] = found
	}
	if found != nil {
		l.report.Refer(n.at, namespace("metamodel", n.text, found.At))
	}
	return found
}

func (l *lowerer) metamodelNames() (names []string) {
	for _, n := range slices.Concat(l.unit.sources, l.unit.targets) {
		names = append(names, n.text)
	}
	return names
}

// spell writes a type as ATL does, since two metamodels often have a class of one name.
func (l *lowerer) spell(t model.Type) string {
	switch t := t.(type) {
	case *model.Collection:
		return t.Kind.String() + "(" + l.spell(t.Member) + ")"
	case *model.Class:
		return cmp.Or(className(l.module.Sources, t), className(l.module.Targets, t), t.Name)
	}
	return t.String()
}

// resolve gives the type that a name stands for. ATL never looks at the types that declarations give, so a wrong one is a warning.
func (l *lowerer) resolve(t *typeName) model.Type { return l.resolveIn(t, false, source.Warning) }

func (l *lowerer) resolveIn(t *typeName, target bool, severity source.Severity) model.Type {
	if t == nil {
		return dynamic
	}
	if t.metamodel.text != "" {
		return l.classifier(t, target, severity)
	}
	tuple := &model.Tuple{}
	for _, part := range t.parts {
		tuple.Names, tuple.Types = append(tuple.Names, part.name.text), append(tuple.Types, l.resolve(part.typ))
	}
	switch kind, isCollection := model.KindNamed(t.name.text); {
	case severity == source.Error:
		l.report.Errorf(t.at, source.Type, "a pattern needs a class with its metamodel, as in `MM!%s`", t.name.text)
	case isCollection && len(t.parts) == 1:
		return model.CollectionOf(kind, tuple.Types[0])
	case primitives[t.name.text] != nil:
		return primitives[t.name.text]
	case t.name.text == "TupleType" || t.name.text == "Tuple":
		return tuple
	case t.parts == nil && !isCollection && t.name.text != "Env":
		l.unknown(t.name, source.Warning, func() []string { return slices.Collect(maps.Keys(primitives)) }, "there is no type `%s`", t.name.text)
	}
	return dynamic
}

func (l *lowerer) classifier(t *typeName, target bool, severity source.Severity) model.Type {
	m := l.metamodel(t.metamodel, target)
	if m == nil {
		if names := l.metamodelNames(); l.unit.module && !l.lost(t.metamodel.text) && !slices.Contains(names, t.metamodel.text) {
			l.unknown(t.metamodel, severity, l.metamodelNames, "the header of the module names no metamodel `%s`", t.metamodel.text)
		}
		return dynamic
	}
	found := m.Types[t.name.text]
	if found == nil {
		if !m.Hides(t.name.text) && t.name.text != "EObject" && primitives[t.name.text] == nil {
			l.unknown(t.name, severity, m.TypeNames, "the metamodel %s has no class `%s`", t.metamodel.text, t.name.text)
		}
		return dynamic
	}
	if declared, ok := found.(source.Symbol); ok {
		l.report.Refer(t.name.at, declared)
	}
	if found == model.Any {
		return dynamic
	}
	return found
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

// expect warns of a value that cannot be of a type.
func (l *lowerer) expect(e expr.Expr, want model.Type, what string) {
	if !mayBe(e.Type(), want) {
		l.report.Warningf(e.Span(), source.Type, "%s should be of type %s, but `%s` is of type %s", what, l.spell(want), e.Span().Excerpt(50), l.spell(e.Type()))
	}
}

// mayBe reports whether a value that has one static type can turn out to be of another, whatever the kinds of collection.
func mayBe(have, want model.Type) bool {
	if vague := func(t model.Type) bool { return t == dynamic || t == model.Any || t == model.Void }; vague(have) || vague(want) {
		return true
	}
	switch have := have.(type) {
	case *model.Collection:
		return model.IsCollection(want) && mayBe(innermost(have), innermost(want))
	case *model.Class:
		other, ok := want.(*model.Class)
		return ok && (have.MayHaveMore() || slices.ContainsFunc(have.Family(), func(c *model.Class) bool { return mapping.Alike(c, other) }))
	case *model.Tuple:
		_, ok := want.(*model.Tuple)
		return ok
	case *model.Enum:
		_, ok := want.(*model.Enum)
		return ok
	}
	return have == want || model.IsNumber(have) && model.IsNumber(want)
}

func innermost(t model.Type) model.Type {
	for model.IsCollection(t) {
		t = model.MemberOf(t)
	}
	return t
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
		}
	}
	return u.Usage
}
