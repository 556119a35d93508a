package eval

import (
	"errors"
	"strings"
	"unicode/utf8"

	"umlls/analysis/engine/pattern"
	"umlls/lang/core/expr"
	"umlls/lang/core/value"
)

// searched applies the operations that look for one string in another. It gives nil where there is no proper result.
func (e *Evaluator) searched(x *expr.Apply, s, sought, replacement string) value.Value {
	switch x.Op {
	case expr.StartsWith:
		return value.Bool(strings.HasPrefix(s, sought))
	case expr.EndsWith:
		return value.Bool(strings.HasSuffix(s, sought))
	case expr.FindLast:
		if i := strings.LastIndex(s, sought); i >= 0 {
			return value.Int(utf8.RuneCountInString(s[:i]) + 1)
		}
		return value.Int(0)
	case expr.Trim:
		return value.String(strings.TrimFunc(s, func(r rune) bool { return r <= ' ' }))
	case expr.CompareTexts:
		return value.Int(strings.Compare(s, sought))
	case expr.Matches:
		matches, err := e.pattern(x, sought, s).Matches(s)
		refusePattern(x, sought, err)
		return value.Bool(matches)
	case expr.SubstituteAll:
		refuseBytes(len(s)+strings.Count(s, sought)*len(replacement), x)
		return value.String(strings.ReplaceAll(s, sought, replacement))
	case expr.SubstituteFirst:
		refuseBytes(len(s)+len(replacement), x)
		if !strings.Contains(s, sought) {
			return nil
		}
		return value.String(strings.Replace(s, sought, replacement, 1))
	}
	return e.replaced(x, s, sought, replacement)
}

// replaced gives nil for a replacement that names no group, or ends in the middle of an escape.
func (e *Evaluator) replaced(x *expr.Apply, s, sought, replacement string) value.Value {
	var result strings.Builder
	write := func(piece string) {
		refuseBytes(result.Len()+len(piece), x)
		result.WriteString(piece)
	}
	done, sound := 0, true
	e.eachMatch(x, sought, s, func(match pattern.Match) bool {
		write(s[done:match.Start])
		done, sound = match.End, match.Expand(replacement, write)
		return sound && x.Op == expr.ReplaceAll
	})
	if !sound {
		return nil
	}
	return value.String(result.String() + s[done:])
}

func (e *Evaluator) eachMatch(x *expr.Apply, sought, s string, visit func(pattern.Match) bool) {
	refusePattern(x, sought, e.pattern(x, sought, s).Each(s, func(match pattern.Match) bool {
		e.Spend(10)
		return visit(match)
	}))
}

func refuseBytes(count int, x expr.Expr) {
	if count > MaxStringBytes {
		Stop(PastLimit, x.Span(), "it builds a string of more than %d MB, which is the limit", MaxStringBytes>>20)
	}
}

// maxPatterns bounds the regular expressions that an evaluator keeps compiled.
const maxPatterns = 256

// pattern compiles a regular expression, and pays for running it on a text.
func (e *Evaluator) pattern(x *expr.Apply, text, on string) *pattern.Pattern {
	e.Spend(10 + len(on))
	if known := e.patterns[text]; known != nil {
		return known
	}
	e.Spend(100 + len(text))
	compiled, err := pattern.Compile(text)
	refusePattern(x, text, err)
	if e.patterns == nil || len(e.patterns) == maxPatterns {
		e.patterns = map[string]*pattern.Pattern{}
	}
	e.patterns[text] = compiled
	return compiled
}

func refusePattern(x *expr.Apply, text string, err error) {
	if errors.Is(err, pattern.ErrTooSlow) {
		Stop(PastLimit, x.At, "the regular expression %s backtracks for too long", value.Brief(value.String(text)))
	} else if err != nil {
		Stop(NotEvaluable, x.At, "%s is no regular expression that umlls can read: %s", value.Brief(value.String(text)), err)
	}
}
