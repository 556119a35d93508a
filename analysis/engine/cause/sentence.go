package cause

import (
	"slices"
	"strings"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// Sentence says what is wrong, with the values: "pen.price is 0, but i.price > 0 is required".
func (c *Cause) Sentence() string {
	failing, premise := c.focus()
	requirement := failing.Expr.Span().Excerpt(120)
	switch _, isTest := failing.Expr.(*expr.Apply); {
	case failing.Expected == value.False:
		requirement += " must be false"
	case isTest || len(failing.Children) > 0 && failing.Read == nil:
		requirement += " is required"
	default:
		requirement += " must be true"
	}
	if premise != nil {
		requirement += map[bool]string{true: " when ", false: " unless "}[premise.Value == value.True] + premise.Expr.Span().Excerpt(60)
	}
	found := (&teller{}).facts(c.Tree)
	if slices.ContainsFunc(found, func(f fact) bool { return !f.minor }) {
		found = slices.DeleteFunc(found, func(f fact) bool { return f.minor })
	}
	if _, constant := failing.Expr.(*expr.Literal); constant && len(found) == 0 {
		return "the rule is always " + describe(failing.Value)
	}
	if len(found) == 0 {
		return requirement + ", but it is " + describe(failing.Value)
	}
	return join(found) + ", but " + requirement
}

// focus goes down the tree while one part of the rule is alone to blame.
// premise is the innermost condition under which that part applies, or nil.
func (c *Cause) focus() (failing, premise *Node) {
	level := []*Node{c.Tree}
	for {
		var below []*Node
		var condition *Node
		// The uses of a let variable share one node, and would double with each level.
		seen := map[*Node]bool{}
		for i, n := range level {
			if seen[n] {
				continue
			}
			seen[n] = true
			parts, applies := n.decisive()
			if i == 0 {
				condition = applies
			}
			below = append(below, parts...)
		}
		if len(below) == 0 || slices.ContainsFunc(below, func(n *Node) bool { return n.Expr != below[0].Expr }) {
			return level[0], premise
		}
		level = below
		if condition != nil {
			premise = condition
		}
	}
}

// decisive lists the children that each must be as expected for the node to be, with the condition under which they must.
func (n *Node) decisive() (parts []*Node, premise *Node) {
	mustHold := n.Expected == value.True
	switch x := n.Expr.(type) {
	case *expr.Apply:
		switch {
		case x.Op == expr.Not || x.Op == expr.And && mustHold || x.Op == expr.Or && !mustHold:
			return n.Children, nil
		case x.Op == expr.Implies && mustHold && len(n.Children) == 2 && n.Children[0].Value == value.True:
			return n.Children[1:], n.Children[0]
		}
	case *expr.If:
		if len(n.Children) == 2 && !n.spellsOut(x.Condition) {
			return n.Children[1:], n.Children[0]
		}
	case *expr.Loop:
		if x.Kind == expr.ForAll && mustHold || x.Kind == expr.Exists && !mustHold {
			return n.bodies(), nil
		}
	}
	return nil, nil
}

func (n *Node) bodies() []*Node {
	return slices.DeleteFunc(slices.Clone(n.Children), func(child *Node) bool { return child.Bindings == nil })
}

// fact is one clause of a sentence: "subject is value (detail)".
type fact struct {
	subject, value, detail string
	// minor facts are told only if there are no others.
	minor bool
	// ofVariable marks a fact whose subject means nothing outside the rule.
	ofVariable bool
}

// teller bounds the work for one sentence, which needs only the first few facts of a tree of any size.
type teller struct{ visited int }

const maxTellerVisits = 2000

func (t *teller) factsOf(nodes []*Node) []fact {
	var found []fact
	seen := map[fact]bool{}
	for _, n := range nodes {
		t.visited++
		if t.visited > maxTellerVisits {
			break
		}
		for _, f := range t.facts(n) {
			if !seen[f] {
				seen[f] = true
				found = append(found, f)
			}
		}
	}
	return found
}

func (t *teller) facts(n *Node) []fact {
	own := fact{subject: n.Expr.Span().Excerpt(50), value: describe(n.Value)}
	_, isObject := n.Value.(*value.Object)
	if n.Read != nil {
		own.subject = n.Read.Name()
		if attribute, ok := n.Expr.(*expr.Attribute); ok && attribute.Pre {
			own.subject += "@pre"
		} else if navigation, ok := n.Expr.(*expr.Navigate); ok && navigation.Pre {
			own.subject += "@pre"
		}
		return []fact{own}
	}
	switch x := n.Expr.(type) {
	case *expr.Literal:
		return nil
	case *expr.Var:
		own.minor = isObject || x.Variable.Name == ""
		own.ofVariable = true
		return []fact{own}
	case *expr.AllInstances:
		return []fact{own}
	case *expr.Apply:
		if x.Op == expr.Implies || x.Op == expr.IsDefined || x.Op == expr.IsUndefined {
			return t.ofConditional(n, x)
		}
	case *expr.Loop:
		if inBodies := t.ofBodies(n); len(inBodies) > 0 && (x.Kind == expr.Collect || x.Of == model.Boolean) {
			return inBodies
		} else if len(inBodies) > 0 && len(inBodies) <= 2 && inBodies[0].detail == "" {
			own.detail = join(inBodies)
			return []fact{own}
		}
	}
	below := t.factsOf(n.Children)
	if speaksThroughOperands(n) {
		return below
	}
	below = slices.DeleteFunc(below, func(f fact) bool { return f.minor })
	if len(below) > 0 && len(below) <= 2 && below[0].detail == "" {
		own.detail = join(below)
	} else if len(below) == 1 {
		own.detail = below[0].detail
	}
	return []fact{own}
}

// ofBodies tells of an iterator's bodies. Where its variable stands for properties, as in `people.age->forAll(a | ...)`, it names those.
func (t *teller) ofBodies(n *Node) []fact {
	found := t.factsOf(n.bodies())
	isVariable := func(f fact) bool { return f.ofVariable }
	if !slices.ContainsFunc(found, isVariable) || n.Children[0].Bindings != nil {
		return found
	}
	origins := t.factsOf(n.Children[:1])
	var told []fact
	for _, f := range found {
		count := len(told)
		for _, origin := range origins {
			if f.ofVariable && !origin.ofVariable && origin.value == f.value {
				told = append(told, origin)
			}
		}
		if len(told) == count {
			if f.ofVariable && !f.minor && n.Children[0].Read != nil {
				f.detail = join(origins)
			}
			told = append(told, f)
		}
	}
	return told
}

// ofConditional tells of a consequence before its premise, and takes it for granted that a defined object is defined.
func (t *teller) ofConditional(n *Node, x *expr.Apply) []fact {
	children := slices.Clone(n.Children)
	slices.Reverse(children)
	found := t.factsOf(children)
	if x.Op != expr.Implies && len(children) == 1 && children[0].Value != nil {
		for i := range found {
			found[i].minor = true
		}
	}
	return found
}

// speaksThroughOperands reports whether the node's own value would tell the reader nothing new.
func speaksThroughOperands(n *Node) bool {
	switch x := n.Expr.(type) {
	case *expr.If:
		return !n.spellsOut(x.Condition) || x.Of == model.Boolean
	case *expr.Collection, *expr.Construct:
		return true
	case *expr.Attribute, *expr.Navigate:
		// Either the source is undefined, which is the news, or this is a part of a record.
		return n.Value == nil
	case *expr.Apply:
		if x.Op == expr.AsSingleton || x.Op == expr.Convert || n.Value == nil && slices.ContainsFunc(n.Children, isUndefined) {
			return true
		}
	}
	return n.Expr.Type() == model.Boolean
}

func isUndefined(n *Node) bool { return n.Value == nil }

// join writes facts as a list, with those of one value together.
func join(facts []fact) string {
	var clauses []string
	for len(facts) > 0 {
		first := facts[0]
		count := 1
		for count < len(facts) && facts[count].value == first.value && facts[count].detail+first.detail == "" {
			count++
		}
		subjects := make([]string, count)
		for i, f := range facts[:count] {
			subjects[i] = f.subject
		}
		clause := source.List(subjects, "and", 4) + [...]string{" is ", " are both ", " are all "}[min(count, 3)-1] + first.value
		if first.detail != "" {
			clause += " (" + first.detail + ")"
		}
		clauses = append(clauses, clause)
		facts = facts[count:]
	}
	if len(clauses) == 2 && strings.Contains(clauses[1], " are ") {
		return clauses[0] + ", and " + clauses[1]
	}
	return source.List(clauses, "and", 4)
}
