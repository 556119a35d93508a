package assist

import (
	"cmp"
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/notation/alf/names"
	"umlls/lang/notation/ocl"
	"umlls/lang/scan"
	"umlls/lang/source"
	"umlls/lang/syntax/sketch"
)

// walk goes once over the tokens before a cursor, and works out a type for the operand that ends at each.
type walk struct {
	Cursor
	*sketch.Text
	word    source.Span
	dialect model.Dialect
	checked map[int]model.Declaration
	doomed  func() []*value.Object

	values []meaning
	open   []block
	scope
	// space is made when an Alf name is first looked up.
	space *names.Space
	// onlyOperands spares the search for the parameters of a call around the cursor.
	onlyOperands bool
}

// meaning is what an operand stands for. At most one of its parts is set, and none if nothing is known.
type meaning struct {
	value, typ  model.Type
	association *model.Association
	metamodel   *model.Model
	// path is a qualified name so far that is not yet a type.
	path string
}

// block is a bracket that is open.
type block struct {
	opener, commas int
	// callee is the index of the name that is called, and receiver what it is called on.
	callee   int
	receiver model.Type
	// member is the type of an iterator's variables.
	member model.Type
	// compares says that the argument so far is a comparison, whatever its last operand is.
	compares bool
	// variables is how many were in scope before it, and self the class around it.
	variables int
	self      model.Type
}

var comparisons = scan.Words("= <> < > <= >= == != and or xor not implies && ||")

func (w *walk) run() {
	for i, token := range w.Tokens {
		w.bindBefore(i)
		switch word := token.Value; {
		case token.Type == scan.Ident:
			w.values[i] = w.name(i)
		case token.Type == scan.Int:
			w.values[i].value = model.Integer
		case token.Type == scan.Real:
			w.values[i].value = model.Real
		case token.Type == scan.String || token.Type == scan.Text:
			w.values[i].value = model.String
		case word == "(" || word == "[" || word == "{":
			w.enter(i)
		case word == ")" || word == "]" || word == "}":
			w.leave(i)
		case word == "," && len(w.open) > 0:
			w.innermost().commas++
		}
		if comparisons[token.Value] || token.Value == "then" || token.Value == "else" {
			w.innermost().compares = comparisons[token.Value]
		}
		w.declareAt(i)
	}
	w.bindBefore(len(w.Tokens))
}

// Word is the text of a token, without the quotes of an Alf name.
func (w *walk) Word(i int) string {
	word := w.Text.Word(i)
	if w.Notation == sketch.Alf && w.IsName(i) && word[0] == '\'' {
		return scan.Unquote(word)
	}
	return word
}

func (w *walk) innermost() *block {
	if len(w.open) == 0 {
		return &block{opener: -1, callee: -1}
	}
	return &w.open[len(w.open)-1]
}

func (w *walk) at(i int) meaning {
	if i < 0 || i >= len(w.values) {
		return meaning{}
	}
	return w.values[i]
}

func known(t model.Type) bool { return t != nil && t != model.Broken }

func isArrow(word string) bool { return word == "->" || word == "?->" }
func isDot(word string) bool   { return word == "." || word == "?." }

