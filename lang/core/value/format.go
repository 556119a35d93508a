package value

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"umlls/lang/core/model"
	"umlls/lang/source"
)

// Format writes a value as USE prints it, but with nothing lost: a third is `1/3`.
func Format(v Value) string {
	p := printer{limit: math.MaxInt}
	p.write(v)
	return p.String()
}

// Rounded is Format with each recurring decimal cut to the digits of a float.
func Rounded(v Value) string {
	p := printer{limit: math.MaxInt, rounds: true}
	p.write(v)
	return p.String()
}

// Brief writes a value for a message: on one line, with long strings and collections cut short.
func Brief(v Value) string {
	p := printer{limit: 60, brief: true}
	p.write(v)
	return p.String()
}

type printer struct {
	strings.Builder
	limit  int
	brief  bool
	rounds bool
}

var escapeLineEnds = strings.NewReplacer("\n", `\n`, "\r", `\r`, "\t", `\t`, "\x1b", `\u001b`)

func (p *printer) write(v Value) {
	switch v := v.(type) {
	case nil:
		p.WriteString("null")
	case Invalid:
		p.WriteString("invalid")
	case Bool:
		p.WriteString(strconv.FormatBool(bool(v)))
	case Int:
		p.WriteString(strconv.FormatInt(int64(v), 10))
	case BigInt:
		p.WriteString(source.Shorten(v.String(), p.limit))
	case Real:
		p.WriteString(formatReal(float64(v)))
	case Rational:
		if near := v.Float(); p.rounds && IsRecurring(v) && near != 0 && !math.IsInf(float64(near), 0) {
			p.write(near)
		} else {
			p.WriteString(source.Shorten(v.String(), p.limit))
		}
	case Unlimited:
		p.WriteString("*")
	case String:
		text := string(v)
		if p.brief {
			text = escapeLineEnds.Replace(source.Shorten(text, p.limit))
		}
		p.WriteString("'" + text + "'")
	case Enum:
		p.WriteString(v.Signature())
	case Type:
		p.WriteString(v.String())
	case *Object:
		p.WriteString(v.Name)
	case *Record:
		separator := ","
		if v.Class != nil {
			separator = ", "
		}
		if isEntry(v) {
			p.write(v.Values[0])
			p.WriteString("<-")
			p.write(v.Values[1])
			return
		}
		p.writeParts(recordName(v), separator, v.Names, v.Values)
	case *Collection:
		title := v.Kind.String()
		if len(v.Members) > 0 && isEntry(v.Members[0]) {
			title = "Map"
		}
		p.writeParts(title, ",", nil, v.Members)
	}
}

func isEntry(v Value) bool {
	record, ok := v.(*Record)
	return ok && len(record.Names) == 2 && record.Names[0] == model.MapKey
}

func (p *printer) writeParts(title, separator string, names []string, parts []Value) {
	p.WriteString(title + "{")
	for i, part := range parts {
		if i > 0 {
			p.WriteString(separator)
		}
		if p.Len() > p.limit {
			fmt.Fprintf(p, "… %d more", len(parts)-i)
			break
		}
		if names != nil {
			p.WriteString(names[i] + "=")
		}
		p.write(part)
	}
	p.WriteString("}")
}

// formatReal follows Java, which USE prints with: always a point, and an exponent outside [0.001, 10^7).
func formatReal(f float64) string {
	switch {
	case math.IsNaN(f):
		return "NaN"
	case math.IsInf(f, 1):
		return "Infinity"
	case math.IsInf(f, -1):
		return "-Infinity"
	}
	withPoint := func(digits string) string {
		if !strings.Contains(digits, ".") {
			return digits + ".0"
		}
		return digits
	}
	if size := math.Abs(f); size == 0 || 1e-3 <= size && size < 1e7 {
		return withPoint(strconv.FormatFloat(f, 'f', -1, 64))
	}
	digits, exponent, _ := strings.Cut(strconv.FormatFloat(f, 'e', -1, 64), "e")
	power, _ := strconv.Atoi(exponent)
	return withPoint(digits) + "E" + strconv.Itoa(power)
}
