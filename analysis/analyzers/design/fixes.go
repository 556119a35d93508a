package design

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"umlls/analysis/engine/cause"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/notation/metamodel"
	"umlls/lang/source"
)

// The bounds on the search for fixes: for one finding, and for one model.
const (
	maxFixes        = 3
	maxChanges      = 24
	maxPartsInTrial = 200
	maxTrialSteps   = 1_000_000
)

// change gives one feature of one element another value.
type change struct {
	element *element
	feature *metamodel.Feature
	to      value.Value
}

// mendable holds the features whose change mends a built-in rule and does not just dodge it, as another sort of message would.
var mendable = map[string]bool{
	"name": true, "visibility": true, "isAbstract": true, "isDerived": true, "isFinalSpecialization": true,
	"aggregation": true, "lower": true, "upper": true,
}

// fixes offers the changes of one blamed value that a trial shows to end a violation. None is preferred: each is a choice of design.
func (c *checker) fixes(found finding) (fixes []source.Fix) {
	if found.why == nil || c.Spent() > maxTrialSteps {
		return nil
	}
	compared := comparedValues(found.why.Tree)
	tried := 0
	seen := map[string]bool{}
	for _, read := range c.newestFirst(found) {
		e := c.elements[read.Object.ID]
		f := c.feature(e.class, read.Property)
		if f == nil || holdsElements(f) || f.ManyValued() {
			continue
		}
		if e.standing != checked || seen[read.Name()] || c.Rules.builtIn && !mendable[f.Name] {
			continue
		}
		seen[read.Name()] = true
		for _, to := range c.candidates(e, f, compared) {
			proposed := change{e, f, to}
			edit, canWrite := c.edit(proposed)
			if !canWrite {
				continue
			}
			tried++
			if tried > maxChanges || len(fixes) == maxFixes {
				return fixes
			}
			if c.mends(found.violation, proposed) {
				fixes = append(fixes, source.Fix{Title: proposed.title(), Edits: []source.Edit{edit}})
				break
			}
		}
	}
	return append(fixes, c.removals(found, maxFixes-len(fixes))...)
}

// newestFirst orders the blamed properties: those in the element at fault, and of those the last in the text, come first.
func (c *checker) newestFirst(found finding) []*cause.Read {
	rank := func(read *cause.Read) int {
		e := c.elements[read.Object.ID]
		if e == found.element || e.owner == found.element {
			return e.at.Start + source.MaxFileSize
		}
		return e.at.Start
	}
	reads := slices.Clone(found.why.Reads)
	slices.SortStableFunc(reads, func(a, b *cause.Read) int { return rank(b) - rank(a) })
	return reads
}

func (ch change) title() string {
	if ch.feature.Name == "name" {
		return fmt.Sprintf("Rename %s to `%s`", ch.element.object.Name, spell(ch.to))
	}
	return fmt.Sprintf("Set %s.%s to `%s`", ch.element.object.Name, ch.feature.Name, spell(ch.to))
}

// spell writes a value as XMI does.
func spell(v value.Value) string {
	switch v := v.(type) {
	case value.String:
		return string(v)
	case value.Enum:
		return v.Name
	}
	return value.Format(v)
}

// maxComparisons bounds the nodes of a cause that are searched for values.
const maxComparisons = 500

// comparedValues lists the constants in the failed tests of a cause, and what their operands came to.
func comparedValues(root *cause.Node) (values []value.Value) {
	queue := []*cause.Node{root}
	for i := 0; i < len(queue) && i < maxComparisons; i++ {
		n := queue[i]
		queue = append(queue, n.Children[:min(len(n.Children), maxComparisons)]...)
		test, isTest := n.Expr.(*expr.Apply)
		if !isTest || n.Expected == nil {
			continue
		}
		if test.Op == expr.Equal && n.Expected == value.False || test.Op == expr.NotEqual && n.Expected == value.True {
			continue
		}
		for _, argument := range test.Arguments {
			if constant, ok := argument.(*expr.Literal); ok {
				values = append(values, constant.Value)
			}
		}
		for _, operand := range n.Children {
			values = append(values, operand.Value)
		}
	}
	return values
}

