package use

import (
	"cmp"
	"strings"

	"umlls/lang/scan"
	"umlls/lang/source"
)

var sections = []string{"attributes", "operations", "constraints", "statemachines", "between"}

// What students who know other languages write for `<`, and for the keyword of a section.
var (
	foreignInheritance = scan.Words(": > extends inherits specializes")
	foreignSections    = map[string]string{
		"methods": "operations", "fields": "attributes", "properties": "attributes", "invariants": "constraints",
	}
)

// classifierBody reads a class, data type, signal, association or association class.
func (p *declarationParser) classifierBody() {
	head, ok := member[classifierHeader](p, p.atSection, "`class`")
	if head.Name.Value != "" {
		p.classifier, p.brokenSupers = head, !ok
	}
	if next := *p.tokens.Peek(); ok && foreignInheritance[next.Value] && !scan.StartsLine(p.tokens) {
		err := scan.Errorf(next, "USE writes `<` before a superclass, not `%s`", next.Value)
		err.Mend, p.brokenSupers = "<", true
		p.fail(err)
		p.skip(func() bool { return p.atSection() || scan.StartsLine(p.tokens) })
	}
	section := ""
	if isAssociation(head.Keyword) && p.tokens.Peek().Value != "between" {
		if ok {
			p.fail(scan.Expected(p.tokens, "`between`"))
		}
		section = "between"
		if scan.Ahead(p.tokens, 1).Value != "[" {
			p.skip(p.atMember("["))
		}
	}
	for {
		scan.Accept(p.tokens, ";")
		switch next := p.tokens.Peek(); {
		case next.EOF():
			if len(p.errors) == 0 {
				p.fail(scan.Missing(p.tokens, "`end`"))
			}
			return
		case next.Value == "end" && !usedAsName(p.tokens):
			p.tokens.Next()
			return
		case p.atMisspeltEnd():
			p.fail(scan.Expected(p.tokens, "`end`"))
			p.tokens.Next()
			return
		case (next.Value == "aggregation" || next.Value == "composition") && scan.Ahead(p.tokens, 1).Value == "end":
			p.wholePart = p.tokens.Next().Value
		default:
			section = p.sectionOrMember(section)
		}
	}
}

// atMisspeltEnd reports whether the declaration's last word is meant as its `end`.
func (p *declarationParser) atMisspeltEnd() bool {
	if after := scan.Ahead(p.tokens, 1); !after.EOF() && after.Value != "constraints" {
		return false
	}
	meant, _ := source.Nearest(p.tokens.Peek().Value, []string{"end"})
	return meant != ""
}

func isAssociation(keyword string) bool {
	return keyword == "association" || keyword == "aggregation" || keyword == "composition"
}

func isAssociationClass(keyword string) bool { return strings.EqualFold(keyword, "associationclass") }

// sectionOrMember reads the keyword of a section or one member, and gives the section that follows.
func (p *declarationParser) sectionOrMember(section string) string {
	next, after := *p.tokens.Peek(), scan.Ahead(p.tokens, 1)
	for _, keyword := range sections {
		if next.Value == keyword && !usedAsName(p.tokens) {
			return p.tokens.Next().Value
		}
	}
	if next.Type == scan.Ident && after.Type != scan.Sign {
		meant, _ := source.Nearest(next.Value, sections)
		if meant = cmp.Or(meant, foreignSections[next.Value]); meant != "" {
			err := scan.Errorf(next, "`%s` starts no section; did you mean `%s`?", next.Value, meant)
			err.Mend = meant
			p.fail(err)
			p.tokens.Next()
			return meant
		}
	}
	if meant := p.sectionOf(next, after.Value, section); meant != section {
		p.fail(&scan.Error{At: scan.RangeOf(next), Message: "this belongs under the keyword `" + meant + "`, which is missing before it"})
		section = meant
	}
	p.memberOf(section)
	return section
}

// sectionOf is the section that a member belongs in, going by its first two tokens.
func (p *declarationParser) sectionOf(first scan.Token, second, current string) string {
	switch {
	case first.Value == "inv" || first.Value == "existential":
		return "constraints"
	case first.Value == "psm":
		return "statemachines"
	case first.Type != scan.Ident || current == "constraints" || !scan.StartsLine(p.tokens) && current != "":
		return current
	case second == "(" && current != "between":
		return "operations"
	case second == ":" && current != "operations":
		return "attributes"
	case second == "[" && current == "":
		return "between"
	}
	return current
}

