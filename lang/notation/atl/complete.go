package atl

import (
	"maps"
	"slices"
	"strings"

	"umlls/lang/core/expr"
	"umlls/lang/core/mapping"
	"umlls/lang/core/model"
	"umlls/lang/notation/ocl"
	"umlls/lang/scan"
	"umlls/lang/source"
	"umlls/lang/syntax/complete"
	"umlls/lang/syntax/sketch"
)

var shape = &sketch.Notation{
	Lexicon:           sketch.Dashes,
	Closers:           map[string][]string{"if": {"endif"}},
	Headings:          scan.Words("helper"),
	Modifier:          "helper",
	BracesAfter:       "rule",
	QualifiedHeadings: true,
}

// checked is a file as it was last checked, with what it found around it then.
type checked struct {
	unit       *Unit
	metamodels map[metamodelKey]*model.Model
	libraries  map[string]*Unit
}

func (c *checked) Metamodel(r Request) *model.Model {
	return c.metamodels[metamodelKey{r.Name, r.Target}]
}

func (c *checked) Library(name string, _ source.Span) *Unit { return c.libraries[name] }

var completer = &complete.Completer{
	Sketch:   shape,
	Starts:   func(words []string) bool { return starters[words[0]] && (len(words) == 1 || words[1] != "<-") },
	Check:    checkAtCursor,
	After:    map[string]func(*complete.Cursor) []source.Suggestion{"": complete.Only("module library query helper rule lazy")},
	Namers:   "module library query rule let",
	Leaders:  "( , ; : create refining from to",
	Operands: "thisModule OclUndefined not if let true false for",
	Keywords: ocl.OperatorWords + "rule lazy unique abstract helper context def from to using do extends uses create refining",
	Quote: func(s source.Suggestion) string {
		if !scan.IsName(s.Name) {
			return `"` + s.Name + `"`
		}
		return s.Name
	},
}

// checkAtCursor declares all of the loaded file again, but lowers only what stands at the cursor.
func checkAtCursor(c *complete.Cursor) {
	loaded, ok := c.Syntax.(*checked)
	if !ok {
		return
	}
	// ATL's iterators always name their variable.
	startsLoop := c.Last(1) == "(" && c.Last(3) == "->" && slices.Contains(expr.LoopNames[:], c.Last(2))
	if startsLoop || c.Last(1) == "{" && c.Last(2) == "using" {
		c.Answer(nil)
		return
	}
	text := c.Before.At.Text()
	if starters[c.Before.Word(0)] {
		text = "library x;\n" + text
	}
	typed, u := complete.Parse(c, text, c.Rest(), Parse), *loaded.unit
	// Of two declarations of one name, the first counts.
	u.helpers, u.rules = slices.Concat(typed.helpers, u.helpers), slices.Concat(typed.rules, u.rules)
	l := newLowerer(&u, loaded, c.Report)
	// A library has no header, so its metamodels are known only by their uses.
	for _, h := range loaded.unit.helpers {
		l.resolve(h.context)
	}
	helpers, rules := l.declareHelpers(), l.declareRules()
	for _, h := range helpers[:len(typed.helpers)] {
		l.lowerHelper(h)
	}
	for _, r := range rules[:len(typed.rules)] {
		l.suggestInRule(r)
		l.lowerRule(r)
	}
	for _, metamodel := range slices.Concat(typed.sources, typed.targets) {
		l.report.Suggest(metamodel.at, l.metamodels)
	}
	if typed.query != nil {
		l.visible = nil
		l.expression(typed.query)
	}
}

func (l *lowerer) suggestInRule(r *declaredRule) {
	for _, parent := range r.syntax.parents {
		l.report.Suggest(parent.at, func() []source.Suggestion { return complete.Each(l.module.Rules[1:]) })
	}
	for _, e := range r.syntax.elements {
		for _, b := range e.bindings {
			l.report.Suggest(b.feature.at, func() []source.Suggestion {
				if class := elementNamed(r.Rule, e.name.text).Class; class != nil {
					return complete.Suffixed(ocl.Properties(class), " <- ")
				}
				return nil
			})
		}
	}
}

