package complete

import (
	"slices"
	"strings"

	"umlls/lang/scan"
	"umlls/lang/source"
)

// Arguments is the text so far in a bracket that is open at the cursor.
type Arguments struct {
	opener int
	// Commas counts those that lie in no further bracket, and Named lists the names before each such `=>`.
	Commas int
	Named  []string
}

// Open lists the brackets that are open at the cursor, the innermost first.
func (c *Cursor) Open() (open []Arguments) {
	text, inner := c.Before, Arguments{}
	for i := c.codeEnd() - 1; i >= 0; i-- {
		switch text.Word(i) {
		case ")", "]", "}":
			if opener := text.Partner(i); opener >= 0 {
				i = opener
			}
		case "(", "[", "{":
			inner.opener = i
			open, inner = append(open, inner), Arguments{}
		case ",":
			inner.Commas++
		case "|":
			// An iterator has one argument, whatever its variables.
			i = c.beforeVariables(i)
		case "=>":
			inner.Named = slices.Insert(inner.Named, 0, c.nameAt(i-1))
		}
	}
	return open
}

// codeEnd counts the tokens before an unclosed quote on the cursor's line. The rest is a string, whatever signs it has.
func (c *Cursor) codeEnd() int {
	for i, token := range c.Before.Tokens {
		if token.Type == scan.Bad && strings.ContainsAny(token.Value, `'"`) && c.Before.Span(i).Line() == c.Word.Line() {
			return i
		}
	}
	return len(c.Before.Tokens)
}

func (c *Cursor) beforeVariables(bar int) int {
	for c.Before.IsName(bar-1) || c.Before.Word(bar-1) == "," || c.Before.Word(bar-1) == ":" {
		bar--
	}
	return bar
}

// nameAt is the name in a token, without its quotes, or "".
func (c *Cursor) nameAt(i int) string {
	switch word := c.Before.Word(i); {
	case c.Before.IsName(i):
		return word
	case word != "" && c.Before.Tokens[i].Type == scan.String:
		return scan.Unquote(word)
	}
	return ""
}

// Callees lists the overloads that an open bracket may hold the arguments of.
func (c *Cursor) Callees(in Arguments) (found []source.Suggestion) {
	name := c.nameAt(in.opener - 1)
	if c.Before.Word(in.opener) != "(" || name == "" {
		return nil
	}
	callee := c.completer.At(c.Word.File, c.Before.Span(in.opener-1).Start, c.Context)
	callee.Callee = true
	for _, s := range callee.Suggestions() {
		if s.Name != name || !s.Callable && s.Parameters == nil {
			continue
		}
		s.Callable = true
		same := func(other source.Suggestion) bool {
			return other.Signature() == s.Signature() || s.Declared.Known() && other.Declared == s.Declared
		}
		if !slices.ContainsFunc(found, same) {
			found = append(found, s)
		}
	}
	return found
}

// ParameterName is the name in a parameter such as `size : Integer`.
func ParameterName(parameter string) string {
	name, _, _ := strings.Cut(parameter, ":")
	return strings.TrimSpace(name)
}
