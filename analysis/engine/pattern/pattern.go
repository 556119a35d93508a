// Package pattern is Java's regular expressions, which both Eclipse OCL and USE use. It rewrites one into a form
// that Go's engine and a backtracking one read alike, so that the evaluator and the encoder agree on what it matches.
// It must not know expressions or values.
package pattern

import (
	"errors"
	"regexp"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"
)

// Pattern is a compiled regular expression. It serves one goroutine.
type Pattern struct {
	java   string
	groups groups
	// Only one of automaton and whole is set. The first takes linear time, but cannot look around or refer back.
	automaton *regexp.Regexp
	whole     *regexp2.Regexp
	anywhere  *regexp2.Regexp
}

// ErrTooSlow says that a search was given up, since backtracking can take exponential time.
var ErrTooSlow = errors.New("it backtracks for too long")

const maxSearchTime = 2 * time.Second

// Compile reads a pattern.
func Compile(java string) (*Pattern, error) {
	t, err := translate(java, true)
	if err != nil {
		return nil, err
	}
	p := &Pattern{java: java, groups: t.groups}
	if !t.backtracks {
		// Go refuses a count above 1,000.
		if p.automaton, err = regexp.Compile(anchored(t.text)); err == nil {
			return p, nil
		}
	}
	p.whole, err = backtracking(anchored(t.text))
	return p, err
}

// Regular gives, in Go's syntax, an expression that finds just the strings which a pattern matches whole.
// It fails for a pattern with an error, or one that needs more than an automaton.
func Regular(java string) (expression string, ok bool) {
	t, err := translate(java, true)
	return anchored(t.text), err == nil && !t.backtracks
}

func anchored(expression string) string { return `\A(?:` + expression + `)\z` }

func backtracking(expression string) (*regexp2.Regexp, error) {
	compiled, err := regexp2.Compile(expression)
	if err != nil {
		return nil, errors.New("it is malformed")
	}
	compiled.MatchTimeout = maxSearchTime
	return compiled, nil
}

// Matches reports whether the pattern matches all of a text.
func (p *Pattern) Matches(text string) (bool, error) {
	if p.automaton != nil {
		return p.automaton.MatchString(text), nil
	}
	matches, err := p.whole.MatchString(text)
	if err != nil {
		return false, ErrTooSlow
	}
	return matches, nil
}

// Match is one place at which a pattern is found, in bytes.
type Match struct {
	Start, End int

	found  *regexp2.Match
	groups groups
}

// Each visits the matches in a text from left to right, until visit gives false.
// Go's engine will not do here, since it passes over an empty match that follows another.
func (p *Pattern) Each(text string, visit func(Match) bool) (err error) {
	if p.anywhere == nil {
		t, _ := translate(p.java, false)
		if p.anywhere, err = backtracking(t.text); err != nil {
			return err
		}
	}
	found, err := p.anywhere.FindStringMatch(text)
	for ; found != nil && err == nil; found, err = p.anywhere.FindNextMatch(found) {
		start, length := found.ByteRange()
		if !visit(Match{start, start + length, found, p.groups}) {
			return nil
		}
	}
	if err != nil {
		return ErrTooSlow
	}
	return nil
}

// Expand hands on the pieces of a replacement, in which `$1` and `${name}` are groups and a backslash escapes.
// It reports whether the replacement is well formed.
func (m Match) Expand(replacement string, write func(string)) bool {
	for {
		special := strings.IndexAny(replacement, `\$`)
		if special < 0 {
			write(replacement)
			return true
		}
		write(replacement[:special])
		rest := replacement[special+1:]
		if rest == "" {
			return false
		}
		if replacement[special] == '\\' {
			write(rest[:1])
			replacement = rest[1:]
			continue
		}
		group, length := m.groups.at(rest, "{", "}")
		if length == 0 || group > m.groups.count {
			return false
		}
		write(m.found.GroupByNumber(group).String())
		replacement = rest[length:]
	}
}

// groups are the capturing groups of a pattern.
type groups struct {
	count int
	named map[string]int
}

// at reads the group that a text starts with: its name in brackets, or as many digits as still number a group.
// The length is 0 if there is none.
func (g groups) at(text, opener, closer string) (group, length int) {
	if rest, isNamed := strings.CutPrefix(text, opener); isNamed {
		if name, _, closed := strings.Cut(rest, closer); closed && g.named[name] > 0 {
			return g.named[name], len(opener + name + closer)
		}
		return 0, 0
	}
	for ; length < len(text) && '0' <= text[length] && text[length] <= '9'; length++ {
		longer := group*10 + int(text[length]-'0')
		if length > 0 && longer > g.count {
			break
		}
		group = longer
	}
	return group, length
}
