package syntax

import (
	"github.com/alecthomas/participle/v2"

	"umlls/lang/scan"
	"umlls/lang/source"
)

// Members is declarations in braces. It keeps its own syntax errors, so that one does not hide the next.
type Members struct {
	List []*Member
	// Errors holds those of the members inside it too.
	Errors []*scan.Error
	// Hidden holds the names in the members that errors made unreadable.
	Hidden []string
}

// Parse reads a namespace's body for a grammar.
func (m *Members) Parse(tokens *scan.Tokens) error {
	if !scan.Accept(tokens, "{") {
		return participle.NextMatch
	}
	for readAnnotations(tokens); !endsMembers(tokens); readAnnotations(tokens) {
		m.readOne(tokens)
	}
	if !scan.Accept(tokens, "}") {
		m.Errors = append(m.Errors, scan.Missing(tokens, "`}`"))
	}
	return nil
}

func endsMembers(tokens *scan.Tokens) bool { return tokens.Peek().EOF() || tokens.Peek().Value == "}" }

func (m *Members) readOne(tokens *scan.Tokens) {
	start := *tokens
	member, err := parse[Member](tokens, "a declaration")
	m.Errors = append(m.Errors, member.errors()...)
	if err == nil {
		err = member.misspelt()
	}
	if err == nil {
		member.At = scan.Since(tokens, start.Peek().Pos.Offset)
		m.List = append(m.List, member)
		return
	}
	errors := append([]*scan.Error{err}, skipBroken(tokens, start, memberWords, endsMembers)...)
	m.Errors = append(m.Errors, errors...)
	if member.salvage(start, tokens, errors) {
		m.List = append(m.List, member)
		return
	}
	m.Hidden = append(m.Hidden, wordsBetween(start, tokens)...)
}

// salvage keeps a plain operation whose signature has a syntax error. All from its bracket on becomes a body with
// that error, which then spoils no more than an error in a statement does.
func (m *Member) salvage(start scan.Tokens, end *scan.Tokens, errors []*scan.Error) bool {
	f := m.Feature
	if f == nil || f.Signature == nil || f.Signature.Open.Value == "" || f.Body != nil || len(f.Name.Segments) != 1 ||
		m.Stereotypes != nil || m.Abstract || m.Receive || scan.Last(end).Value != "}" {
		return false
	}
	for cursor := start; cursor.Cursor() < end.Cursor(); {
		if word := cursor.Next(); word.Value == "redefines" || memberWords[word.Value] && word.Pos.Offset > f.Name.At.Start {
			return false
		}
	}
	open := f.Signature.Open
	rest := &Statement{Broken: true, Words: wordsBetween(start, end), At: scan.Since(end, open.Pos.Offset)}
	f.Signature = &Signature{Open: open, Close: scan.Last(end), Unreadable: true}
	f.Body = &Block{Statements{List: []*Statement{rest}, Errors: errors}, rest.At}
	m.At = scan.Since(end, start.Peek().Pos.Offset)
	return true
}

func (m *Member) errors() []*scan.Error {
	var errors []*scan.Error
	if m.Namespace != nil && m.Namespace.Body != nil {
		errors = append(errors, m.Namespace.Body.Errors...)
	}
	if body := m.Block(); body != nil {
		errors = append(errors, body.Errors...)
	}
	return errors
}

// misspelt finds what the grammar lets through so that it needs no lookahead.
func (m *Member) misspelt() *scan.Error {
	f := m.Feature
	switch {
	case f == nil:
	case len(f.Name.Segments) == 0:
		return &scan.Error{At: f.Name.At, Message: "expected a name, but `any` is a reserved word"}
	case m.Receive != (f.Typed == nil && f.Signature == nil):
		if m.Receive {
			return &scan.Error{At: f.Name.At, Message: "a reception only names a signal, as in `receive Stop;`"}
		}
		return &scan.Error{At: f.Name.At, Message: "a property needs a type after its name, as in `size: Integer;`"}
	case !m.Receive && len(f.Name.Segments) > 1:
		return &scan.Error{At: f.Name.At, Message: "a feature is declared with a plain name"}
	}
	return nil
}

// Block is the body of an activity or operation, or the behaviour of an active class; else nil.
func (m *Member) Block() *Block {
	switch {
	case m.Activity != nil:
		return m.Activity.Body
	case m.Feature != nil:
		return m.Feature.Body
	case m.Namespace != nil:
		return m.Namespace.Behaviour
	}
	return nil
}

// HasUnreadableSignature reports whether the member is an operation of which only the name is known.
func (m *Member) HasUnreadableSignature() bool {
	return m != nil && m.Feature != nil && m.Feature.Signature != nil && m.Feature.Signature.Unreadable
}