func (w *walk) name(i int) meaning {
	word, before, from := w.Word(i), w.Word(i-1), w.at(i-2)
	switch {
	case word == "pre" && before == "@":
		return from
	case word == "endif":
		return w.at(i - 1)
	case isDot(before):
		return meaning{value: w.feature(i, from)}
	case isArrow(before):
		return meaning{value: ocl.ResultOf(asCollection(from.value), word, nil, w.dialect)}
	case before == "!" && from.metamodel != nil:
		return meaning{typ: from.metamodel.Type(word)}
	case w.Notation == sketch.Alf && before == ")" && w.at(i-1).typ != nil:
		// A cast.
		return meaning{value: w.at(i - 1).typ}
	case before == "::":
		return w.qualified(i, from)
	}
	checked := w.checked[w.Span(i).Start]
	if checked != nil && w.Word(i+1) == "::" && checked.Called() != word {
		// The check notes a qualified name at its qualifier.
		checked = nil
	}
	switch symbol := checked.(type) {
	case *model.Class, *model.Enum:
		if before == "new" {
			return meaning{value: symbol.(model.Type)}
		}
		return w.typeMeaning(symbol.(model.Type))
	case *model.Property, *model.Operation, nil:
	default:
		if of := TypeOf(symbol); known(of) {
			return meaning{value: of}
		}
	}
	if of := w.valueNamed(word); of != nil {
		return meaning{value: of}
	}
	of := w.Model.Type(word)
	switch {
	case of != nil && before == "new":
		return meaning{value: of}
	case of != nil:
		return w.typeMeaning(of)
	}
	return meaning{association: w.Model.AssociationsByName[word], metamodel: w.Metamodels[word], path: word}
}

func (w *walk) typeMeaning(of model.Type) meaning {
	if class, ok := of.(*model.Class); ok {
		return meaning{typ: of, association: class.Association}
	}
	return meaning{typ: of}
}

func (w *walk) qualified(i int, from meaning) meaning {
	if enum, ok := from.typ.(*model.Enum); ok {
		return meaning{value: enum}
	}
	if from.typ != nil {
		return meaning{value: w.feature(i, from)}
	}
	path := from.path + "::" + w.Word(i)
	var candidates []string
	for _, p := range w.Imports.FindPackages(w.Model, from.path) {
		candidates = append(candidates, p.QualifiedName()+"::"+w.Word(i))
	}
	for _, name := range append(candidates, path, w.Word(i)) {
		if of := w.Model.Type(name); of != nil {
			return w.typeMeaning(of)
		}
	}
	return meaning{path: path, association: w.Model.AssociationsByName[w.Word(i)]}
}

func asCollection(of model.Type) model.Type {
	if of == nil {
		of = model.Any
	}
	if model.IsCollection(of) {
		return of
	}
	return &model.Collection{Kind: model.Set, Member: of}
}

// feature is the type of the name after a dot.
func (w *walk) feature(i int, from meaning) model.Type {
	name := w.Word(i)
	switch {
	case from.typ != nil && (name == "allInstances" || name == "allInstancesFrom"):
		return model.CollectionOf(model.Set, from.typ)
	case w.Word(i-2) == "thisModule":
		return w.helperType(nil, name)
	case from.typ != nil && name == "byUseId":
		return from.typ
	}
	of := w.memberType(model.MemberOf(from.value), name)
	if symbol := w.checked[w.Span(i).Start]; of == nil && symbol != nil {
		of = TypeOf(symbol)
	}
	if many, ok := from.value.(*model.Collection); ok && known(of) {
		return ocl.ResultOf(many, "collect", of, w.dialect)
	}
	return of
}

// memberType is the type of a feature of a single value, or nil.
func (w *walk) memberType(of model.Type, name string) model.Type {
	if !known(of) {
		return nil
	}
	if own := w.ownType(of, name); own != nil {
		return own
	}
	return ocl.ResultOf(of, name, nil, w.dialect)
}

// ownType is memberType without the standard library.
func (w *walk) ownType(of model.Type, name string) model.Type {
	switch t := of.(type) {
	case *model.Tuple:
		return t.Part(name)
	case *model.Class:
		if attribute := t.Attribute(name); attribute != nil {
			return attribute.Type
		} else if roles := t.Roles(name); roles != nil {
			return ocl.RoleType(roles[0], t, false)
		} else if op := t.Operation(name); op != nil {
			return op.Result
		}
	}
	if defined := w.Model.Defined(of, name, false); defined != nil {
		return defined[0].Result
	}
	return w.helperType(of, name)
}

var alfIterators = []string{"select", "reject", "collect", "iterate", "forAll", "exists", "one", "isUnique"}

