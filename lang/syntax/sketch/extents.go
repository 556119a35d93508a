package sketch

import (
	"slices"
	"strings"

	"umlls/lang/source"
)

// Extents gives the whole text of each declaration, from the places of their names, which are in order.
func (t *Text) Extents(names []source.Span) []source.Span {
	firsts, starts := make([]int, len(names)), map[int]bool{}
	for n, name := range names {
		floor := 0
		if n > 0 {
			floor = t.Index(names[n-1].End)
		}
		firsts[n] = t.firstOf(min(t.Index(name.Start), len(t.Tokens)-1), floor)
		starts[firsts[n]] = true
	}
	extents := slices.Clone(names)
	for n, name := range names {
		if first := firsts[n]; first >= 0 {
			last := t.lastOf(first, min(t.Index(name.Start), len(t.Tokens)-1), starts)
			extents[n] = name.File.Span(min(name.Start, t.Span(first).Start), max(name.End, t.Span(last).End))
		}
	}
	return extents
}

func isCondition(word string) bool { return word == "pre" || word == "post" }

// firstOf goes back from a name over the words and brackets that lead up to it.
func (t *Text) firstOf(i, floor int) int {
	for i > floor && !t.StartsLine(i) && !t.Headings[t.Word(i)] && !isCondition(t.Word(i)) && !t.Classifiers[t.Word(i)] {
		switch before := t.Word(i - 1); {
		case before == "]" && t.partner[i-1] >= floor:
			i = t.partner[i-1]
		case t.IsName(i-1) && before != "end" && before != "between" && (!t.Headings[before] || !strings.HasSuffix(before, "s")):
			i--
		case t.QualifiedHeadings && (before == ":" || before == "!"):
			i--
		default:
			return i
		}
	}
	if t.Word(i-1) == "abstract" || t.Word(i-1) == "existential" || t.Word(i-1) == t.Modifier && t.Modifier != "" {
		return i - 1
	}
	return i
}

// lastOf goes on to the end of a declaration's block or, if it has none, to whatever starts next.
func (t *Text) lastOf(first, name int, starts map[int]bool) int {
	for i := first; i < name; i++ {
		if t.Classifiers[t.Word(i)] && t.partner[i] > name {
			return t.partner[i]
		}
	}
	listed := first == name && t.Word(name+1) == ","
	hasConditions := t.Word(name+1) == "(" && t.InlineBodies
	last := name
	for i := name + 1; i < len(t.Tokens) && !listed; i++ {
		word := t.Word(i)
		starting := starts[i] || isCondition(word) && t.Word(i-1) != "@" ||
			t.Headings[word] && !t.IsFeature(i) || t.Classifiers[word] && t.StartsDeclaration(i)
		starting = starting || t.OneToALine && t.StartsLine(i) && word != "{"
		if starting && (!hasConditions || !isCondition(word)) || t.partner[i] >= 0 && t.partner[i] < i {
			break
		}
		i = max(i, t.partner[i])
		last = i
		if word == ";" && !t.InlineBodies || word == "{" && t.endsAtBrace(name) {
			break
		}
	}
	return last
}

// endsAtBrace tells a body from a literal in an expression.
func (t *Text) endsAtBrace(name int) bool {
	return t.BracesAfter == "" || t.Word(name-1) == t.BracesAfter
}

// Fold is some lines that an editor can hide. Lines start at 1, and the first stays in sight.
type Fold struct {
	First, Last int
	Comment     bool
}

// Folds lists the blocks, contexts, comments and given declarations that have several lines.
func (t *Text) Folds(declarations []source.Span) []Fold {
	file := t.At.File
	byLine := map[int]Fold{}
	add := func(first, last int, comment bool) {
		if last > first && last > byLine[first].Last {
			byLine[first] = Fold{first, last, comment}
		}
	}
	// A line that starts by closing a block stays in sight.
	upTo := func(first, last int) {
		line := file.LineAt(t.Span(last).Start)
		if t.partner[last] >= 0 && t.StartsLine(last) {
			line--
		}
		add(file.LineAt(t.Span(first).Start), line, false)
	}
	context := -1
	for i := 0; i <= len(t.Tokens); i++ {
		if comment := t.ownLines(t.Gap(i), i == 0); comment.Start < comment.End {
			add(file.LineAt(comment.Start), file.LineAt(comment.End), true)
		}
		word := t.Word(i)
		if context >= 0 && (word == "" || word == "endpackage" || (word == "context" || t.Classifiers[word]) && t.StartsDeclaration(i)) {
			add(file.LineAt(t.Span(context).Start), file.LineAt(t.Span(i-1).End), false)
			context = -1
		}
		if word == "context" && t.Headings[word] && t.StartsDeclaration(i) {
			context = i
		}
		if word != "" && t.partner[i] > i {
			upTo(i, t.partner[i])
		}
	}
	for _, whole := range declarations {
		if last := min(t.Index(whole.End-1), len(t.Tokens)-1); last >= 0 {
			upTo(min(t.Index(whole.Start), last), last)
		}
	}
	folds := make([]Fold, 0, len(byLine))
	for _, fold := range byLine {
		folds = append(folds, fold)
	}
	slices.SortFunc(folds, func(a, b Fold) int { return a.First - b.First })
	return folds
}

// ownLines is the comments in a gap, without one that ends the line of the token before.
func (t *Text) ownLines(gap source.Span, leading bool) source.Span {
	text := gap.Text()
	if !leading {
		_, text, _ = strings.Cut(text, "\n")
	}
	text = strings.TrimLeft(text, " \t\r\n")
	start := gap.End - len(text)
	return gap.File.Span(start, start+len(strings.TrimRight(text, " \t\r\n")))
}
