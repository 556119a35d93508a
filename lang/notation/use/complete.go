package use

import (
	"maps"
	"slices"
	"strings"

	"umlls/lang/core/action"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/notation/ocl"
	"umlls/lang/scan"
	"umlls/lang/source"
	"umlls/lang/syntax/complete"
	"umlls/lang/syntax/sketch"
)

var modelSketch = &sketch.Notation{
	Lexicon:      sketch.DashesOrSlashes,
	Closers:      map[string][]string{"if": {"endif", "end"}, "begin": {"end"}, "do": {"end"}, "psm": {"end"}},
	Classifiers:  scan.Words("class dataType signal association composition aggregation associationclass associationClass"),
	Headings:     scan.Words("attributes operations constraints statemachines transitions context inv existential"),
	BracesAfter:  "enum",
	InlineBodies: true,
}

// ScriptSketch is the shape of a script.
var ScriptSketch = &sketch.Notation{Lexicon: sketch.DashesOrSlashes, Closers: modelSketch.Closers, Flat: true}

const (
	operandWords   = ocl.OperandWords + "new destroy insert delete for while declare begin end "
	statementWords = ocl.OperatorWords + "into from do end between "
	shellKeywords  = "open check reset undo redo"
)

var headings = scan.Words("import model enum abstract context")

var modelCompleter = &complete.Completer{
	Sketch: modelSketch,
	Starts: func(words []string) bool {
		isAttribute := len(words) > 1 && words[1][0] == ':'
		return !isAttribute && (headings[words[0]] || modelSketch.Classifiers[words[0]])
	},
	Check: checkDeclarationAtCursor,
	After: map[string]func(*complete.Cursor) []source.Suggestion{
		"#": literals, "@": complete.Only("pre"), "subsets": allEnds, "redefines": allEnds,
	},
	Namers:   "model enum class dataType signal association composition aggregation associationclass role inv pre post let declare psm",
	Leaders:  "( , ; { for attributes operations states",
	Operands: operandWords,
	Keywords: statementWords + `begin inv pre post init derive attributes operations constraints statemachines psm states transitions
		context class abstract enum dataType association composition aggregation associationclass model import`,
}

// ScriptCompleter completes in a script.
var ScriptCompleter = &complete.Completer{
	Sketch:   ScriptSketch,
	Starts:   func(words []string) bool { return words[0][0] == '!' || words[0][0] == '?' },
	Check:    checkCommandAtCursor,
	After:    map[string]func(*complete.Cursor) []source.Suggestion{"": complete.Only(shellKeywords), "#": literals},
	Namers:   "let declare",
	Leaders:  "( , ; for create",
	Operands: operandWords + "create set openter opexit Write WriteLine ReadLine ReadInteger",
	Keywords: statementWords,
}

func literals(c *complete.Cursor) []source.Suggestion { return complete.Literals(c.Model) }

func allEnds(c *complete.Cursor) (list []source.Suggestion) {
	for _, a := range c.Model.Associations {
		list = append(list, complete.Each(a.Ends)...)
	}
	return list
}

func checkCommandAtCursor(c *complete.Cursor) {
	command := trimmed(c.Before.At)
	if c.OnNewLine() && !spansLines(command) {
		c.Answer(complete.Keywords(shellKeywords))
		return
	}
	if c.Globals == nil {
		return
	}
	text, parse := strings.TrimLeft(c.Word.File.Text[command.Start:c.Word.Start], "!?"), parseStatements
	if !strings.HasPrefix(command.Text(), "!") {
		text, parse = "?"+text, parseQuery
	}
	parsed := complete.Parse(c, text, "", func(file *source.File, report *source.Report) *parsedCommand {
		parsed := parse(file.Text)
		(&Session{Report: report}).sound(parsed, source.Piece{File: file})
		return parsed
	})
	session := &Session{Model: c.Model, Globals: c.Globals, Report: c.Report}
	l := &lowering{Checker: session.Checker(source.Piece{}, model.USE), session: session}
	if c.Unchecked.Known() && c.Unchecked.Start < command.Start {
		for earlier := range CommandsIn(c.Unchecked.File.Span(c.Unchecked.Start, command.Start)) {
			if earlier.Kind == Do {
				l.Piece = source.Piece{File: earlier.At.File, Offset: earlier.At.Start}
				l.block(parseStatements(earlier.At.Text()).statements)
			}
		}
	}
	l.Piece = source.Piece{File: c.Report.Probe.At.File}
	if parsed.query != nil {
		l.Check(parsed.query)
	} else {
		l.block(parsed.statements)
	}
}

