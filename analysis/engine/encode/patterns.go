package encode

import (
	"regexp/syntax"
	"slices"
	"unicode"

	java "umlls/analysis/engine/pattern"
	"umlls/lang/core/expr"
	"umlls/lang/core/value"
	"umlls/solver/smt"
)

// pattern is a regular expression, as the automaton that the evaluator runs.
type pattern struct {
	source string
	*syntax.Prog
	// No match is shorter than shortest, or longer than longest unless that is unlimited.
	shortest, longest int
}

const (
	maxPatternStates = 1000
	// unlimited is past the length of any match of a pattern that has no loop.
	unlimited = maxPatternStates
)

// patternOf compiles the argument of a `matches`. It gives nil unless that is a literal which needs no backtracking.
func patternOf(x *expr.Apply) *pattern {
	source, ok := literalOf[value.String](x.Arguments[1])
	if !ok {
		return nil
	}
	regular, ok := java.Regular(string(source))
	if !ok {
		return nil
	}
	tree, err := syntax.Parse(regular, syntax.Perl)
	if err != nil {
		return nil
	}
	tree = tree.Simplify()
	program, err := syntax.Compile(tree)
	if err != nil || len(program.Inst) > maxPatternStates {
		return nil
	}
	p := &pattern{source: string(source), Prog: program}
	p.shortest, p.longest = lengthsOf(tree)
	return p
}

// lengthsOf bounds the matches of a simplified expression, which has no counted repetition.
func lengthsOf(tree *syntax.Regexp) (shortest, longest int) {
	switch tree.Op {
	case syntax.OpLiteral:
		return len(tree.Rune), len(tree.Rune)
	case syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return 1, 1
	}
	for i, part := range tree.Sub {
		least, most := lengthsOf(part)
		if tree.Op == syntax.OpAlternate && i > 0 {
			shortest, longest = min(shortest, least), max(longest, most)
		} else {
			shortest, longest = shortest+least, min(longest+most, unlimited)
		}
	}
	if tree.Op == syntax.OpStar || tree.Op == syntax.OpQuest {
		shortest = 0
	}
	if tree.Op == syntax.OpStar || tree.Op == syntax.OpPlus {
		longest = unlimited
	}
	return shortest, longest
}

// spelling is how many characters to spell out for every match, or else for the shortest.
func (p *pattern) spelling() int {
	if p.longest <= maxSpeltForPattern {
		return p.longest
	}
	return min(p.shortest+1, maxSpeltForPattern)
}

// closure lists the states that one leads to without a character, at a place where some anchors hold.
func (p *pattern) closure(state uint32, anchors syntax.EmptyOp) []uint32 {
	reached := []uint32{state}
	add := func(next uint32) {
		if !slices.Contains(reached, next) {
			reached = append(reached, next)
		}
	}
	for i := 0; i < len(reached); i++ {
		switch at := p.Inst[reached[i]]; at.Op {
		case syntax.InstAlt, syntax.InstAltMatch:
			add(at.Out)
			add(at.Arg)
		case syntax.InstCapture, syntax.InstNop:
			add(at.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(at.Arg)&^anchors == 0 {
				add(at.Out)
			}
		}
	}
	return reached
}

// matches runs a pattern's automaton over the spelt characters, in all its states at once.
func (ts *texts) matches(x *expr.Apply, t *Text) Value {
	p := patternOf(x)
	if p == nil {
		return ts.unsupported(x)
	}
	in := make([]smt.Bool, len(p.Inst))
	in[p.Start] = smt.True
	anchors := syntax.EmptyBeginText
	matched := smt.False
	for i := 0; ; i++ {
		for state, when := range ts.spread(p, in, anchors|syntax.EmptyEndText) {
			if p.Inst[state].Op == syntax.InstMatch {
				matched = ts.Or(matched, ts.And(when, ts.Eq(t.Length, ts.Int(int64(i)))))
			}
		}
		if i == ts.spelt() {
			break
		}
		in = ts.step(p, ts.spread(p, in, anchors), t.Characters[i])
		anchors = 0
	}
	// A longer string can match only if its start leaves the automaton in some state, and its length is that of a match.
	fits := ts.And(ts.Le(ts.Int(int64(p.shortest)), t.Length), ts.Or(constant(p.longest == unlimited), ts.reaches(t, p.longest).Not()))
	undecided := ts.And(constant(p.longest > ts.spelt()), ts.hasTail(t), ts.Or(in...), fits)
	return ts.beyond(x, "matches "+p.source, Boolean(matched), undecided.Not(), text(t))
}

// spread says when the automaton is in each state, after the moves that read no character.
func (ts *texts) spread(p *pattern, in []smt.Bool, anchors syntax.EmptyOp) []smt.Bool {
	reached := make([]smt.Bool, len(in))
	for state, when := range in {
		if when == smt.False {
			continue
		}
		for _, next := range p.closure(uint32(state), anchors) {
			ts.Spend(1)
			reached[next] = ts.Or(reached[next], when)
		}
	}
	return reached
}

// step says when the automaton is in each state after a character.
func (ts *texts) step(p *pattern, in []smt.Bool, c smt.Num) []smt.Bool {
	next := make([]smt.Bool, len(in))
	for state, when := range in {
		if at := p.Inst[state]; when != smt.False && len(at.Rune) > 0 {
			next[at.Out] = ts.Or(next[at.Out], ts.And(when, ts.accepts(at, c)))
		}
	}
	return next
}

// accepts says when a state reads a character. Its runes are one letter, or the two ends of each of some ranges.
func (ts *texts) accepts(state syntax.Inst, c smt.Num) smt.Bool {
	ts.Spend(len(state.Rune))
	var ways []smt.Bool
	if len(state.Rune) > 1 {
		for ends := range slices.Chunk(state.Rune, 2) {
			ways = append(ways, ts.between(c, ends[0], ends[1]))
		}
		return ts.Or(ways...)
	}
	letter := state.Rune[0]
	ways = append(ways, ts.between(c, letter, letter))
	if syntax.Flags(state.Arg)&syntax.FoldCase != 0 {
		for other := unicode.SimpleFold(letter); other != letter; other = unicode.SimpleFold(other) {
			ways = append(ways, ts.between(c, other, other))
		}
	}
	return ts.Or(ways...)
}
