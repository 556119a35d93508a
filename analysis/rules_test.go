package analysis_test

import (
	"fmt"
	"iter"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"umlls/analysis"
	"umlls/analysis/check"
	"umlls/lang/source"
)

// A toy state has two objects of A, numbered 0 and 1, and two of B, numbered 2 and 3. A rule may create number 4.
type toyState struct {
	class [5]byte // 0 for no object
	on    [5]bool
	links [2][5][5]bool
}

var toyAssociations = [2]struct {
	name string
	ends [2]byte
}{{"R", [2]byte{'A', 'B'}}, {"S", [2]byte{'A', 'A'}}}

type toyBound struct{ lower, upper int }

// toyModel holds the bounds at each end, and whether an A that is on must have a B.
type toyModel struct {
	bounds [2][2]toyBound
	needsB bool
}

func (m toyModel) String() string {
	text := "model Toy\nclass A attributes on : Boolean end\nclass B end\n"
	for i, a := range toyAssociations {
		b := m.bounds[i]
		text += fmt.Sprintf("association %s between %c[%d..%d] role from%[1]s %[5]c[%[6]d..%[7]d] role to%[1]s end\n",
			a.name, a.ends[0], b[0].lower, b[0].upper, a.ends[1], b[1].lower, b[1].upper)
	}
	text += "constraints\ncontext A inv known: self.on.isDefined()\n"
	if m.needsB {
		text += "context A inv fed: self.on implies self.toR->notEmpty()\n"
	}
	return strings.ReplaceAll(text, "..9", "..*")
}

func (s *toyState) partners(association, object, far int) (count int) {
	for other := range s.class {
		if far == 1 && s.links[association][object][other] || far == 0 && s.links[association][other][object] {
			count++
		}
	}
	return count
}

func (m toyModel) broken(s *toyState) (names []string) {
	for object, class := range s.class {
		for i, a := range toyAssociations {
			for far, role := range []string{"from", "to"} {
				if count, b := s.partners(i, object, far), m.bounds[i][far]; class == a.ends[1-far] && (count < b.lower || count > b.upper) {
					names = append(names, a.name+"::"+role+a.name)
				}
			}
		}
		if m.needsB && class == 'A' && s.on[object] && s.partners(0, object, 1) == 0 {
			names = append(names, "A::fed")
		}
	}
	return names
}

func (m toyModel) validStates() (valid []toyState) {
	for bits := range 1 << 14 {
		var s toyState
		bit := func() bool { set := bits&1 == 1; bits >>= 1; return set }
		sound := true
		for object, class := range []byte("AABB") {
			if bit() {
				s.class[object] = class
			}
		}
		for a := range 2 {
			s.on[a] = bit()
			sound = sound && (!s.on[a] || s.class[a] != 0)
			for other := range 4 {
				linked := bit()
				s.links[1-other/2][a][other], sound = linked, sound && (!linked || s.class[a] != 0 && s.class[other] != 0)
			}
		}
		if sound && m.broken(&s) == nil {
			valid = append(valid, s)
		}
	}
	return valid
}

type toyLink struct{ association, from, to int }

// toyRule names its objects by number: those of the match, then the forbidden one, then the new one.
type toyRule struct {
	classes                      []byte
	match, forbid, unlink, links []toyLink
	deleted, tested, set         int // or -1
	creates, dpo, value          bool
}

func randomToyRule(random *rand.Rand) toyRule {
	r := toyRule{deleted: -1, tested: -1, set: -1, creates: random.IntN(4) == 0, dpo: random.IntN(2) == 0, value: random.IntN(2) == 0}
	r.classes = append([]byte(oneOf(random, "A", "AB", "AA", "AAB", "ABB")), oneOf[byte](random, 'A', 'B'), oneOf[byte](random, 'A', 'B'))
	matched := len(r.classes) - 2
	if random.IntN(4) == 0 {
		r.deleted = random.IntN(matched)
	}
	if random.IntN(3) == 0 {
		r.tested = 0
	}
	if random.IntN(3) == 0 && r.deleted != 0 {
		r.set = 0
	}
	for i, a := range toyAssociations {
		for from, fromClass := range r.classes {
			for to, toClass := range r.classes {
				link, last := toyLink{i, from, to}, max(from, to)
				has := func(object int) bool { return from == object || to == object }
				switch dice := random.IntN(8); {
				case a.ends != [2]byte{fromClass, toClass} || has(matched) && has(matched+1):
				case last == matched && dice < 2:
					r.forbid = append(r.forbid, link)
				case last < matched && dice < 2:
					r.match = append(r.match, link)
					if dice == 0 {
						r.unlink = append(r.unlink, link)
					}
				case !has(r.deleted) && (last < matched && dice == 2 || last > matched && r.creates && dice < 4):
					r.links = append(r.links, link)
				}
			}
		}
	}
	return r
}