// Name is the name that the member declares.
func (m *Member) Name() Name {
	switch {
	case m.Enum != nil:
		return *m.Enum.Name
	case m.Activity != nil:
		return *m.Activity.Name
	case m.Namespace != nil:
		return *m.Namespace.Name
	}
	return m.Feature.Name.Last().Name
}

// Tree is a unit, or one piece of a sheet.
type Tree struct {
	Namespace *Path
	Imports   []*Import
	// Context and ModelFile come from a sheet's `context` and `import` lines.
	Context   *Path
	ModelFile *Name
	// Members holds one declaration, unless the text has errors.
	Members
	// BrokenHeader says that a line before the declaration could not be read, so any name may have been meant by it.
	BrokenHeader bool
	// Mentions lists the names that a unit uses with no qualifier, each once. Any may be that of another unit.
	Mentions []string
}

func mentions(tokens scan.Tokens) []string {
	var names []string
	seen, before := map[string]bool{}, ""
	for token := tokens.Next(); !token.EOF(); before, token = token.Value, tokens.Next() {
		if token.Type == scan.Ident && before != "." && before != "::" && !seen[token.Value] {
			seen[token.Value], names = true, append(names, nameOf(*token).Text)
		}
	}
	return names
}

func parseTree(text string, inSheet bool) *Tree {
	tree, tokens := &Tree{}, tokensOf(text)
	if err := refuseDeepNesting(*tokens); err != nil {
		tree.Errors, tree.BrokenHeader = []*scan.Error{err}, true
		return tree
	}
	if !inSheet {
		tree.Mentions = mentions(*tokens)
	}
	for readAnnotations(tokens); tree.readHeaderLine(tokens, inSheet); {
		readAnnotations(tokens)
	}
	if !inSheet || !tokens.Peek().EOF() {
		tree.readOne(tokens)
	}
	readAnnotations(tokens)
	if !tokens.Peek().EOF() {
		stray := *tokens.Peek()
		if len(tree.Errors) == 0 && inSheet {
			tree.Errors = append(tree.Errors, scan.Unexpected(stray, "`activity`", "`context`"))
		} else if len(tree.Errors) == 0 {
			const format = "a unit holds one declaration, but `%s` follows it; put several in a package, or each in a file of its own"
			tree.Errors = append(tree.Errors, scan.Errorf(stray, format, source.Shorten(stray.Value, 30)))
		}
		for start := *tokens; !tokens.Peek().EOF(); {
			tokens.Next()
			if tokens.Peek().EOF() {
				tree.Hidden = append(tree.Hidden, wordsBetween(start, tokens)...)
			}
		}
	}
	return tree
}

func (t *Tree) readHeaderLine(tokens *scan.Tokens, inSheet bool) bool {
	start, word := *tokens, tokens.Peek().Value
	var err *scan.Error
	switch {
	case word == "namespace" && !inSheet && t.Namespace == nil:
		var line *namespaceLine
		if line, err = parse[namespaceLine](tokens, "a name"); err == nil && len(line.Path.Segments) > 0 {
			t.Namespace = line.Path
		}
	case scan.Ahead(tokens, 1).Value == "import" && (word == "public" || word == "private"):
		var line *Import
		if line, err = parse[Import](tokens, "an import"); err == nil && len(line.Path.Segments) > 0 {
			t.Imports = append(t.Imports, line)
		}
	case word == "context" && inSheet:
		var line *contextLine
		if line, err = parse[contextLine](tokens, "a class"); err == nil {
			t.Context = line.Path
		}
	case word == "import" && inSheet:
		var line *modelImport
		if line, err = parse[modelImport](tokens, "a file name"); err == nil {
			name := nameOf(line.File)
			if line.File.Type == scan.Text {
				name.Text = scan.Unquote(line.File.Value)
			}
			t.ModelFile = &name
		}
	case word == "import":
		at := source.Range{Start: tokens.Peek().Pos.Offset, End: tokens.Peek().Pos.Offset}
		err = &scan.Error{At: at, Message: "an import starts with `private` or `public`", Mend: "private "}
	default:
		return false
	}
	if err != nil {
		t.Errors, t.BrokenHeader = append(t.Errors, err), true
		for !tokens.Peek().EOF() && (tokens.Cursor() == start.Cursor() || !scan.StartsLine(tokens)) && tokens.Next().Value != ";" {
			continue
		}
	}
	return true
}

// refuseDeepNesting guards the grammar's own recursion, which goes through braces.
func refuseDeepNesting(tokens scan.Tokens) *scan.Error {
	depth := 0
	for token := tokens.Next(); !token.EOF(); token = tokens.Next() {
		switch token.Value {
		case "}":
			depth = max(0, depth-1)
		case "{":
			depth++
			if depth > scan.MaxNesting {
				return scan.TooDeep(*token)
			}
		}
	}
	return nil
}