func (w *walk) enter(i int) {
	b := block{opener: i, callee: i - 1, variables: len(w.variables), self: w.self}
	// Alf names the variable before the parenthesis: `->select x (...)`.
	named := w.Notation == sketch.Alf && isArrow(w.Word(i-3)) && w.IsName(i-1)
	if named {
		b.callee--
	}
	if w.Word(i) == "(" && w.IsFeature(b.callee) {
		from := w.at(b.callee - 2)
		if b.receiver = from.value; from.typ != nil {
			b.receiver = model.CollectionOf(model.Set, from.typ)
		}
		if isArrow(w.Word(b.callee-1)) && slices.Contains(expr.LoopNames[:], w.Word(b.callee)) {
			b.member = model.MemberOf(asCollection(b.receiver))
			w.variables = append(w.variables, variable{of: b.member})
		}
	}
	if named && b.member != nil {
		w.variables[len(w.variables)-1].name = w.Word(i - 1)
	}
	w.enterBody(&b)
	w.open = append(w.open, b)
}

func (w *walk) leave(i int) {
	depth := slices.IndexFunc(w.open, func(b block) bool { return b.opener == w.Partner(i) })
	if depth < 0 {
		return
	}
	b, inner := w.open[depth], w.at(i-1)
	w.open = w.open[:depth]
	if b.compares {
		inner = meaning{value: model.Boolean}
	}
	callee, before := w.Word(b.callee), w.at(b.opener-1)
	kind, namesKind := model.KindNamed(callee)
	switch {
	case namesKind && inner.typ != nil:
		w.values[i].typ = model.CollectionOf(kind, inner.typ)
	case namesKind && known(inner.value):
		w.values[i].value = model.CollectionOf(kind, inner.value)
	case w.Word(i) == "]" && before.typ != nil && w.Notation == sketch.Alf && w.Word(i-1) != "1":
		w.values[i].typ = model.CollectionOf(model.Sequence, before.typ)
	case w.Word(i) == "]" && w.Notation == sketch.Alf:
		w.values[i] = meaning{value: model.MemberOf(before.value), typ: before.typ}
	case w.Word(i) == "]":
		w.values[i] = before
	case w.Word(i) == "}" && callee == "Tuple":
		w.values[i].value = w.tuple(b.opener, i)
	case w.Word(i) == "}":
	case b.receiver != nil && (isArrow(w.Word(b.callee-1)) || callee == "oclAsType"):
		w.values[i].value = w.libraryResult(b, inner)
	case before.value != nil:
		w.values[i].value = before.value
	case before.typ != nil:
		w.values[i].value = before.typ
	default:
		w.values[i] = inner
	}
	w.leaveScope(b, i)
}

// tuple is the type of the tuple that is written between two braces.
func (w *walk) tuple(opener, closer int) model.Type {
	t, name := &model.Tuple{}, opener+1
	for i := name; i <= closer; i++ {
		if w.Word(i) == "," || i == closer {
			if w.IsName(name) {
				t.Names, t.Types = append(t.Names, w.Word(name)), append(t.Types, cmp.Or[model.Type](w.at(i-1).value, model.Any))
			}
			name = i + 1
		} else if end := w.Partner(i); end > i {
			i = end
		}
	}
	return t
}

func (w *walk) libraryResult(b block, argument meaning) model.Type {
	receiver, of := b.receiver, argument.value
	if isArrow(w.Word(b.callee - 1)) {
		receiver = asCollection(receiver)
	}
	if argument.typ != nil {
		of = argument.typ
	}
	if w.Notation == sketch.Alf || w.Notation == sketch.ATL {
		// Their collections all have an order.
		if many, ok := receiver.(*model.Collection); ok {
			receiver = model.CollectionOf(model.Sequence, many.Member)
		}
	}
	return ocl.ResultOf(receiver, w.Word(b.callee), of, w.dialect)
}
