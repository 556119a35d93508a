package assist

import (
	"slices"

	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/scan"
	"umlls/lang/syntax/sketch"
)

// scope is the names that the tokens so far have declared and that can still be seen.
type scope struct {
	// self is the class that the text is about, or nil.
	self      model.Type
	variables []variable
	// kept is how many variables the heading declares, which outlast each of its members.
	kept int
	// pending holds the variables whose types or values are still being read.
	pending []pendingVariable
	// section is the last USE heading, such as `attributes`, or "end" after a class.
	section string
	// operation is the one whose body or conditions are being read, if it is known.
	operation *model.Operation
}

// variable has no name if its features can be used without one.
type variable struct {
	name string
	of   model.Type
}

type pendingVariable struct {
	name  string
	depth int
	// from is the index of `:`, `=` or `in`.
	from int
}

var (
	sections     = scan.Words("attributes operations constraints statemachines transitions between")
	clauses      = scan.Words("inv pre post def body init derive")
	alfNamespace = scan.Words("class datatype signal assoc")
	valueEnders  = scan.Words("; , in do ) } {")

	statementEnders = scan.Words("; { } :")
)

// declareAt notes what the token at an index declares.
func (w *walk) declareAt(i int) {
	word, before := w.Word(i), w.Word(i-1)
	switch {
	case w.IsFeature(i) && before != "::":
	case word == "between" && w.section != "":
		// This one makes a link object.
	case w.Notation == sketch.USE && (sections[word] || word == "end" && w.Partner(i) >= 0 && w.Declares(w.Word(w.Partner(i)))):
		if w.section, w.variables = word, w.variables[:min(w.kept, len(w.variables))]; word == "end" {
			w.self = nil
		}
	case w.at(i).typ != nil && w.namesSelf(i):
		w.self = w.at(i).typ
	case word == "inv" || word == "def" && w.Notation == sketch.OCL:
		w.variables, w.operation = w.variables[:min(w.kept, len(w.variables))], nil
	case (word == "post" || word == "begin") && w.operation != nil && w.operation.Result != nil:
		w.variables = append(w.variables, variable{"result", w.operation.Result})
	case word == "|" && w.innermost().member != nil:
		w.nameIterators(i)
	case w.IsName(i-1) && !w.IsFeature(i-1) && w.introduces(i):
		w.pending = append(w.pending, pendingVariable{before, len(w.open), i})
		for name := i - 3; w.Word(0) == "context" && w.self == nil && name > 0; name -= 2 {
			w.pending = append(w.pending, pendingVariable{w.Word(name), 0, i})
		}
	case w.Notation == sketch.Alf && w.IsName(i) && w.at(i-1).typ != nil && !w.StartsLine(i) && !alfNamespace[w.Word(i-2)] && w.Word(i-2) != "context":
		w.variables = append(w.variables, variable{word, w.at(i - 1).typ})
	case w.Notation == sketch.Alf && word == "=" && w.IsName(i-1) && w.templateBefore(i-1) >= 0:
		w.variables = append(w.variables, variable{before, model.Broken})
	}
}

// namesSelf reports whether the type at an index is the one in a heading.
func (w *walk) namesSelf(i int) bool {
	for w.Word(i-1) == "::" || w.Word(i-1) == "!" {
		i -= 2
	}
	before := w.Word(i - 1)
	return before == "context" || before == "namespace" || w.Declares(before) || before == ":" && w.Word(0) == "context" && w.self == nil
}

// introduces reports whether a token gives the name before it a type or a first value.
func (w *walk) introduces(i int) bool {
	earlier := w.Word(i - 2)
	switch w.Word(i) {
	case ":":
		inList := w.Notation == sketch.USE && w.section == "attributes" && len(w.open) == 0 && earlier != "let"
		return !clauses[earlier] && !clauses[w.Word(i-1)] && !inList && !w.inNamespace() && !w.leadsValue(i)
	case "=":
		return earlier == "let" || earlier == "," && w.inLet(i) || w.Notation == sketch.Alf && (earlier == ";" || earlier == "{" || earlier == "}")
	case ":=":
		return w.variableNamed(w.Word(i-1)) == nil
	case "in":
		return earlier == "for" || earlier == "(" && w.Word(i-3) == "for"
	}
	return false
}

// inLet reports whether a token lies between a `let` and its `in`, in no further bracket.
func (w *walk) inLet(i int) bool {
	for ; i > w.innermost().opener && w.Word(i) != "in"; i-- {
		if w.Word(i) == "let" {
			return true
		}
		if opener := w.Partner(i); opener >= 0 && opener < i {
			i = opener
		}
	}
	return false
}

// leadsValue reports whether a colon in Alf is one that no type follows.
func (w *walk) leadsValue(colon int) bool {
	for i := colon - 1; w.Notation == sketch.Alf && i >= 0 && !statementEnders[w.Word(i)]; i-- {
		if word := w.Word(i); word == "case" || word == "default" || word == "?" {
			return true
		}
	}
	return w.Notation == sketch.Alf && w.Word(w.innermost().callee) == "for"
}

