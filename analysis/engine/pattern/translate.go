package pattern

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

// translation is a pattern with no flags, and with each set of characters spelt out.
type translation struct {
	text   string
	groups groups
	// backtracks says that the text has what Go's engine lacks.
	backtracks bool
}

type translator struct {
	translation
	rest string
	// flags holds the letters of the flags that are on.
	flags string
	// whole says that the pattern must match all of a text.
	whole          bool
	depth, looking int
	size           int
	err            error
}

// The limits on a pattern: how deeply its brackets nest, and the bytes of its sets when they are spelt out.
const (
	maxDepth = 200
	maxSize  = 4 << 20
)

func translate(java string, whole bool) (translation, error) {
	t := &translator{rest: unquoted(java), whole: whole}
	t.groups.named = map[string]int{}
	t.text = t.alternatives()
	if t.rest != "" {
		t.fail("a `)` closes nothing")
	}
	return t.translation, t.err
}

var escapeOrQuotation = regexp.MustCompile(`(?s)\\Q.*?(?:\\E|\z)|\\.`)

// unquoted escapes each character between `\Q` and `\E`.
func unquoted(java string) string {
	return escapeOrQuotation.ReplaceAllStringFunc(java, func(found string) string {
		quoted, isQuotation := strings.CutPrefix(found, `\Q`)
		if !isQuotation {
			return found
		}
		var escaped strings.Builder
		for _, r := range strings.TrimSuffix(quoted, `\E`) {
			fmt.Fprintf(&escaped, `\x{%x}`, r)
		}
		return escaped.String()
	})
}

// fail keeps the first error, and ends the reading.
func (t *translator) fail(reason string) {
	if t.err == nil {
		t.err = errors.New(reason)
	}
	t.rest = ""
}

func (t *translator) has(flag string) bool { return strings.Contains(t.flags, flag) }

func (t *translator) accept(prefix string) (found bool) {
	t.rest, found = strings.CutPrefix(t.rest, prefix)
	return found
}

// take reads what an anchored expression matches, and gives its groups or nil.
func (t *translator) take(form *regexp.Regexp) []string {
	found := form.FindStringSubmatch(t.rest)
	if found != nil {
		t.rest = t.rest[len(found[0]):]
	}
	return found
}

func (t *translator) next() rune {
	if t.rest == "" {
		t.fail("it ends too early")
	}
	r, size := utf8.DecodeRuneInString(t.rest)
	t.rest = t.rest[size:]
	return r
}

var blanksAndComments = regexp.MustCompile(`^(?:[\s\v]|#[^\n\r]*)*`)

func (t *translator) skipComments() {
	if t.has("x") {
		t.take(blanksAndComments)
	}
}

func (t *translator) descend() (ascend func()) {
	t.depth++
	if t.depth > maxDepth {
		t.fail("its brackets nest too deeply")
	}
	return func() { t.depth-- }
}

func (t *translator) alternatives() string {
	var text strings.Builder
	for t.skipComments(); t.rest != "" && t.rest[0] != ')'; t.skipComments() {
		if t.accept("|") {
			text.WriteString("|")
		} else if atom := t.atom(); atom != "" {
			text.WriteString(t.repeated(atom))
		}
	}
	return text.String()
}

var quantifier = regexp.MustCompile(`^([*+?]|\{\d+(?:,\d*)?\})([?+]?)`)

func (t *translator) repeated(atom string) string {
	t.skipComments()
	found := t.take(quantifier)
	switch {
	case found == nil:
		return atom
	case found[2] == "+":
		return t.backtracking("(?>" + atom + found[1] + ")")
	}
	return atom + found[0]
}

func (t *translator) backtracking(text string) string {
	t.backtracks = true
	return text
}

// atom reads what a quantifier can follow. It gives "" for a change of flags.
func (t *translator) atom() string {
	switch {
	case t.accept("("):
		return t.group()
	case t.accept("["):
		return t.spell(t.class())
	case t.accept("^"):
		return t.lineStart()
	case t.accept("$"):
		return t.lineEnd(t.has("m"))
	case t.accept("."):
		if t.has("s") {
			return t.spell(everything)
		}
		return t.spell(t.terminators().complement())
	case strings.ContainsAny(t.rest[:1], "*+?{"):
		t.fail("`" + t.rest[:1] + "` repeats nothing")
		return ""
	}
	if special := t.escapedAtom(); special != "" {
		return special
	}
	if named := t.namedSet(); named != nil {
		return t.spell(named)
	}
	r := t.character()
	return t.spell(t.folded(set{{r, r}}))
}

