package pattern

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

// class reads what follows a `[`. Brackets inside it add their characters, and `&&` keeps those on both its sides.
func (t *translator) class() set {
	defer t.descend()()
	negated := t.accept("^")
	common, operand := everything, set{}
	for first := true; first || !t.accept("]"); first = false {
		switch {
		case t.rest == "":
			t.fail("a `[` is never closed")
			return nil
		case t.accept("["):
			operand = operand.union(t.class())
		case t.accept("&&"):
			common, operand = common.intersection(operand), set{}
		default:
			operand = operand.union(t.member())
		}
		t.skipComments()
	}
	if negated {
		return common.intersection(operand).complement()
	}
	return common.intersection(operand)
}

// member reads a named set, a character or a range.
func (t *translator) member() set {
	t.skipComments()
	if named := t.namedSet(); named != nil {
		return named
	}
	first := t.character()
	last := first
	if !strings.HasPrefix(t.rest, "-]") && !strings.HasPrefix(t.rest, "-[") && t.accept("-") {
		last = t.character()
	}
	if last < first {
		t.fail("a range of characters runs backwards")
		return nil
	}
	return t.folded(set{{first, last}})
}

var (
	hexadecimal = regexp.MustCompile(`^(?:x([[:xdigit:]]{2})|x\{([[:xdigit:]]{1,6})\}|u([[:xdigit:]]{4}))`)
	lowHalf     = regexp.MustCompile(`^\\u([dD][c-fC-F][[:xdigit:]]{2})`)
	octal       = regexp.MustCompile(`^0([0-3][0-7]{2}|[0-7]{1,2})`)
	controls    = map[rune]rune{'t': '\t', 'n': '\n', 'r': '\r', 'f': '\f', 'a': '\a', 'e': '\x1b'}
)

func runeOf(digits string, base int) rune {
	code, _ := strconv.ParseInt(digits, base, 32)
	return min(rune(code), unicode.MaxRune)
}

// character reads one, which may be escaped.
func (t *translator) character() rune {
	if !t.accept(`\`) {
		return t.next()
	}
	if found := t.take(octal); found != nil {
		return runeOf(found[1], 8)
	}
	if found := t.take(hexadecimal); found != nil {
		r := runeOf(strings.Join(found[1:], ""), 16)
		if utf16.IsSurrogate(r) && lowHalf.MatchString(t.rest) {
			return utf16.DecodeRune(r, runeOf(t.take(lowHalf)[1], 16))
		}
		return r
	}
	r := t.next()
	switch {
	case r == 'c':
		return t.next() ^ '@'
	case controls[r] != 0:
		return controls[r]
	case r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)):
		t.fail("`\\" + string(r) + "` is no escape that umlls knows here")
	}
	return r
}

// folded adds the other cases of the letters in a set, if case is ignored. Without the flag `u`, only ASCII has case.
func (t *translator) folded(s set) set {
	if !t.has("i") {
		return s
	}
	last := rune(unicode.MaxASCII)
	if t.has("u") {
		last = rune(unicode.CaseRanges[len(unicode.CaseRanges)-1].Hi)
	}
	var others set
	for _, span := range s {
		for r := span.first; r <= min(span.last, last); r++ {
			for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
				if other <= last {
					others = append(others, interval{other, other})
				}
			}
		}
	}
	return s.union(others)
}

var (
	perlSet  = regexp.MustCompile(`^\\([dswhvDSWHV])`)
	property = regexp.MustCompile(`^\\([pP])(?:\{([^}]*)\}|([A-Z]))`)
)

// namedSet reads an escape such as `\d` or `\p{Alpha}`, or gives nil. In capitals it means all other characters.
func (t *translator) namedSet() (named set) {
	found := t.take(perlSet)
	if found != nil {
		named = perlSets[unicode.ToLower(rune(found[1][0]))]
	} else if found = t.take(property); found == nil {
		return nil
	} else if named = t.folded(setCalled(found[2] + found[3])); named == nil {
		t.fail("`" + found[0] + "` is no set of characters that umlls knows")
		return set{}
	}
	if unicode.IsUpper(rune(found[1][0])) {
		return named.complement()
	}
	return named
}

var perlSets = map[rune]set{
	'd': rangesIn("09"), 's': rangesIn("\t\r  "), 'w': rangesIn("09AZ__az"), 'v': rangesIn("\n\r\u0085\u0085\u2028\u2029"),
	'h': rangesIn("\t\t  \u00a0\u00a0\u1680\u1680\u180e\u180e\u2000\u200a\u202f\u202f\u205f\u205f\u3000\u3000"),
}

// fixedSets holds the ranges of POSIX's classes, which in Java are ASCII's, and of some others.
var fixedSets = map[string]string{
	"Lower": "az", "Upper": "AZ", "ASCII": "\x00\x7f", "Alpha": "AZaz", "Digit": "09", "Alnum": "09AZaz", "Punct": "!/:@[`{~",
	"Graph": "!~", "Print": " ~", "Blank": "\t\t  ", "Cntrl": "\x00\x1f\x7f\x7f", "XDigit": "09AFaf", "Space": "\t\r  ",
	"InBasicLatin":   "\x00\x7f",
	"javaWhitespace": "\t\r\x1c \u1680\u1680\u2000\u2006\u2008\u200a\u2028\u2029\u205f\u205f\u3000\u3000",
}

// unions holds Java's names for some of Unicode's categories and properties together.
var unions = map[string]string{
	"IsAlphabetic": "L Nl Other_Alphabetic", "IsLetter": "L", "IsDigit": "Nd", "IsPunctuation": "P", "IsControl": "Cc",
	"IsLowercase": "Ll Other_Lowercase", "IsUppercase": "Lu Other_Uppercase", "IsWhite_Space": "White_Space",
	"javaLowerCase": "Ll Other_Lowercase", "javaUpperCase": "Lu Other_Uppercase", "javaLetter": "L", "javaDigit": "Nd",
	"javaLetterOrDigit": "L Nd", "javaAlphabetic": "L Nl Other_Alphabetic", "javaJavaIdentifierStart": "L Nl Sc Pc",
	"javaJavaIdentifierPart": "L Nl Sc Pc Nd Mc Mn Cf",
}

var propertyPrefix = regexp.MustCompile(`^(?:Is|gc=|general_category=|sc=|script=)`)

// setCalled gives the characters of a property, or nil.
func setCalled(name string) (s set) {
	if ranges, known := fixedSets[name]; known {
		return rangesIn(ranges)
	}
	for part := range strings.FieldsSeq(unions[name]) {
		s = s.union(setOf(unicode.Categories[part])).union(setOf(unicode.Properties[part]))
	}
	bare := propertyPrefix.ReplaceAllString(name, "")
	return s.union(setOf(unicode.Categories[bare])).union(setOf(unicode.Scripts[bare]))
}
