package design

import (
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

// mender knows the words of a model, once a fix has needed them.
type mender struct {
	// names counts the declarations of each name, and mentions its other occurrences.
	names, mentions map[string]int
}

func (m *mender) declared(in *instance) map[string]int {
	if m.names == nil {
		m.names = map[string]int{}
		for _, e := range in.elements {
			m.names[e.name]++
		}
	}
	return m.names
}

// freshName gives a name that no element has.
func (m *mender) freshName(in *instance, old string) string {
	for n := 2; ; n++ {
		if name := old + strconv.Itoa(n); m.declared(in)[name] == 0 {
			return name
		}
	}
}

// edit writes a change in the model's text, if that can be done in one place without spoiling another.
func (c *checker) edit(ch change) (edit source.Edit, ok bool) {
	e := ch.element
	name := ch.feature.Name
	text := spell(ch.to)
	if name == "name" && !c.canRename(e, text) {
		return edit, false
	}
	s := e.find(name)
	switch {
	case e.xml == nil:
		if name != "name" || s == nil || s.at.Text() != e.name || !isWord(text) || reserved[text] {
			return edit, false
		}
		return source.Edit{Span: s.at, Text: text}, true
	case name != "lower" && name != "upper":
		return e.xml.Set(name, text), true
	case e.xml.Child(name+"Value") != nil:
		return e.xml.Child(name+"Value").Set("value", text), c.keepsBoundsInOrder(ch)
	}
	return edit, false
}

func (c *checker) keepsBoundsInOrder(ch change) bool {
	bound := func(name string) value.Value {
		if name == ch.feature.Name {
			return ch.to
		}
		return c.state.Value(ch.element.object, c.feature(ch.element.class, name).Property)
	}
	return value.Compare(bound("lower"), bound("upper")) <= 0
}

// reserved holds the words that some text notation does not take as a name.
var reserved = func() map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsSeq(`abstract accept active activity aggregation allInstances and any as assoc association
		associationclass attributes begin between break case class classify compose composition constraints context createLink
		dataType datatype declare default derive derived destroy do else end endif enum existential false for from hastype if implies
		import in init inout instanceof inv let model namespace new nonunique not null operations or ordered out package post pre private
		protected psm public qualifier receive redefines reduce return role self sequence signal specializes statemachines states subsets
		super switch then this to transitions true union while xor`) {
		words[word] = true
	}
	for _, primitive := range model.Primitives {
		words[primitive.String()] = true
	}
	return words
}()

// canRename reports whether a new name is free among an element's siblings, and no text would be left with the old one.
func (c *checker) canRename(e *element, name string) bool {
	if e.class.Name == "Message" {
		return true
	}
	var siblings []link
	if e.owner != nil {
		siblings = e.owner.find("ownedElement").links
	}
	hasName := func(l link) bool { return l.to.name == name }
	if c.mender.declared(c.instance)[name] > 0 && (e.xml == nil || slices.ContainsFunc(siblings, hasName)) {
		return false
	}
	// Where two elements clash, the one that stays answers to the old name.
	clashes := e.xml != nil && c.Rules.builtIn
	return clashes || c.mentions()[e.name] <= 0
}

func (c *checker) mentions() map[string]int {
	if c.mender.mentions != nil {
		return c.mender.mentions
	}
	counts := map[string]int{}
	count := func(text string) {
		for word := range words(text) {
			counts[word]++
		}
	}
	for _, file := range c.Others() {
		count(file.Text)
	}
	if c.XMI == nil {
		for _, file := range c.Files {
			count(file.Text)
		}
	}
	for _, e := range c.elements {
		if s := e.find("name"); c.XMI == nil && s != nil && e.standing == checked && s.at.Text() == e.name {
			counts[e.name]--
		}
		// XMI refers by id, so only the code in it has names.
		for _, code := range []string{"body", "value"} {
			if s := e.find(code); c.XMI != nil && s != nil && s.data != nil {
				count(value.Format(s.data))
			}
		}
	}
	c.mender.mentions = counts
	return counts
}

func inWord(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func isWord(text string) bool {
	return text != "" && !unicode.IsDigit(rune(text[0])) && !strings.ContainsFunc(text, func(r rune) bool { return !inWord(r) })
}

// words goes through the words of a text, but for the names of XML attributes.
func words(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for {
			start := strings.IndexFunc(text, inWord)
			if start < 0 {
				return
			}
			rest := strings.TrimLeftFunc(text[start:], inWord)
			if word := text[start : len(text)-len(rest)]; !strings.HasPrefix(rest, `="`) && !yield(word) {
				return
			}
			text = rest
		}
	}
}
