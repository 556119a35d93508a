package oracle_test

import (
	"fmt"
	"strings"
)

// These questions are about runs and paths of any length, and about rules. Each is weak if the generator is reachable, and
// differs in one number or condition from the one that is strong.

// arguments lists their kinds, each with some words of the argument that its proof must give, if it takes one.
var arguments = []struct {
	kind
	words string
}{
	{kind{"counting loop", generator.countingLoop, 40}, "a round of the loop"},
	{kind{"counting loop in Alf", generator.countingInAlf, 40}, "a round of the loop"},
	{kind{"creating loop", generator.creatingLoop, 8}, "a round of the loop"},
	{kind{"recursion", generator.recursion, 100}, "calls that it makes to itself"},
	{kind{"new link", generator.newLink, 100}, "a path through objects"},
	{kind{"new link among many", generator.newLinkAmongMany, 100}, "a path through objects"},
	{kind{"nested loops", generator.nestedLoops, 100}, "each step by itself"},
	{kind{"sum under destruction", generator.sumUnderDestruction, 100}, "each step by itself"},
	{kind{"inner rule", generator.innerRule, 100}, "each step by itself"},
	{kind{"standard select", generator.standardSelect, 12}, ""},
	{kind{"large metamodel", generator.largeMetamodel, 100}, ""},
	{kind{"ATL invariant", generator.atlInvariant, 12}, ""},
	{kind{"ATL worst case", generator.atlWorstCase, 12}, "only a run can tell"},
}

// either is the first of two texts if the generator is reachable.
func (g generator) either(reached, missed string) string {
	if g.reachable {
		return reached
	}
	return missed
}

func breaksOrKeeps(subject string, files map[string]string) question {
	return question{files, subject, "weak", "strong"}
}

// countingLoop reaches the total only in the last of all the rounds that it may take.
func (g generator) countingLoop() question {
	step := fmt.Sprintf("self.kg := self.kg + %d", g.weight)
	body := g.pick("for i in Sequence{1..n} do "+step+" end", "declare i : Integer; i := 0; while i < n do "+step+"; i := i + 1 end")
	return breaksOrKeeps("fill", map[string]string{"farm.use": fmt.Sprintf(`model Farm
class Silo attributes kg : Integer
operations fill(n : Integer) begin %s end
  pre empty: self.kg = 0
  pre few: n >= 0 and n <= %d
constraints inv borne: self.kg < %d
end`, body, g.members, g.target(g.members*g.weight))})
}

func (g generator) countingInAlf() question {
	step := fmt.Sprintf("this.kg += %d;", g.weight)
	body := g.pick("for (i in 1..n) { "+step+" }", "i = 0; while (i < n) { "+step+" i++; }", "i = 0; do { "+step+" i++; } while (i < n);")
	unit := fmt.Sprintf("package Farm { public class Silo { public kg: Integer; public fill(in n: Integer) { %s } } }", body)
	rules := fmt.Sprintf("context Silo inv borne: kg < %d\ncontext Silo::fill(n : Integer) pre few: kg = 0 and n >= 1 and n <= %d\n",
		g.target(g.members*g.weight), g.members)
	return breaksOrKeeps("fill", map[string]string{"Farm.alf": unit, "Farm.ocl": rules})
}

// creatingLoop takes more rounds than a proof would follow one by one.
func (g generator) creatingLoop() question {
	rounds := g.members + 4
	return breaksOrKeeps("press", map[string]string{"farm.use": fmt.Sprintf(`model Farm
class Bale end
class Barn
operations press(n : Integer) begin for i in Sequence{1..n} do declare b : Bale; b := new Bale; insert (self, b) into Stores end end
  pre empty: self.bales->isEmpty()
  pre few: n >= 0 and n <= %d
constraints inv room: self.bales->size() < %d
end
association Stores between Barn[0..1] role barn Bale[*] role bales end`, rounds, g.target(rounds))})
}

// recursion may take a silo down to the last gram, which it must or need not keep.
func (g generator) recursion() question {
	return breaksOrKeeps("drain", map[string]string{"farm.use": fmt.Sprintf(`model Farm
class Silo attributes kg : Integer
operations drain(n : Integer) begin if n > 0 then self.kg := self.kg - %[1]d; self.drain(n - 1) end end
  pre enough: n >= 0 and self.kg >= n * %[1]d
constraints inv left: self.kg >= %[2]s
end`, g.weight, g.either("1", "0"))})
}

func (g generator) newLink() question { return g.linkWithoutCircle("0..1", "p.above->isEmpty() and ") }

func (g generator) newLinkAmongMany() question { return g.linkWithoutCircle("*", "") }

// linkWithoutCircle refuses a link that closes any circle, or only one that closes a short one.
func (g generator) linkWithoutCircle(above, free string) question {
	safe := g.either("p.below->excludes(self)", g.pick("p.below->closure(below)->excludes(self)", "Set{p}->closure(below)->excludes(self)"))
	return breaksOrKeeps("lead", map[string]string{"staff.use": fmt.Sprintf(`model Staff
class Post
operations lead(p : Post) begin insert (self, p) into Reports end
  pre safe: p <> null and p <> self and %s
constraints inv noCircle: self.below->closure(below)->excludes(self)
end
association Reports between Post[%s] role above Post[*] role below end`, free+safe, above)})
}

// lofts writes a model of a barn whose operation runs a statement on each bale of each loft.
func lofts(statement, constraints string) question {
	return breaksOrKeeps("clear", map[string]string{"farm.use": fmt.Sprintf(`model Farm
class Bale attributes kg : Integer dry : Boolean end
class Loft end
class Barn operations clear() begin for l in self.lofts do for b in l.bales do %s end end end end
association Has between Barn[0..1] role barn Loft[*] role lofts end
association Stores between Loft[0..1] role loft Bale[*] role bales end
constraints
%s`, statement, constraints)})
}

