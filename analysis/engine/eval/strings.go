package eval

import (
	"math/big"
	"strings"
	"unicode/utf8"

	"umlls/analysis/engine/pattern"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
)

// onString applies an operation to defined operands. It gives nil where there is no proper result.
func (e *Evaluator) onString(x *expr.Apply, s string, first, second value.Value, dialect model.Dialect) value.Value {
	text, _ := first.(value.String)
	other := string(text)
	e.Spend((len(s) + len(other)) / 16)
	switch x.Op {
	case expr.Length:
		return value.Int(utf8.RuneCountInString(s))
	case expr.Concat:
		refuseBytes(len(s)+len(other), x)
		return value.String(s + other)
	case expr.Substring, expr.CharacterAt:
		if x.Op == expr.CharacterAt {
			second = first
		}
		characters := []rune(s)
		if from, to, ok := stretch(first, second, len(characters)); ok {
			return value.String(characters[from:to])
		} else if x.Op == expr.Substring && dialect == model.USE {
			return value.String("")
		}
	case expr.Characters:
		return e.sized(sequenceOf(strings.Split(s, "")), x)
	case expr.Find:
		if i := strings.Index(s, other); i >= 0 && s != "" {
			return value.Int(utf8.RuneCountInString(s[:i]) + 1)
		}
		return value.Int(0)
	case expr.ToUpper:
		return value.String(strings.ToUpper(s))
	case expr.ToLower:
		return value.String(strings.ToLower(s))
	case expr.EqualsIgnoreCase:
		return value.Bool(strings.EqualFold(s, other))
	case expr.Split:
		return e.split(x, s, other)
	case expr.Tokenize:
		return e.sized(sequenceOf(tokens(s, other, second == value.True)), x)
	case expr.ToInteger, expr.ToReal, expr.ToBoolean:
		return parsed(x, s, dialect)
	default:
		replacement, _ := second.(value.String)
		return e.searched(x, s, other, string(replacement))
	}
	return nil
}

func parsed(x *expr.Apply, s string, dialect model.Dialect) value.Value {
	switch op := x.Op; {
	case op == expr.ToBoolean:
		return value.Bool(s == "true" || dialect == model.USE && strings.EqualFold(s, "true"))
	case op == expr.ToInteger && len(s) < MaxIntegerBits/4:
		if n, ok := new(big.Int).SetString(s, 10); ok {
			return value.Integer(n)
		}
	case op == expr.ToReal:
		if n, ok := value.ParseDecimal(strings.TrimSpace(s)); ok && x.Float {
			return finite(float64(n.Float()))
		} else if ok {
			return n
		}
	}
	return nil
}

// stretch turns two positions that count from 1 into the bounds of a slice that is not empty.
func stretch(first, last value.Value, size int) (from, to int, ok bool) {
	lower, lowerFits := first.(value.Int)
	upper, upperFits := last.(value.Int)
	return int(lower) - 1, int(upper), lowerFits && upperFits && 1 <= lower && lower <= upper && upper <= value.Int(size)
}

// split follows Java: the separator is a regular expression, and empty parts at the end are dropped.
func (e *Evaluator) split(x *expr.Apply, s, separator string) value.Value {
	var parts []string
	done := 0
	e.eachMatch(x, separator, s, func(match pattern.Match) bool {
		if match.End > 0 {
			parts, done = append(parts, s[done:match.Start]), match.End
		}
		return true
	})
	parts = append(parts, s[done:])
	for s != "" && len(parts) > 0 && parts[len(parts)-1] == "" {
		parts = parts[:len(parts)-1]
	}
	return e.sized(sequenceOf(parts), x)
}

// tokens lists the words between some separating characters, and if asked each of those characters too.
func tokens(s, separators string, withSeparators bool) (found []string) {
	for s != "" {
		length := strings.IndexAny(s, separators)
		isSeparator := length == 0
		if isSeparator {
			_, length = utf8.DecodeRuneInString(s)
		} else if length < 0 {
			length = len(s)
		}
		if withSeparators || !isSeparator {
			found = append(found, s[:length])
		}
		s = s[length:]
	}
	return found
}

func sequenceOf(texts []string) value.Value {
	members := make([]value.Value, len(texts))
	for i, text := range texts {
		members[i] = value.String(text)
	}
	return value.Arranged(model.Sequence, members)
}
