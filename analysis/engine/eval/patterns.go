package eval

import (
	"regexp"
	"strings"
	"unicode/utf8"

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
		e.pattern(x, sought, "")
		return value.Bool(e.pattern(x, `\A(?:`+sought+`)\z`, s).MatchString(s))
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

// javaReplacement matches a group's number and an escaped character, which Go spells otherwise.
var javaReplacement = regexp.MustCompile(`\$\d|\\.`)

func (e *Evaluator) replaced(x *expr.Apply, s, sought, replacement string) value.Value {
	template := javaReplacement.ReplaceAllStringFunc(replacement, func(found string) string {
		if found[0] == '$' {
			return "${" + found[1:] + "}"
		}
		return strings.ReplaceAll(found[1:], "$", "$$")
	})
	pattern := e.pattern(x, sought, s)
	times := -1
	if x.Op == expr.ReplaceFirst {
		times = 1
	}
	var result []byte
	done := 0
	for _, match := range pattern.FindAllStringSubmatchIndex(s, times) {
		refuseBytes(len(result)+len(template)+strings.Count(template, "$")*(match[1]-match[0]), x)
		result = pattern.ExpandString(append(result, s[done:match[0]]...), template, s, match)
		done = match[1]
	}
	return value.String(string(result) + s[done:])
}

func refuseBytes(count int, x expr.Expr) {
	if count > MaxStringBytes {
		Stop(PastLimit, x.Span(), "it builds a string of more than %d MB, which is the limit", MaxStringBytes>>20)
	}
}

// maxPatterns bounds the regular expressions that an evaluator keeps compiled.
const maxPatterns = 256

// pattern compiles a regular expression, and pays for running it on a text.
func (e *Evaluator) pattern(x *expr.Apply, text, on string) *regexp.Regexp {
	e.Spend(10 + len(on))
	if known := e.patterns[text]; known != nil {
		return known
	}
	e.Spend(100 + len(text))
	compiled, err := regexp.Compile(text)
	if err != nil {
		Stop(NotEvaluable, x.At, "%s is no regular expression that umlls can read", value.Brief(value.String(text)))
	}
	if e.patterns == nil || len(e.patterns) == maxPatterns {
		e.patterns = map[string]*regexp.Regexp{}
	}
	e.patterns[text] = compiled
	return compiled
}
