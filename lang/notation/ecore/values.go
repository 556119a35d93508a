package ecore

import (
	"cmp"
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf8"

	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// parse reads a value as XMI writes it. wanted completes "this is not ..." if it cannot.
func (l *Loaded) parse(text string, t dataType) (v value.Value, wanted string) {
	if enum, isEnum := t.Type.(*model.Enum); isEnum {
		return l.parseLiteral(text, enum)
	}
	trimmed := text
	if t.lenient || t.date || t.Type == model.Real && t.floating {
		trimmed = strings.TrimSpace(text)
	}
	switch {
	case t.Type == model.Boolean:
		if truth, err := strconv.ParseBool(strings.ToLower(trimmed)); err == nil && (t.lenient || len(trimmed) > 1) {
			return value.Bool(truth), ""
		}
		return nil, "`true` or `false`"
	case t.Type == model.Integer:
		return t.parseInteger(trimmed)
	case t.Type == model.Real:
		return t.parseReal(trimmed)
	case t.character:
		return parseCharacter(text)
	case t.declared != nil && !t.lenient && javaName(t.declared) == "byte[]":
		if strings.Trim(text, "0123456789abcdefABCDEF") != "" {
			return nil, "bytes in hexadecimal digits"
		}
		return value.String(strings.ToUpper(text)), ""
	case !t.date:
		return value.String(text), ""
	}
	if written, ok := instant(trimmed); ok {
		return value.String(written), ""
	}
	return nil, "a date such as `2025-07-01` or `2025-07-01T10:00:00.000+0200`"
}

// parseLiteral goes by a literal's own text. Its name will do only if it has none.
func (l *Loaded) parseLiteral(text string, enum *model.Enum) (v value.Value, wanted string) {
	if literal := l.written[enum][text]; literal != nil {
		return value.Enum{Literal: literal}, ""
	}
	texts := make([]string, len(enum.Literals))
	for i, literal := range enum.Literals {
		texts[i] = cmp.Or(literal.Written, literal.Name)
	}
	return nil, "a literal of " + enum.Name + " (" + source.List(texts, "or", 6) + ")"
}

func (t dataType) parseInteger(text string) (v value.Value, wanted string) {
	if text == "*" && t.lenient {
		text = "-1"
	}
	if len(text) > value.MaxDigits {
		return nil, "an integer"
	}
	switch n, ok := new(big.Int).SetString(text, 10); {
	case !ok:
		return nil, "an integer"
	case !t.within.Holds(n):
		return nil, t.within.String()
	default:
		return value.Integer(n), ""
	}
}

// nonFinite holds the floats that are no decimals, as Java and XML Schema spell them.
var nonFinite = map[string]float64{
	"NaN": math.NaN(), "Infinity": math.Inf(1), "+Infinity": math.Inf(1), "-Infinity": math.Inf(-1),
	"INF": math.Inf(1), "+INF": math.Inf(1), "-INF": math.Inf(-1),
}

func (t dataType) parseReal(text string) (v value.Value, wanted string) {
	if n, ok := nonFinite[text]; ok && t.floating && (t.lenient || !strings.HasSuffix(text, "INF")) {
		return value.Real(n), ""
	}
	if text == "*" && t.lenient {
		return value.Unlimited{}, ""
	}
	if t.floating {
		text = strings.TrimRight(text, "dDfF")
	}
	if n, ok := value.ParseDecimal(text); ok {
		return n, ""
	}
	if n, err := strconv.ParseFloat(text, 64); err == nil && t.floating && strings.ContainsAny(text, "xX") {
		return value.Real(n), ""
	}
	return nil, "a number"
}

// parseCharacter reads a code, which is what EMF writes, or else the first character of the text.
func parseCharacter(text string) (v value.Value, wanted string) {
	if code, err := strconv.ParseInt(text, 10, 32); err == nil {
		return value.String(rune(code & math.MaxUint16)), ""
	}
	if first, size := utf8.DecodeRuneInString(text); size > 0 {
		return value.String(first), ""
	}
	return nil, "a character or its code"
}

// text writes a value as parse reads it.
func (t dataType) text(v value.Value) string {
	switch v := v.(type) {
	case value.String:
		if first, size := utf8.DecodeRuneInString(string(v)); t.character && size > 0 {
			return strconv.Itoa(int(first))
		}
		return string(v)
	case value.Enum:
		return cmp.Or(v.Written, v.Name)
	}
	return value.Format(v)
}