func (p *declarationParser) memberOf(section string) {
	switch section {
	case "between":
		end, ok := member[associationEnd](p, p.atMember("["), "a class with a multiplicity", "`end`")
		p.ends, p.brokenEnds = append(p.ends, end), p.brokenEnds || !ok
	case "attributes":
		if parsed, ok := member[attribute](p, p.atMember(":"), "an attribute", "`end`"); ok {
			p.attributes = append(p.attributes, parsed)
		}
	case "operations":
		p.operation()
	case "constraints":
		start := p.tokens.Peek().Pos.Offset
		p.clauses = append(p.clauses, p.clause("`inv`", "`end`"))
		p.constraints = append(p.constraints, source.Range{Start: start, End: p.lastEnd()})
	case "statemachines":
		p.machine()
	default:
		p.stray(p.atSection, "`attributes`", "`operations`", "`constraints`", "`end`")
	}
}

func (p *declarationParser) operation() {
	if word := p.tokens.Peek().Value; (word == "pre" || word == "post") && len(p.operations) > 0 {
		hidden := len(p.hidden)
		condition, ok := member[clause](p, p.atOperation)
		last := p.operations[len(p.operations)-1]
		if !ok {
			condition.Body = nil
		}
		last.conditions = append(last.conditions, condition)
		last.code.End, last.passed = p.lastEnd(), p.lastEnd()
		p.hidden = p.hidden[:hidden]
		return
	}
	meant, _ := source.Nearest(p.tokens.Peek().Value, []string{"begin"})
	continues := !scan.StartsLine(p.tokens) || meant != ""
	if continues && len(p.operations) > 0 && scan.Ahead(p.tokens, 1).Value != "(" {
		// This is the rest of the operation before it, which then cannot be trusted.
		last := p.operations[len(p.operations)-1]
		last.broken = true
		p.fail(scan.Expected(p.tokens, "`:`", "`=`", "`begin`", "an operator"))
		p.tokens.Next()
		p.skip(p.atOperationOrLastEnd)
		last.passed = p.lastEnd()
		return
	}
	parsed, ok := member[operation](p, p.atOperation, "an operation", "`end`")
	parsed.end, parsed.passed = p.lastEnd(), p.lastEnd()
	parsed.code = source.Range{Start: parsed.end, End: parsed.end}
	if parsed.Query != nil {
		parsed.code.Start = parsed.Query.Range().Start
	} else if parsed.Body != nil {
		parsed.code.Start = scan.RangeOf(parsed.Begin).End
	}
	parsed.broken = !ok
	if parsed.Name.Value != "" {
		p.operations = append(p.operations, parsed)
	}
	parsed.Body.eachError(p.fail)
}

func (p *declarationParser) lastEnd() int { return scan.RangeOf(scan.Last(p.tokens)).End }

func (p *declarationParser) atOperation() bool { return p.atSection() || atOperationHeader(p.tokens) }

func (p *declarationParser) atOperationOrLastEnd() bool {
	return p.atOperation() && (p.tokens.Peek().Value != "end" || scan.Ahead(p.tokens, 1).EOF())
}

// atOperationHeader tells a line that declares an operation from one that calls one.
func atOperationHeader(tokens *scan.Tokens) bool {
	if !scan.StartsLine(tokens) || tokens.Peek().Type != scan.Ident || scan.Ahead(tokens, 1).Value != "(" {
		return false
	}
	after := scan.Ahead(tokens, 3).Value
	if before := scan.Last(tokens).Value; before == "->" || before == "." {
		// An iterator can follow these, but then its variable's type does not close the bracket.
		return after == ":" && scan.Ahead(tokens, 5).Value == ")"
	}
	return after == ":" || scan.Ahead(tokens, 2).Value == ")" && (after == "begin" || after == "pre" || after == "post")
}

func (p *declarationParser) machine() {
	errors := len(p.errors)
	head, _ := member[machineHeader](p, p.atSection, "`psm`", "`end`")
	m := &machine{name: head.Name}
	atLine := func() bool { return p.atSection() || scan.StartsLine(p.tokens) }
	if p.keyword("states", errors) {
		for !p.atSection() {
			parsed, _ := member[machineState](p, atLine, "a state", "`transitions`")
			m.states = append(m.states, parsed)
		}
	}
	if p.keyword("transitions", errors) {
		for !p.atSection() {
			parsed, _ := member[transition](p, atLine, "a transition", "`end`")
			m.transitions = append(m.transitions, parsed)
		}
	}
	p.keyword("end", errors)
	m.broken = len(p.errors) > errors
	p.machines = append(p.machines, m)
}

// keyword reads a word that must be there. Its lack is reported only if nothing else was since a count of errors.
func (p *declarationParser) keyword(word string, errors int) bool {
	found := scan.Accept(p.tokens, word)
	if !found && len(p.errors) == errors {
		p.fail(scan.Expected(p.tokens, "`"+word+"`"))
	}
	return found
}
