package tables_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"umlls/analysis"
	. "umlls/analysis/analyzers/executability/tables"
	"umlls/lang/core/model"
)

const garden = `package Garden {
  public class Plant { public height: Integer; public tag: String[0..1]; }
  public class Tree specializes Plant { }
  public class Herb specializes Plant { }
  public class Bed { }
  public assoc Holds { public bed: Bed[1]; public trees: Tree[0..2]; }
  public assoc Shades { public over: Plant[*]; public under: Plant[*]; }
}`

func load(t *testing.T, rules, sheet string) *model.Model {
	t.Helper()
	disk := fstest.MapFS{
		"Garden.alf": {Data: []byte(garden)},
		"Garden.ocl": {Data: []byte(rules)},
		"sheet.alf":  {Data: []byte("context Plant\n" + sheet)},
	}
	snapshot, err := analysis.NewWorkspace(disk).Check(t.Context(), analysis.Request{Paths: []string{"."}})
	if err != nil {
		t.Fatal(err)
	}
	subject, err := snapshot.Subject()
	if err != nil || len(subject.Errors) > 0 {
		t.Fatal(err, subject)
	}
	return subject.Model
}

func TestInvariantsAreKnownHoweverTheyAreSpelt(t *testing.T) {
	for text, want := range map[string][]Kind{
		"Herb.allInstances()->size() > 1":                                     {MinObjects},
		"not Herb.allInstances()->isEmpty()":                                  {MinObjects},
		"5 >= Herb.allInstances()->size()":                                    {MaxObjects},
		"Herb.allInstances()->size() = 2":                                     {MinObjects, MaxObjects},
		"not tag.oclIsUndefined()":                                            {Mandatory},
		"self.tag <> null and tag->notEmpty()":                                {Mandatory, Mandatory},
		"under->size() >= 1 and under->size() < 4":                            {MinLinks, MaxLinks},
		"not (oclIsKindOf(Tree) and oclIsKindOf(Herb))":                       {Disjoint},
		"oclIsTypeOf(Tree) implies not oclIsTypeOf(Herb)":                     {Disjoint},
		"not oclIsKindOf(Tree) implies oclIsKindOf(Herb)":                     {Covering},
		"not oclIsTypeOf(Plant)":                                              {Covering},
		"oclIsKindOf(Tree) xor oclIsKindOf(Herb)":                             {Covering, Disjoint},
		"Plant.allInstances()->isUnique(p | p.tag)":                           {Identifier},
		"Plant.allInstances()->forAll(p | p.tag = self.tag implies p = self)": {Identifier},
		"not Plant.allInstances()->exists(a, b | a <> b and a.tag = b.tag)":   {Identifier},
		"Plant.allInstances()->one(p | p.tag = self.tag)":                     {Identifier},
		"under->forAll(p | p.under->includes(self))":                          {Symmetric},
		"under = over": {Symmetric},
		"under->forAll(p | self.over->excludes(p))":                                   {Asymmetric},
		"under->intersection(over)->isEmpty()":                                        {Asymmetric},
		"under->forAll(p | p <> self)":                                                {Irreflexive},
		"Plant.allInstances()->forAll(p | p.under->excludes(p) and -1 < p.height)":    {Irreflexive, ValueComparison},
		"under->closure(under)->excludes(self)":                                       {Acyclic},
		"under->forAll(p | p.over->includes(self)) and height > under->size()":        {Other, Other},
		"Plant.allInstances()->forAll(a, b | a = b implies a.tag <> b.tag)":           {Other},
		"height > 0 or Plant.allInstances()->forAll(p | p.under->excludes(p)) = true": {Other},
	} {
		var got []Kind
		for _, rule := range OfInvariant(load(t, "context Plant inv: "+text, "").Invariants[0]) {
			got = append(got, rule.Kind)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s has the kinds %v, want %v", text, got, want)
		}
	}
}

func TestEachActionHasItsPossibleViolations(t *testing.T) {
	const rules = `context Herb inv few: Herb.allInstances()->size() <= 3
context Bed inv some: Herb.allInstances()->size() >= 1
context Plant inv tall: height > 0 inv oneWay: under->excludesAll(over)`
	for body, want := range map[string]string{
		"new Herb();":                  "Herb::few Plant::height Plant::oneWay Plant::tall",
		"b.destroy();":                 "Holds::bed",
		"self.destroy();":              "Bed::some",
		"self.height = 1;":             "Plant::height Plant::tall",
		"self.tag = null;":             "",
		"Holds.createLink(b, t);":      "Holds::bed Holds::trees",
		"Shades.createLink(self, t);":  "Plant::oneWay",
		"Shades.destroyLink(self, t);": "",
		"Holds.destroyLink(b, t);":     "Holds::bed",
		"Holds.clearAssoc(b);":         "Holds::bed",
		"self.again(b, t);":            "Holds::bed",
		"classify t to Tree;":          "Holds::bed Plant::height Plant::oneWay Plant::tall",
		"classify t from Tree;":        "Bed::some Holds::bed Holds::trees",
	} {
		const again = "activity again(in b: Bed, in t: Tree) { b.destroy(); self.again(b, t); }"
		m := load(t, rules, "activity op(in b: Bed, in t: Tree) { "+body+" }\n"+again)
		var names []string
		for _, violation := range PossibleViolations(m, Operations(m)[0]) {
			names = append(names, violation.Rule.Name())
		}
		slices.Sort(names)
		if got := strings.Join(slices.Compact(names), " "); got != want {
			t.Errorf("%s may violate %q, want %q", body, got, want)
		}
	}
}

func TestTheTablesSettleOnlyWhatIsSure(t *testing.T) {
	for body, want := range map[string]string{
		"self.height = n;": "strong",
		"if (n > 0) { p = new Herb(); p.height = n; }":  "strong",
		"p = new Herb(); if (n > 0) { p.height = n; }":  "",
		"self.height = maybe;":                          "",
		"p = new Herb();":                               "broken",
		"p = new Tree(); p.height = n;":                 "broken",
		"self.height = null;":                           "broken",
		"if (n > 0) { return; } p = new Herb();":        "",
		"p = new Herb(); p.destroy();":                  "",
		"p = new Herb(); q = p; q.height = 1;":          "",
		"p = new Herb(); p = new Herb(); p.height = 1;": "",
	} {
		m := load(t, "", "activity op(in n: Integer, in maybe: Integer[0..1]) { "+body+" }")
		answer := For(m).Settle(Operations(m)[0])
		got := ""
		if answer.Strong {
			got = "strong"
		} else if len(answer.Broken) > 0 {
			got = "broken"
		}
		if got != want {
			t.Errorf("%s is settled as %q, want %q", body, got, want)
		}
	}
}

func TestTheGraphGrowsWithTheTextAndNotWithThePaths(t *testing.T) {
	size := func(ifs int) int {
		body := strings.Repeat("if (n > 0) { self.height = n; }\n", ifs)
		return len(GraphOf(Operations(load(t, "", fmt.Sprintf("activity op(in n: Integer) { %s }", body)))[0]).Nodes)
	}
	small, large := size(20), size(200)
	if large > 10*small {
		t.Errorf("20 ifs make %d nodes, and 200 make %d", small, large)
	}
}
