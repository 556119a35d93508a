package partial

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"umlls/analysis/engine/eval"
	"umlls/lang/core/model"
	"umlls/lang/core/uncertain"
	"umlls/lang/core/value"
	"umlls/solver/smt"
)

var rounds = flag.Int("rounds", 8, "how many random metamodels each property test tries")

type dice struct{ *rand.Rand }

func (d dice) pick(choices ...string) string { return choices[d.IntN(len(choices))] }

func (d dice) metamodel() string {
	bounds := []string{"*", "*", "*", "0..1", "0..1", "1", "1..*", "0..2"}
	text := "model M class N attributes on : Boolean end %s R between N[%s] role prev N[%s] role next end constraints context N inv i: %s"
	return fmt.Sprintf(text,
		d.pick("association", "association", "association", "composition"), d.pick("*", "*", "0..1"), d.pick(bounds...),
		d.pick("true", "on = true implies next->asSet()->size() <= 1", "next->asSet()->excludes(self)",
			"next->asSet()->forAll(n | (n.on = true) <> (self.on = true))",
			"on = true implies prev->notEmpty()", "N.allInstances()->select(on = true)->size() <= 1", "N.allInstances()->size() <= 2"))
}

func (d dice) partial(name string) string {
	letters := func() string { return "[" + d.pick("", "", "M") + d.pick("", "", "S") + d.pick("", "", "V") + "] " }
	names := []string{"a", "b", "c"}[:1+d.IntN(3)]
	text := "partial " + name + d.pick("", "", " [INC]") + " {\n"
	for _, object := range names {
		text += letters() + object + " : N" + d.pick("", "", " { on = true }", " { on = false }") + "\n"
	}
	for range d.IntN(4) {
		text += letters() + "R(" + d.pick(names...) + ", " + d.pick(names...) + ")\n"
	}
	return text + "}\n"
}

// rule gives a rule on one or two objects, which may also drop, add, split or merge.
func (d dice) rule(names []string) string {
	marks := func() (from, to string) {
		for _, axis := range uncertain.Axes {
			loose, strict := axis.Letter(uncertain.Loose), axis.Letter(uncertain.Strict)
			step := d.pick(strict+strict, strict+strict, strict+strict, loose+strict, loose+strict, loose+loose, "??", strict+loose)
			from = from + step[:1]
			to = to + step[1:]
		}
		return "[" + from + "] ", "[" + to + "] "
	}
	var from, to, pairs string
	kept := names
	if len(names) == 2 && d.IntN(4) == 0 {
		kept = names[:1]
		pairs = d.pick("", "b -> a")
	}
	for _, name := range names {
		before, after := marks()
		from += before + name + " : N" + d.pick("", "", "", " { on = true }") + "; "
		if slices.Contains(kept, name) {
			to += after + name + " : N" + d.pick("", "", "", "", " { on = true }") + "; "
		}
	}
	before, after := marks()
	if d.IntN(2) == 0 {
		link := "R(" + d.pick(kept...) + ", " + d.pick(kept...) + "); "
		from = from + before + link
		to = to + d.pick(after+link, after+link, "")
	}
	if d.IntN(3) == 0 {
		to = to + "[EPC] z : N; " + d.pick("", "[EPC] R(a, z)", "[EPC] R(z, a)")
		pairs = pairs + d.pick("", "; a -> z")
	}
	world := strings.Fields(d.pick("? ?", "COMP COMP", "COMP COMP", "INC INC", "INC COMP"))
	forbid := d.pick("", "", "",
		"forbid { [???] x : N; [???] R(a, x) }", "forbid { [E??] R(a, a) }", "forbid { [???] a : N { on = true } }")
	return fmt.Sprintf("refine T { from [%s] { %s } %s to [%s] { %s } map { %s } }", world[0], from, forbid, world[1], to, pairs)
}

func eachMetamodel(t *testing.T, test func(d dice, meta *model.Model, text string)) {
	for seed := range *rounds {
		d := dice{rand.New(rand.NewPCG(uint64(seed), 7))}
		text := d.metamodel()
		test(d, metamodelOf(t, text), text)
	}
}

func TestConcretizationsAgreeWithEnumeration(t *testing.T) {
	seen := map[string]int{}
	eachMetamodel(t, func(d dice, meta *model.Model, metaText string) {
		valid := validGraphs(t, meta)
		some := func(m *uncertain.Model, accept func(labelling) bool) bool {
			return slices.ContainsFunc(valid, func(g graph) bool { return g.concretizes(m, accept) })
		}
		for range 25 {
			text := "import 'm'\n" + d.partial("P")
			s := Subject{meta, read(t, meta, text).Models[0]}
			switch outcome := s.Check(t.Context()); {
			case outcome.Reason != nil:
				t.Errorf("%v\n%s\n%s", outcome.Reason, metaText, text)
			case outcome.Found == nil:
				seen["none"]++
				if some(s.Model, anyLabelling) {
					t.Errorf("a concretization is missed\n%s\n%s", metaText, text)
				}
			default:
				found := outcome.Found.State
				if len(found.Objects()) <= largestGraph && !graphOf(meta, found).concretizes(s.Model, anyLabelling) {
					t.Errorf("the state found is no concretization\n%s\n%s", metaText, text)
				}
				for _, decided := range s.Decided(t.Context()) {
					seen["decided"]++
					if some(s.Model, func(l labelling) bool { return l.uses(decided.Atom, decided.Axis) != decided.Absent }) {
						t.Errorf("%s is not decided on axis %d\n%s\n%s", decided.Atom.Name, decided.Axis, metaText, text)
					}
				}
			}
		}
	})
	if len(seen) < 2 {
		t.Errorf("the cases are one-sided: %v", seen)
	}
}