// foresee lets completion offer an object that a command will make, since nothing runs it.
func (l *lowering) foresee(create *action.Create) {
	written, ok := create.Name.(*expr.Literal)
	if !ok || l.session == nil || l.Report.Probe == nil {
		return
	}
	if name, ok := written.Value.(value.String); ok {
		l.session.pending[string(name)] = &model.Variable{Named: model.Named{Name: string(name), At: create.NameAt}, Type: create.Class}
	}
}

// spansLines reports whether a command goes on past the end of some text.
func spansLines(command source.Span) bool {
	if strings.HasSuffix(command.Text(), "\n.") {
		return false
	}
	first, _ := lineAt(command.File, command.Start)
	return strings.HasSuffix(strings.TrimSpace(command.File.Text[:command.Start]), `\`) || opensBlock(first.Text())
}

// reachEnds goes to a placeholder among the objects of a link, which a check passes over until the link is whole.
func (l *lowering) reachEnds(lists ...[]participant) {
	if l.Report.Probes(l.at) {
		for _, p := range slices.Concat(lists...) {
			for _, written := range append([]operand{p.Object}, p.Qualifiers...) {
				l.operand(written)
			}
		}
	}
}

// checkDeclarationAtCursor lowers one declaration into a copy of the model.
func checkDeclarationAtCursor(c *complete.Cursor) {
	text := c.Before.At.Text()
	starts := split(text + source.Placeholder)
	text = text[min(len(text), starts[len(starts)-2]):]
	if c.Before.Word(0) == "import" && !c.OnNewLine() {
		c.Answer(complete.Types(c.Model, ""))
		return
	}
	d := complete.Parse(c, text, "", func(file *source.File, report *source.Report) placed {
		d := placed{parseByGrammar(file.Text), source.Piece{File: file}}
		add := func(err *scan.Error) { report.Add(err.Diagnostic(d.piece)) }
		// What the last statement lacks comes before what its operation lacks.
		if last := len(d.operations) - 1; last >= 0 {
			d.operations[last].Body.eachError(add)
		}
		for _, err := range d.errors {
			add(err)
		}
		return d
	})
	scratch := *c.Model
	scratch.Invariants, scratch.Hidden = nil, map[string]bool{}
	u := &unit{loader: &loader{report: c.Report}, model: &scratch, unnamed: map[string]int{}, numbers: map[source.Span]int{}}
	switch {
	case d.classifier != nil && namesMember(c, d):
		c.Answer(nil)
	case d.classifier != nil:
		u.probeEnds(d, c.OnNewLine() || c.Last(1) == "between")
		u.probeClass(d)
	case d.context != nil:
		u.probeContext(d)
	}
}

// namesMember reports whether the word at the cursor starts an attribute, an operation or a state.
// On the line of an expression, it is more likely to go on with that.
func namesMember(c *complete.Cursor, d placed) bool {
	isAtCursor := func(name scan.Token) bool { return name.Value == source.Placeholder }
	afterExpression := false
	for _, written := range d.attributes {
		if isAtCursor(written.Name) {
			return c.OnNewLine() || !afterExpression
		}
		afterExpression = written.Value != nil
	}
	afterExpression = false
	for _, written := range d.operations {
		if isAtCursor(written.Name) {
			return c.OnNewLine() || !afterExpression
		}
		afterExpression = written.Query != nil || len(written.conditions) > 0
	}
	for _, machine := range d.machines {
		for _, written := range machine.states {
			if isAtCursor(written.Name) {
				return true
			}
		}
	}
	return false
}

func (u *unit) probeEnds(d placed, startsEnd bool) {
	for i, end := range d.ends {
		if end.Class == nil {
			continue
		}
		u.report.Suggest(d.piece.Span(end.Class.Range()), func() []source.Suggestion {
			if startsEnd {
				return append(complete.Classes(u.model), complete.Keywords("end attributes")...)
			}
			return complete.Keywords("role ordered subsets redefines union derived qualifier")
		})
		for _, modifier := range end.Modifiers {
			u.parameters(d, modifier.Qualifiers)
			u.probeDerivedEnd(d, i, modifier)
		}
	}
}

func (u *unit) probeDerivedEnd(d placed, index int, written endModifier) {
	c := u.checker(d)
	if a := u.model.AssociationsByName[d.classifier.Name.Value]; a != nil && index < 2 {
		c = u.withSelf(d, a.Ends[1-index].Class())
	} else if other, ok := c.Type(d.ends[0].Class).(*model.Class); ok && index > 0 {
		c = u.withSelf(d, other)
	}
	for _, v := range written.Variables {
		c.DeclareName(ocl.NameOf(v.Name), c.Type(v.Type))
	}
	if written.Derive != nil {
		c.Check(written.Derive)
	}
}

// draft makes a class for the members as they are now. It has the loaded class as an ancestor, for those after the cursor.
func (u *unit) draft(d placed) *model.Class {
	class := &model.Class{Named: d.named(d.classifier.Name)}
	if loaded, ok := u.model.Types[class.Name].(*model.Class); ok {
		class.Kind, class.Supers = loaded.Kind, []model.Generalization{{Class: loaded}}
	} else if !isAssociation(d.classifier.Keyword) {
		u.model.Types = maps.Clone(u.model.Types)
		u.model.Types[class.Name] = class
	}
	for _, written := range d.classifier.Supers {
		if super := classNamed(u.checker(d), written, class.Kind); super != nil && super != class {
			class.Supers = append(class.Supers, model.Generalization{Class: super})
		}
	}
	class.Seal()
	// A signature that is being typed need not fit the loaded one.
	class.Supers = nil
	return class
}

func (u *unit) probeClass(d placed) {
	class := declaredClass{placed: d, class: u.draft(d)}
	for _, written := range d.attributes {
		u.declareAttribute(class, written)
		if written.Value != nil {
			u.later = append(u.later, func() { u.withSelf(d, class.class).Check(written.Value) })
		}
	}
	for _, written := range d.operations {
		if written.Query != nil && written.Result == nil {
			written.Result = ocl.Name{Text: model.Any.String()}
		}
		u.declareOperation(class, written)
	}
	for _, written := range d.machines {
		u.declareMachine(class, written)
		for _, t := range written.transitions {
			u.later = append(u.later, func() { u.probeTransition(class, t) })
		}
	}
	for _, check := range u.later {
		check()
	}
	u.addInvariants(d, class.class, nil, map[string]source.Span{})
}

// probeTransition covers a transition whose operation is still to be written.
func (u *unit) probeTransition(d declaredClass, written *transition) {
	u.report.Suggest(d.span(written.Trigger), func() []source.Suggestion {
		return append(complete.OfKind(ocl.Features(u.model, d.class), source.KindOperation), complete.Keywords("create")...)
	})
	if written.Guard != nil {
		u.withSelf(d.placed, d.class).Check(written.Guard)
	}
}

func (u *unit) probeContext(d placed) {
	c, subject := u.checker(d), d.context.Subject
	class, _ := c.Type(subject).(*model.Class)
	parameters, result := u.parameters(d, d.context.Parameters), c.Type(d.context.Result)
	if len(d.clauses) == 0 || d.clauses[len(d.clauses)-1].Body == nil {
		return
	}
	last := d.clauses[len(d.clauses)-1]
	if class != nil {
		c = u.withSelf(d, class)
		for _, name := range slices.Backward(d.context.Variables) {
			c.DeclareName(ocl.NameOf(name.Token), class)
		}
	} else if op := u.contextOperation(d); op != nil {
		if d.context.Result == nil {
			result = op.Result
		}
		u.addCondition(d, &model.Operation{Named: op.Named, Owner: op.Owner, Result: result}, parameters, last)
	}
	c.Check(last.Body)
}