// suggestAt answers the probe, if it is the name in an expression.
func (l *lowerer) suggestAt(n *node) {
	switch n.kind {
	case enumNode:
		models := slices.DeleteFunc(slices.Collect(maps.Values(l.models)), func(m *model.Model) bool { return m == nil })
		l.report.Suggest(n.name.at, func() []source.Suggestion { return complete.Literals(models...) })
	case featureNode, callNode, loopNode:
		l.report.Suggest(n.name.at, func() []source.Suggestion { return l.after(n.operands[0], n.arrow) })
	}
}

// after lists what can follow a receiver.
func (l *lowerer) after(receiver *node, arrow bool) []source.Suggestion {
	switch {
	case l.isModule(receiver):
		isMatched := func(r *mapping.Rule) bool { return r.Kind == mapping.Matched }
		return append(l.helpersOf(nil), complete.Each(slices.DeleteFunc(slices.Clone(l.module.Rules), isMatched))...)
	case receiver.kind == typeNode:
		return ocl.OnClass(l.resolve(receiver.typ))
	}
	of := model.MemberOf(l.expression(receiver).Type())
	library := func(of model.Type) []source.Suggestion {
		return slices.DeleteFunc(ocl.Library(of, model.OCL, func(name string) bool { return l.lookUp(name) != nil }), isNotInATL)
	}
	if of == dynamic {
		of = model.Any
	}
	if arrow {
		return library(model.CollectionOf(model.Sequence, of))
	}
	list := slices.Concat(ocl.Features(&model.Model{}, of), l.helpersOf(of), library(of))
	if class, ok := of.(*model.Class); ok {
		// ATL finds a feature by the class that an object has when it runs.
		for _, heir := range class.Family() {
			list = append(list, ocl.Properties(heir)...)
		}
	}
	return list
}

func isNotInATL(s source.Suggestion) bool { return s.Name == "useToId" || s.Name == "oclIsNew" }

// helpersOf lists the helpers that a value of a type may have, or with nil those of the module.
func (l *lowerer) helpersOf(of model.Type) (list []source.Suggestion) {
	for _, h := range l.module.Helpers {
		if (h.Self == nil) == (of == nil) && (of == nil || mayBe(of, h.Self.Type)) {
			named := l.helpers[h.Name]
			s := complete.Of(h)
			s.Parameters = complete.Parameters(h.Parameters)
			s.Callable = named[slices.IndexFunc(named, func(other *declaredHelper) bool { return other.Helper == h })].syntax.called
			list = append(list, s)
		}
	}
	return list
}

func (l *lowerer) metamodels() (list []source.Suggestion) {
	for key := range l.models {
		list = append(list, source.Suggestion{Name: key.name, Kind: source.KindPackage})
	}
	slices.SortFunc(list, func(a, b source.Suggestion) int { return strings.Compare(a.Name, b.Name) })
	return list
}

func (l *lowerer) types() []source.Suggestion {
	return append(complete.Suffixed(l.metamodels(), "!"), complete.BuiltIn(ocl.BuiltInTypes)...)
}

func (l *lowerer) operands() []source.Suggestion {
	return append(complete.Variables(l.visible), l.types()...)
}

// suggestType answers the probe, if it is a part of the name of a type.
func (l *lowerer) suggestType(t *typeName, target bool) {
	l.report.Suggest(t.metamodel.at, l.types)
	if t.metamodel.text == "" {
		l.report.Suggest(t.name.at, l.types)
	}
	l.report.Suggest(t.name.at, func() []source.Suggestion {
		m := l.metamodel(t.metamodel, target)
		if m == nil {
			return nil
		}
		list := complete.Types(m, strings.TrimSuffix(t.name.text, source.Placeholder))
		return slices.DeleteFunc(list, func(s source.Suggestion) bool { return s.Kind == source.KindPackage })
	})
}