func (g generator) nestedLoops() question {
	statement := fmt.Sprintf("if b.dry and l.bales->size() %s 2 then delete (l, b) from Stores end", g.either(">=", ">"))
	return lofts(statement, "context Loft inv stocked: self.bales->size() >= 2")
}

// sumUnderDestruction makes a total grow only if a bale can weigh less than nothing.
func (g generator) sumUnderDestruction() question {
	return lofts("if b.dry then destroy b end", fmt.Sprintf(`context Bale inv weighed: self.kg >= %s
context Loft inv borne: self.bales.kg->sum() <= %d`, g.either("-1", "0"), g.members*g.weight))
}

// innerRule gives each bale a new tag.
func (g generator) innerRule() question {
	const metamodel = `<ecore:EPackage xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
  xmlns:ecore="http://www.eclipse.org/emf/2002/Ecore" name="farm" nsURI="urn:farm">
<eClassifiers xsi:type="ecore:EClass" name="Bale">
  <eStructuralFeatures xsi:type="ecore:EReference" name="tags" upperBound="UPPER" eType="#//Tag"/>
</eClassifiers>
<eClassifiers xsi:type="ecore:EClass" name="Tag"/>
</ecore:EPackage>`
	const module = `<henshin:Module xmlns:xmi="http://www.omg.org/XMI" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
  xmlns:henshin="http://www.eclipse.org/emf/2011/Henshin" name="farm">
<imports href="farm.ecore#/"/>
<units xsi:type="henshin:Rule" name="tagAll"><lhs/><rhs/><multiRules name="each">
  <lhs><nodes xmi:id="L" name="b"><type href="farm.ecore#//Bale"/></nodes></lhs>
  <rhs><nodes xmi:id="R" name="b"><type href="farm.ecore#//Bale"/></nodes>
    <nodes xmi:id="T" name="t"><type href="farm.ecore#//Tag"/></nodes>
    <edges source="R" target="T"><type href="farm.ecore#//Bale/tags"/></edges></rhs>
  <mappings origin="L" image="R"/>
</multiRules></units>
</henshin:Module>`
	// Only where there is room for one does a new link take the place of the old.
	return breaksOrKeeps("tagAll", map[string]string{
		"farm.ecore": strings.Replace(metamodel, "UPPER", g.either("2", "1"), 1), "farm.henshin": module,
	})
}

// standardSelect takes a proof that the test has a value on each member, since else the whole has none.
func (g generator) standardSelect() question {
	heavy := fmt.Sprintf("beads->select(b | b.grams > %d)->size()", g.weight)
	unit := `package Craft {
  public class Necklace { public thread(in bead: Bead) { Threads.createLink(necklace => this, beads => bead); } }
  public class Bead { public grams: Integer; }
  public assoc Threads { public necklace: Necklace[0..1]; public beads: Bead[*]; }
}`
	rules := fmt.Sprintf(`context Necklace inv borne: %[1]s < %[2]d
context Necklace::thread(bead : Bead) pre room: bead.necklace = null and %[1]s < %[3]d
`, heavy, g.target(g.members), g.members)
	return breaksOrKeeps("thread", map[string]string{"Craft.alf": unit, "Craft.ocl": rules})
}

// haulage writes a module that makes a lorry for each barn.
func (g generator) haulage(constraints, load string) question {
	return breaksOrKeeps("Barn2Lorry", map[string]string{
		"Farm.use": fmt.Sprintf(`model Farm
class Barn end
class Bale end
association Stores between Barn[0..1] role barn Bale[0..%d] role bales end`, g.members),
		"Road.use": "model Road\nclass Lorry attributes load : Integer " + constraints + " end",
		"haul.atl": `module Haul;
create OUT : Road from IN : Farm;
helper def : steps(n : Integer) : Integer = if n <= 1 then 0 else 1 + thisModule.steps(n div 2) endif;
rule Barn2Lorry { from b : Farm!Barn to l : Road!Lorry (load <- ` + load + ") }",
	})
}

func (g generator) atlInvariant() question {
	borne := fmt.Sprint("constraints inv borne: self.load < ", g.target(g.members*g.weight))
	return g.haulage(borne, fmt.Sprint("b.bales->size() * ", g.weight))
}

// atlWorstCase divides by zero, and calls a helper that cannot be followed, only for a barn that has the total.
func (g generator) atlWorstCase() question {
	return g.haulage("", fmt.Sprintf("if b.bales->size() < %[1]d then 0 else 1 div (b.bales->size() - %[1]d) + thisModule.steps(9) endif",
		g.target(g.members)))
}

// largeMetamodel has too many kinds of part for a state with one of each. A run needs only one, with the tag that it must have.
func (g generator) largeMetamodel() question {
	var kinds strings.Builder
	for i := range 300 {
		fmt.Fprintf(&kinds, "class Part%d < Part end\n", i)
	}
	return breaksOrKeeps("count", map[string]string{"works.use": fmt.Sprintf(`model Works
abstract class Part end
%sclass Tag end
class Store attributes parts : Integer
operations count() begin self.parts := self.parts + 1 end
  pre room: self.parts < %d and self.sample->notEmpty()
constraints inv limited: self.parts < %d
end
composition Holds between Part[0..1] role whole Part[*] role pieces end
association Shows between Store[*] role stores Part[0..1] role sample end
association Bears between Part[0..1] role part Tag[1] role tag end`, &kinds, g.members, g.target(g.members))})
}