// candidates lists the values that are worth a trial, the most likely first.
func (c *checker) candidates(e *element, f *metamodel.Feature, compared []value.Value) (values []value.Value) {
	now := c.state.Value(e.object, f.Property)
	offer := func(text string) {
		v, ok := f.Parse(text)
		if ok && text != "" && v != now && !slices.Contains(values, v) && !strings.HasPrefix(text, "-") {
			values = append(values, v)
		}
	}
	switch f.Member {
	case model.Boolean:
		offer(strconv.FormatBool(now != value.True))
	case model.String:
		old, _ := now.(value.String)
		for _, text := range c.otherTexts(e, f, string(old), compared) {
			offer(text)
		}
	case model.Integer, model.UnlimitedNatural:
		for _, step := range []value.Int{0, 1, -1} {
			for _, v := range compared {
				if number, ok := v.(value.Int); ok {
					offer(spell(number + step))
				} else if v == (value.Unlimited{}) {
					offer("*")
				}
			}
		}
	}
	if enum, ok := f.Member.(*model.Enum); ok {
		for _, name := range enum.LiteralNames() {
			// The first literal is the plain case: public, or no aggregation.
			offer(name)
			if c.Rules.builtIn {
				break
			}
		}
	}
	return values
}

func (c *checker) otherTexts(e *element, f *metamodel.Feature, old string, compared []value.Value) (texts []string) {
	var asked []string
	for _, v := range compared {
		if text, ok := v.(value.String); ok && text != "" && string(text) != old {
			asked = append(asked, string(text))
		}
	}
	if e.class.Name == "Message" && c.Rules.builtIn {
		called, _, _ := strings.Cut(old, "(")
		if nearest, _ := source.Nearest(called, asked); nearest != "" {
			return []string{nearest + old[len(called):]}
		}
		return nil
	}
	if f.Name == "name" && old != "" && (len(asked) == 0 || c.Rules.builtIn) {
		return []string{c.mender.freshName(c.instance, old)}
	}
	if old != "" {
		texts = []string{source.Small(old), source.Capital(old), strings.ToLower(old), strings.ToUpper(old)}
	}
	nearest, _ := source.Nearest(old, asked)
	return append(append(texts, nearest), asked...)
}

// isCrowded reports whether an element has so many parts that its rules would use up the budget in a few trials.
func (e *element) isCrowded() bool {
	parts := e.find("ownedElement")
	return parts != nil && len(parts.links) > maxPartsInTrial
}

// mends makes changes in the state for a moment. The violation must go, and nothing near them may start to fail.
func (c *checker) mends(v violation, changes ...change) bool {
	touched := []*element{v.element}
	for _, ch := range changes {
		for _, e := range []*element{ch.element, ch.element.owner} {
			if e != nil && !slices.Contains(touched, e) && !e.isCrowded() {
				touched = append(touched, e)
			}
		}
	}
	var near []violation
	for _, e := range touched {
		for _, rule := range c.active {
			if e.class.Is(rule.Class) && !rule.Code.Broken {
				near = append(near, violation{rule, e})
			}
		}
	}
	holds := func(v violation) (result bool) {
		_ = c.Try(func() { result = c.Run(v.rule.Code, v.element.object) == value.True })
		return result
	}
	// The same call makes the changes and takes them back.
	changes = slices.Clone(changes)
	swap := func() {
		for i, ch := range changes {
			changes[i].to = c.state.Cell(ch.element.object, ch.feature.Property).Value
			c.state.Set(ch.element.object, ch.feature.Property, ch.to, source.Span{})
		}
	}
	swap()
	mended := holds(v)
	near = slices.DeleteFunc(near, func(other violation) bool { return !mended || holds(other) })
	swap()
	return mended && !slices.ContainsFunc(near, holds) && c.Spent() <= maxTrialSteps
}