// inNamespace reports whether Alf's members are being listed.
func (w *walk) inNamespace() bool {
	b := w.innermost()
	return w.Notation == sketch.Alf && w.Word(b.opener) == "{" && w.headingOf(b.opener) >= 0
}

// headingOf finds the word, such as `class`, that makes a brace open an Alf namespace, or gives -1.
func (w *walk) headingOf(brace int) int {
	for i := brace - 1; i >= 0 && w.Word(i) != ";" && w.Word(i) != "{" && w.Word(i) != "}"; i-- {
		if alfNamespace[w.Word(i)] || w.Word(i) == "package" && w.Word(i+2) == "{" {
			return i
		}
	}
	return -1
}

// bindBefore brings into scope the pending variables whose types or values end before a token.
func (w *walk) bindBefore(i int) {
	w.pending = slices.DeleteFunc(w.pending, func(p pendingVariable) bool {
		if len(w.open) > p.depth {
			return false
		}
		last, word := w.at(i-1), w.Word(i)
		of := last.value
		switch sign := w.Word(p.from); {
		case i == p.from+1:
			return false
		case sign == ":":
			_, namesKind := model.KindNamed(w.Word(i - 1))
			if namesKind || word == "::" || word == "!" || word == "[" || w.Word(i-1) == "::" || w.Word(i-1) == "!" {
				return false
			}
			of = last.typ
		case !valueEnders[word]:
			return false
		case sign == "in":
			of = model.MemberOf(of)
		}
		if of == nil {
			of = model.Broken
		}
		w.variables = append(w.variables, variable{p.name, of})
		if w.Word(0) == "context" && p.depth == 0 && w.Word(p.from) == ":" && !slices.ContainsFunc(w.Tokens[:p.from], isClauseWord) {
			w.kept = len(w.variables)
		}
		return true
	})
}

func isClauseWord(token scan.Token) bool { return clauses[token.Value] }

// nameIterators declares the names before a `|`, in the place of the unnamed variable.
func (w *walk) nameIterators(bar int) {
	b := w.innermost()
	if b.variables < len(w.variables) && w.variables[b.variables].name == "" {
		w.variables = slices.Delete(w.variables, b.variables, b.variables+1)
	}
	for i := b.opener + 1; i < bar; i++ {
		if after := w.Word(i + 1); (i == b.opener+1 || w.Word(i-1) == ",") && after != ":" {
			w.variables = append(w.variables, variable{w.Word(i), b.member})
		}
	}
	b.compares, b.commas = false, 0
}

// enterBody starts an operation, or an Alf class.
func (w *walk) enterBody(b *block) {
	i := b.opener
	if w.Notation == sketch.Alf && w.Word(i) == "{" {
		if heading := w.headingOf(i); heading >= 0 {
			w.self = w.at(heading + 1).typ
		}
	}
	declares := w.Notation == sketch.USE && w.section == "operations" && w.IsName(i-1) && w.StartsLine(i-1) && (w.Word(i+1) == ")" || w.Word(i+2) == ":") ||
		w.Word(0) == "context" && w.Word(i-2) == "::"
	if class, ok := w.self.(*model.Class); ok && declares && w.Word(i) == "(" && len(w.open) == 0 && class.Operation(w.Word(i-1)) != nil {
		w.variables, w.operation, b.variables = nil, class.Operation(w.Word(i-1)), 0
	}
}

// leaveScope forgets an iterator's variables, and in Alf those of a member that has ended.
func (w *walk) leaveScope(b block, closer int) {
	switch {
	case b.member != nil:
		w.variables = w.variables[:min(b.variables, len(w.variables))]
	case w.Notation == sketch.Alf && w.Word(closer) == "}":
		if w.self = b.self; len(w.open) == 0 || w.inNamespace() {
			w.variables = nil
		}
	}
}

func (w *walk) variableNamed(name string) model.Type {
	for _, v := range slices.Backward(w.variables) {
		if v.name == name {
			return v.of
		}
	}
	return nil
}

// implied lists the types whose features need no receiver, the innermost first.
func (w *walk) implied() (types []model.Type) {
	if w.Notation == sketch.ATL || w.Notation == sketch.Alf {
		return nil
	}
	for _, v := range slices.Backward(w.variables) {
		if v.name == "" && known(v.of) {
			types = append(types, v.of)
		}
	}
	if w.self != nil {
		types = append(types, w.self)
	}
	return types
}

// valueNamed is the type of a name that stands alone, or nil.
func (w *walk) valueNamed(name string) model.Type {
	if of := w.variableNamed(name); of != nil {
		return of
	}
	if name == "self" || name == "this" {
		return w.self
	}
	if w.Globals != nil {
		if of, _ := w.Globals.Lookup(name, false); of != nil {
			return of
		}
		if i := slices.IndexFunc(w.doomed(), func(object *value.Object) bool { return object.Called() == name }); i >= 0 {
			return w.doomed()[i].Class
		}
	}
	for _, implied := range w.implied() {
		if of := w.ownType(implied, name); of != nil {
			return of
		}
	}
	return nil
}