func (t *translator) spell(characters set) string {
	text := characters.String()
	t.size += len(text)
	if t.size > maxSize {
		t.fail("it is too large")
	}
	return text
}

var (
	lookingOrAtomic = regexp.MustCompile(`^\?(?:<?[=!]|>)`)
	groupName       = regexp.MustCompile(`^\?<([a-zA-Z][a-zA-Z0-9]*)>`)
	flagChange      = regexp.MustCompile(`^\?([idmsux]*)(?:-([idmsux]*))?([:)])`)
)

func (t *translator) group() string {
	defer t.descend()()
	outer := t.flags
	opener := "("
	if found := t.take(lookingOrAtomic); found != nil {
		opener = t.backtracking("(" + found[0])
		t.looking++
		defer func() { t.looking-- }()
	} else if found := t.take(flagChange); found != nil {
		t.flags += found[1]
		for _, off := range found[2] {
			t.flags = strings.ReplaceAll(t.flags, string(off), "")
		}
		if found[3] == ")" {
			return ""
		}
		opener = "(?:"
	} else {
		t.capture()
	}
	inside := t.alternatives()
	if !t.accept(")") {
		t.fail("a `(` is never closed")
	}
	t.flags = outer
	return opener + inside + ")"
}

func (t *translator) capture() {
	t.groups.count++
	if found := t.take(groupName); found != nil {
		t.groups.named[found[1]] = t.groups.count
	} else if strings.HasPrefix(t.rest, "?") {
		t.fail("a `(?` starts no group or flag that umlls knows")
	}
}

func (t *translator) terminators() set {
	if t.has("d") {
		return rangesIn("\n\n")
	}
	return rangesIn("\n\n\r\r\u0085\u0085\u2028\u2029")
}

// outsideCRLF holds at each place but that between the two halves of one line end.
func (t *translator) outsideCRLF() string {
	if t.has("d") {
		return ""
	}
	return `(?!(?<=\r)\n)`
}

func (t *translator) lineStart() string {
	if !t.has("m") {
		return `(?:\A)`
	}
	return t.backtracking(`(?:(?:\A|(?<=` + t.terminators().String() + `))(?!\z)` + t.outsideCRLF() + `)`)
}

// lineEnd holds at the end of the text, and before the terminator of its last line, or of any.
func (t *translator) lineEnd(ofAnyLine bool) string {
	// Where nothing more can be matched, a match of the whole text is at its end.
	isLast := strings.Trim(t.rest, ")") == "" || t.depth == 0 && t.rest[0] == '|'
	if t.whole && t.looking == 0 && isLast {
		return `(?:\z)`
	}
	ahead := t.terminators().String()
	if !ofAnyLine {
		ahead += `\z`
	}
	if !ofAnyLine && !t.has("d") {
		ahead += `|\r\n\z`
	}
	return t.backtracking(`(?:(?=\z|` + ahead + `)` + t.outsideCRLF() + `)`)
}

// wordCharacter is what `\b` takes for one, up to Java 18.
const wordCharacter = `[\p{L}\p{Nd}_]`

var backReference = regexp.MustCompile(`^\\(?:[1-9]|k<)`)

// escapedAtom reads an escape that is no set of characters, or gives "".
func (t *translator) escapedAtom() string {
	const boundary = `(?<=` + wordCharacter + `)(?!` + wordCharacter + `)|(?<!` + wordCharacter + `)(?=` + wordCharacter + `)`
	switch {
	case t.accept(`\A`):
		return `(?:\A)`
	case t.accept(`\z`):
		return `(?:\z)`
	case t.accept(`\Z`):
		return t.lineEnd(false)
	case t.accept(`\G`):
		return t.backtracking(`(?:\G)`)
	case t.accept(`\b`):
		return t.backtracking(`(?:` + boundary + `)`)
	case t.accept(`\B`):
		return t.backtracking(`(?!` + boundary + `)`)
	case t.accept(`\R`):
		return `(?:\r\n|` + perlSets['v'].String() + `)`
	case !backReference.MatchString(t.rest):
		return ""
	}
	t.rest = strings.TrimPrefix(t.rest[1:], "k")
	group, length := t.groups.at(t.rest, "<", ">")
	t.rest = t.rest[length:]
	if length == 0 {
		t.fail("`\\k` names no group")
	}
	if t.has("i") {
		return t.backtracking(fmt.Sprintf(`(?i:\%d)`, group))
	}
	return t.backtracking(fmt.Sprintf(`(?:\%d)`, group))
}