func (r toyRule) String() string {
	matched := len(r.classes) - 2
	block := func(word string, objects []int, links []toyLink) string {
		var items []string
		for _, object := range objects {
			items = append(items, fmt.Sprintf("x%d : %c", object, r.classes[object]))
		}
		for _, l := range links {
			items = append(items, fmt.Sprintf("%s(x%d, x%d)", toyAssociations[l.association].name, l.from, l.to))
		}
		return "  " + word + " { " + strings.Join(items, "; ") + " }\n"
	}
	when := func(given bool, object int) []int { return map[bool][]int{true: {object}}[given] }
	text := map[bool]string{true: "dpo "}[r.dpo] + "rule r {\n" + block("match", []int{0, 1, 2}[:matched], r.match) +
		block("forbid", when(r.forbid != nil, matched), r.forbid) + block("delete", when(r.deleted >= 0, r.deleted), r.unlink) +
		block("create", when(r.creates, matched+1), r.links)
	if r.tested >= 0 {
		text += "  where not x0.on\n"
	}
	if r.set >= 0 {
		text += "  set { x0.on := not x0.on }\n"
	}
	if r.creates && r.classes[matched+1] == 'A' {
		text += fmt.Sprintf("  set { x%d.on := %t }\n", matched+1, r.value)
	}
	return "import 'toy.use'\n" + text + "}\n"
}

// extensions goes through the ways to give a partial match more objects, all different, with some links among them.
func (r toyRule) extensions(s *toyState, at []int, size int, links []toyLink) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		if len(at) == size {
			if !slices.ContainsFunc(links, func(l toyLink) bool { return !s.links[l.association][at[l.from]][at[l.to]] }) {
				yield(at)
			}
			return
		}
		for object, class := range s.class {
			if class != r.classes[len(at)] || slices.Contains(at, object) {
				continue
			}
			for full := range r.extensions(s, append(slices.Clip(at), object), size, links) {
				if !yield(full) {
					return
				}
			}
		}
	}
}

// apply rewrites a copy of a state at a match, unless the rule's conditions refuse that.
func (r toyRule) apply(s toyState, at []int) (after toyState, applies bool) {
	if r.tested >= 0 && s.on[at[0]] || r.forbid != nil && slices.Collect(r.extensions(&s, at, len(at)+1, r.forbid)) != nil {
		return s, false
	}
	at = append(slices.Clip(at), -1, 4)
	put := func(s *toyState, links []toyLink, there bool) {
		for _, l := range links {
			s.links[l.association][at[l.from]][at[l.to]] = there
		}
	}
	unmatched := s
	put(&unmatched, r.match, false)
	put(&s, r.unlink, false)
	if r.deleted >= 0 {
		gone := at[r.deleted]
		for i := range s.links {
			if r.dpo && unmatched.partners(i, gone, 0)+unmatched.partners(i, gone, 1) > 0 {
				return s, false
			}
			for other := range s.class {
				s.links[i][gone][other], s.links[i][other][gone] = false, false
			}
		}
		s.class[gone] = 0
	}
	if r.creates {
		s.class[4], s.on[4] = r.classes[len(r.classes)-1], r.value
	}
	put(&s, r.links, true)
	if r.set >= 0 {
		s.on[at[0]] = !s.on[at[0]]
	}
	return s, true
}