func TestRef2KeepsEveryConcretization(t *testing.T) {
	passed := 0
	eachMetamodel(t, func(d dice, meta *model.Model, metaText string) {
		valid := validGraphs(t, meta)
		for range 1000 {
			text := "import 'm'\n" + d.partial("P") + d.partial("Q") + "refinement S : P -> Q { }"
			claim := read(t, meta, text).Refinements[0]
			if len(claim.From.Objects()) > 1 && d.IntN(2) == 0 {
				text = strings.Replace(text, "Q { }", "Q { b -> a }", 1)
				claim = read(t, meta, text).Refinements[0]
			}
			if Ref2(claim) != nil {
				continue
			}
			passed++
			if slices.ContainsFunc(valid, func(g graph) bool {
				return g.concretizes(claim.To, anyLabelling) && !g.concretizes(claim.From, anyLabelling)
			}) {
				t.Errorf("Q has a concretization that P lacks\n%s\n%s", metaText, text)
			}
		}
	})
	if passed == 0 {
		t.Error("no refinement passed")
	}
}

// eachExtension visits every model that holds a rule's From and, if further, perhaps one object more, with any links and values.
func eachExtension(meta *model.Model, rule *uncertain.Rule, further bool, visit func(*uncertain.Model, match)) {
	either := func(mark uncertain.Mark) []int {
		return map[uncertain.Mark][]int{uncertain.Strict: {0}, uncertain.Loose: {1}, uncertain.Either: {0, 1}}[mark]
	}
	// The choices are the world, a further object, two values, the links between two objects, and each letter.
	choices := [][]int{either(rule.From.Open), {0}, {0, 1, 2}, {0, 1, 2}, subsets(15)}
	if further {
		choices[1] = []int{0, 1}
	}
	for _, atom := range rule.From.Atoms {
		choices = append(choices, either(atom.Marks[0]), either(atom.Marks[1]), either(atom.Marks[2]))
	}
	for chosen := range eval.Combinations(choices) {
		m := &uncertain.Model{Open: uncertain.Mark(chosen[0])}
		found := match{}
		for i, atom := range rule.From.Atoms {
			marks := uncertain.Marks{uncertain.Mark(chosen[5+3*i]), uncertain.Mark(chosen[6+3*i]), uncertain.Mark(chosen[7+3*i])}
			found[atom] = (&uncertain.Atom{Named: atom.Named, Marks: marks, Class: atom.Class, Settings: atom.Settings})
			if atom.IsLink() {
				found[atom] = uncertain.NewLink(atom.Association, marks, found[atom.Ends[0]], found[atom.Ends[1]])
			}
			m.Atoms = append(m.Atoms, found[atom])
		}
		if chosen[1] == 1 {
			m.Atoms = append(m.Atoms, &uncertain.Atom{Named: model.Named{Name: "more"}, Class: meta.Classes[0]})
		}
		objects := m.Objects()
		possible := true
		for i, v := range chosen[2:4] {
			possible = possible && (v == 0 || i < len(objects) && objects[i].Settings == nil)
			if possible && v > 0 {
				objects[i].Settings = []uncertain.Setting{{Attribute: meta.Classes[0].Attributes[0], Value: value.Bool(v == 1)}}
			}
		}
		for bit := range 4 {
			if chosen[4]>>bit&1 == 0 {
				continue
			}
			possible = possible && max(bit/2, bit%2) < len(objects)
			if possible {
				link := uncertain.NewLink(meta.Associations[0], uncertain.Marks{}, objects[bit/2], objects[bit%2])
				possible = !slices.Contains(Names(m.Atoms), link.Name)
				m.Atoms = append(m.Atoms, link)
			}
		}
		if possible {
			visit(m, found)
		}
	}
}

func TestTRef1AgreesWithEnumeration(t *testing.T) {
	seen := map[bool]int{}
	eachMetamodel(t, func(d dice, meta *model.Model, metaText string) {
		for scope, names := range [][]string{{"a", "b"}, {"a"}} {
			text := "import 'm'\n" + d.rule(names)
			file := read(t, meta, text)
			rule := file.Rules[0]
			least := []int(nil)
			eachExtension(meta, rule, scope == 1, func(before *uncertain.Model, found match) {
				size := []int{len(before.Objects()), len(before.Links())}
				notSmaller := least != nil && slices.Compare(size, least) >= 0
				if notSmaller || !(matcher{t.Context(), rule, before}).allows(found) || !fitsRoom(t, Subject{meta, before}) {
					return
				}
				if step, _ := rewrite(rule, before, found); (Subject{meta, step.To}).Check(t.Context()).Found == nil {
					least = size
				}
			})
			sites, _ := sitesOf(meta, rule)
			var example *Counterexample
			var err error
			for i := 0; i < len(sites) && example == nil && err == nil; i++ {
				var x *extensions
				x, err = sites[i].extend(t.Context(), scope)
				if err == nil {
					example, err = x.hunt()
				}
			}
			var got []int
			if example != nil {
				example = smallest(t.Context(), sites, example)
				got = []int{len(example.Before.Objects()), len(example.Before.Links())}
			}
			seen[got == nil]++
			if err != nil || !slices.Equal(got, least) {
				t.Errorf("the smallest counterexample has %v objects and links, want %v (%v)\n%s\n%s", got, least, err, metaText, text)
			}
		}
	})
	if len(seen) < 2 {
		t.Errorf("the cases are one-sided: %v", seen)
	}
}

// fitsRoom reports whether a model has a concretization within the room that TRef1 gives it.
func fitsRoom(t *testing.T, s Subject) bool {
	q, err := s.newQuery(t.Context(), s.lay(width{members: setRoom, spare: spareRoom}, nil), nil)
	if err != nil {
		t.Fatal(err)
	}
	return q.ask() == smt.Sat
}
