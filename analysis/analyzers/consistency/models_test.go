package consistency

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"umlls/lang/core/model"
	"umlls/lang/notation/use"
	"umlls/lang/source"
)

func load(t testing.TB, text string) *model.Model {
	t.Helper()
	var report source.Report
	m, _ := use.Load(source.NewFile("m.use", text), nil, &use.Cache{}, &report)
	if m.Faulty {
		t.Fatalf("%s\n%s", report.Diagnostics[0].Message, text)
	}
	return m
}

// author writes small random models: A and B, perhaps a subclass S of A, and two associations.
type author struct {
	*rand.Rand
	// single says which roles lead to one object.
	single    map[string]bool
	subclass  bool
	variables int
}

// roles lists, for each class, its roles and the classes that they lead to.
var roles = map[string][][2]string{"A": {{"bs", "B"}, {"up", "A"}, {"down", "A"}}, "B": {{"as", "A"}}}

func pick[T any](a *author, choices ...T) T { return choices[a.IntN(len(choices))] }

func (a *author) end(class, role string) string {
	multiplicity := pick(a, "*", "*", "*", "0..1", "0..1", "1", "1..*", "2", "0..2", "0,2")
	a.single[role] = multiplicity == "0..1" || multiplicity == "1"
	return fmt.Sprintf("%s[%s] role %s", class, multiplicity, role)
}

func (a *author) model() string {
	a.single = map[string]bool{}
	a.subclass = a.IntN(3) == 0
	text := "model Random\nclass A attributes on : Boolean end\nclass B attributes on : Boolean end\n"
	if a.subclass {
		text = strings.Replace(text, "class A", pick(a, "class A", "abstract class A"), 1) + "class S < A end\n"
	}
	kind := func() string { return pick(a, "association", "association", "association", "composition") }
	text += fmt.Sprintf("%s AB between %s %s end\n", kind(), a.end("A", "as"), a.end("B", "bs"))
	text += fmt.Sprintf("%s AA between %s %s end\nconstraints\n", kind(), a.end("A", "up"), a.end("A", "down"))
	for i := range a.IntN(4) {
		class := pick(a, "A", "B")
		context := class
		if class == "A" && a.subclass {
			context = pick(a, "A", "S")
		}
		text += fmt.Sprintf("context %s inv i%d: %s\n", context, i, a.truth("self", class, 2))
	}
	return text
}

// set writes a collection of objects, and gives their class.
func (a *author) set(object, class string, depth int) (string, string) {
	role := pick(a, roles[class]...)
	text := object + "." + role[0]
	of := role[1]
	if a.single[role[0]] {
		text += "->asSet()"
	}
	if a.IntN(4) == 0 {
		of = pick(a, "A", "B")
		text = of + ".allInstances()"
	}
	if depth == 0 {
		return text, of
	}
	each := a.variable()
	switch a.IntN(8) {
	case 0, 1:
		return fmt.Sprintf("%s->%s(%s | %s)", text, pick(a, "select", "reject"), each, a.truth(each, of, depth-1)), of
	case 2:
		next := pick(a, roles[of]...)
		return text + "." + next[0] + pick(a, "", "->asSet()"), next[1]
	case 3:
		if of == "A" {
			return text + "->closure(" + pick(a, "up", "down") + ")", of
		}
	case 4:
		if of == class {
			return text + "->" + pick(a, "including", "excluding") + "(" + object + ")", of
		}
	}
	return text, of
}

func (a *author) variable() string {
	a.variables++
	return fmt.Sprint("v", a.variables)
}

func (a *author) truth(object, class string, depth int) string {
	if depth == 0 {
		if role := pick(a, roles[class]...); a.single[role[0]] && a.IntN(2) == 0 {
			return object + "." + role[0] + pick(a, ".on", ".isDefined()", ".isUndefined()", "->isEmpty()")
		}
		return pick(a, object+".on", "not "+object+".on", object+".on = true")
	}
	members, of := a.set(object, class, depth-1)
	each := a.variable()
	switch a.IntN(9) {
	case 0:
		left := a.truth(object, class, depth-1)
		operator := pick(a, "and", "or", "implies", "xor", "=")
		return fmt.Sprintf("(%s %s %s)", left, operator, a.truth(object, class, depth-1))
	case 1:
		return "not (" + a.truth(object, class, depth-1) + ")"
	case 2, 3:
		iterator := pick(a, "forAll", "forAll", "exists", "one", "isUnique")
		return fmt.Sprintf("%s->%s(%s | %s)", members, iterator, each, a.truth(each, of, depth-1))
	case 4:
		return fmt.Sprintf("(%s->size()%s %d)", members, pick(a, " =", " >", " <=", ".mod(2) ="), a.IntN(3))
	case 5:
		return members + pick(a, "->isEmpty()", "->notEmpty()")
	case 6:
		if of == class {
			return members + "->" + pick(a, "includes", "excludes") + "(" + object + ")"
		}
	case 7:
		if other, same := a.set(object, class, 0); same == of {
			return members + "->" + pick(a, "includesAll", "excludesAll") + "(" + other + ")"
		}
	}
	return a.truth(object, class, 0)
}