func TestRuleVerdictsAgreeWithEveryApplication(t *testing.T) {
	seen := map[string]int{}
	for seed := range uint64(250) {
		random := rand.New(rand.NewPCG(seed, 8))
		m, r := toyModel{needsB: random.IntN(2) == 0}, randomToyRule(random)
		for i := range 4 {
			m.bounds[i/2][i%2] = oneOf(random, toyBound{0, 9}, toyBound{0, 9}, toyBound{0, 1}, toyBound{1, 9}, toyBound{1, 1}, toyBound{0, 2})
		}
		snapshot, err := emptyWorkspace().Check(t.Context(), analysis.Request{
			Overlay: map[string]string{"toy.use": m.String(), "toy.rules": r.String()},
		})
		if err != nil {
			t.Fatal(err)
		}
		solved, err := snapshot.Solve(t.Context(), check.Options{Timeout: 10 * time.Minute})
		if err != nil {
			t.Fatal(err)
		}
		for _, s := range []*analysis.Snapshot{snapshot, solved} {
			if fault := disagreement(m, r, s, s == solved); fault != "" {
				t.Fatalf("seed %d: %s\n%s\n%s", seed, fault, m, r)
			}
		}
		seen[verdictOfRule(solved)]++
	}
	if min(seen["strong"], seen["weak"], seen["non-executable"]) < 10 || seen["unknown"] > 10 {
		t.Errorf("the verdicts are too alike to show much: %v", seen)
	}
}

func verdictOfRule(s *analysis.Snapshot) string {
	for _, v := range s.Verdicts() {
		if v.Subject == "r" {
			return v.Verdict
		}
	}
	return ""
}

// disagreement applies a rule at each match in each small valid state, and says where that refutes a snapshot.
func disagreement(m toyModel, r toyRule, snapshot *analysis.Snapshot, solved bool) string {
	verdict, reported, never := verdictOfRule(snapshot), map[string]bool{}, false
	for _, d := range snapshot.Diagnostics() {
		switch {
		case d.Code == source.MayViolate || d.Code == source.AlwaysViolates:
			reported[d.Cause[0]] = true
		case d.Severity == source.Error && d.Code != source.Contradiction:
			return d.Message
		}
		never = never || d.Code == source.NeverApplies
	}
	for _, before := range m.validStates() {
		for at := range r.extensions(&before, nil, len(r.classes)-2, r.match) {
			after, applies := r.apply(before, at)
			switch broken := m.broken(&after); {
			case !applies:
			case never, verdict == "strong" && broken != nil, verdict == "non-executable" && broken == nil && after != before,
				solved && slices.ContainsFunc(broken, func(name string) bool { return !reported[name] }):
				return fmt.Sprintf("it is %q with findings on %v, but at %v in %v it breaks %v", verdict, reported, at, before, broken)
			}
		}
	}
	return ""
}

func TestEveryPrefixOfSomeRulesIsChecked(t *testing.T) {
	read := func(name string) string {
		text, err := os.ReadFile("../examples/railway/" + name)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	w, model, rules := emptyWorkspace(), read("yard.use"), read("shunting.rules")
	for cut := range len(rules) {
		for _, text := range []string{rules[:cut], rules[:cut] + rules[cut+1:]} {
			snapshot, err := w.Check(t.Context(), analysis.Request{Overlay: map[string]string{"yard.use": model, "shunting.rules": text}})
			if err != nil {
				t.Fatal(err)
			}
			requirePlaced(t, snapshot.Diagnostics())
		}
	}
}

func TestARuleWithTooManyObjectsIsUnknown(t *testing.T) {
	var objects strings.Builder
	for i := range 201 {
		fmt.Fprintf(&objects, "a%d : A\n", i)
	}
	snapshot, err := emptyWorkspace().Check(t.Context(), analysis.Request{Overlay: map[string]string{
		"toy.use": "model Toy class A end", "toy.rules": "import 'toy.use' rule r { match { " + objects.String() + "} delete { a0 } }",
	}})
	if err != nil {
		t.Fatal(err)
	}
	solved, err := snapshot.Solve(t.Context(), check.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if verdict := verdictOfRule(solved); verdict != "unknown" {
		t.Errorf("the verdict is %q", verdict)
	}
}
