package server

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// namings has every kind of declaration. A name in «» is new. One in ‹› is new too, but only the text after it shows that.
var namings = files{
	"port.use": `model «Port»
enum «Flag» {«red», «green»}
enum «Tide» {
  «ebb»,
  «flood»
}
dataType «Spot»
operations
  «Spot»(«x» : Integer, «y» : Integer)
end
signal «Horn»
attributes
  «blasts» : Integer
end
abstract class «Craft»
end
class «Boat» < Craft
attributes
  «draught» : Integer
  «flag» : Flag init: #red
  «deep» : Boolean derive: draught > 3
  «names» : Set(String)
  «berth» : Tuple(«row» : Integer, «side» : String)
operations
  «fits»(«depth» : Integer, «spare» : Integer) : Boolean = draught + spare < depth
  «moor»(«at» : Quay)
    begin
      declare «fee» : Integer, «tip» : Integer;
      for «other» in at.boats do
        fee := 1
      end;
      insert (self, at) into Lies
    end
    pre «free»: quay.isUndefined()
    post «there»: quay = at
  «leave»()
  «sink»()
constraints
  inv «afloat»: draught > 0
statemachines
  psm «Life»
  states
    «made» : initial
    «sailing» [draught > 0]
    «sunk» : final
  transitions
    made -> sailing { create }
  end
end
class «Quay» attributes «depth» : Integer «length» : Integer end
association «Lies» between
  Boat[*] role «boats»
  Quay[0..1] role «quay»
end
composition «Tows» between
  Boat[0..1] role «tug» qualifier («place» : Integer)
  Boat[*] role «towed»
end
aggregation «Joins» between Quay[*] role «left» Quay[*] role «right» end
associationclass «Permit» between
  Boat[*] role «guests»
  Quay[*] role «hosts»
attributes
  «nights» : Integer
end
constraints
context ‹q› : Quay
  inv «roomy»: let «n» = q.boats->size(), «most» : Integer = 9 in n < most
  inv «apart»: q.boats->forAll(‹a›, ‹b› | a = b or a.draught <> b.draught)
  inv «typed»: q.boats->exists(‹c› : Boat | c.deep)
  inv «summed»: q.boats->iterate(«d»; «sum» : Integer = 0 | sum + d.draught) > 0
  existential inv «paired»: Tuple{«one» = 1, «two» : Integer = 2}.one = 1
context Boat::fits(«depth» : Integer, «spare» : Integer) : Boolean
  pre «sound»: depth > 0
`,
	"day.soil": `open port.use
!create «ark», «tub» : Boat
!new Quay('«north»')
!let «limit» = 3
!declare «count» : Integer
!for «boat» in Boat.allInstances() do boat.draught := 1 end
?let «k» = 1 in k
`,
	"more.ocl": `import «harbour» : 'port.use'
context Boat
  def: «heavy» : Boolean = draught > 5
  def «helpers»: «over»(«mark» : Integer, «slack» : Integer) : Boolean = draught > mark + slack
  inv «light»: let «own» = draught, «top» = 9 in own < top
context ‹pier› : Quay
  inv «long»: pier.boats->select(‹b› | b.heavy)->size() < 3
context Boat::fits(«depth» : Integer, «spare» : Integer) : Boolean
  post «known»: result <> null
`,
	"sheet.alf": `context Boat
activity «load»(in «tons»: Integer, inout «crates»: Integer) {
  let «before»: Integer = self.draught;
  Integer «after» = before + tons;
  for («other» in self.towed) {
    other.draught = after;
  }
  self.towed->select «t» (t.deep);
}
`,
	"unit/Yard.alf": `package «Yard» {
  public enum «Wood» { «oak», «elm» }
  public datatype «Size» { public «metres»: Integer; }
  public signal «Launch» {}
  public abstract class «Hull» {
    public «planks»: Integer;
    private «wood»: Wood[0..1];
    ‹keel›: Size;
    public «caulk»(in «seams»: Integer, out «left»: Integer) { left = seams; }
    public abstract «paint»();
  }
  public assoc «Rests» {
    public «hull»: Hull[*];
    public «cradle»: Hull[0..1];
  }
  activity «Build»(in «count»: Integer) {}
}
`,
	"moves.rules": `import 'port.use'
dpo rule «tie» {
  match { ‹b› : Boat; ‹q› : Quay }
  where let «d» = b.draught in d < q.depth
  forbid { ‹o› : Quay; Lies(b, o) }
  create { ‹n› : Boat; Lies(b, q) }
}
`,
	"plans.mavo": `import 'port.use'
partial «Draft» {
  ‹ark› : Boat
  [M] ‹pier› : Quay
}
refinement «Same» : Draft -> Draft {}
refine «Keep» {
  from [?] { [???] ‹b› : Boat }
  to [?] { [???] ‹b› : Boat }
}
`,
	"Copy.atl": `-- @path P=port.use
module «Copy»;
create «OUT» : P, «LOG» : P from «IN» : P;
helper def : «limit» : Integer = 3;
helper context P!Boat def : «over»(«mark» : Integer, «slack» : Integer) : Boolean =
  let «own» : Integer = self.draught in self.towed->exists(«t» | t.draught > own);
helper def : «total» : Integer = P!Boat.allInstances()->iterate(«b»; «sum» : Integer = 0 | sum + 1);
rule «Boats» {
  from «b» : P!Boat, «q» : P!Quay (b.deep)
  using {
    «half» : Integer = 2;
    «third» : Integer = 3;
  }
  to «c» : P!Boat (draught <- half),
    «d» : P!Quay
}
lazy rule «Quays» {
  from
    «q» : P!Quay
  to
    «r» : P!Quay
}
rule «Called»(«size» : Integer, «other» : Integer) {
  to «s» : P!Quay
  do {
    for («e» in Sequence{1}) { s.depth <- e; }
  }
}
`,
}

var (
	newName     = regexp.MustCompile(`«\w+»|‹\w+›`)
	withoutMark = strings.NewReplacer("«", "", "»", "", "‹", "", "›", "").Replace
)

func TestNothingIsSuggestedForANewName(t *testing.T) {
	onDisk := files{}
	for name, text := range namings {
		onDisk["w/"+name] = withoutMark(text)
	}
	for _, name := range slices.Sorted(maps.Keys(namings)) {
		t.Run(name, func(t *testing.T) {
			y, text := newTypist(t, onDisk, name), namings[name]
			for _, at := range newName.FindAllStringIndex(text, -1) {
				before, word, after := withoutMark(text[:at[0]]), withoutMark(text[at[0]:at[1]]), withoutMark(text[at[1]:])
				rests := []string{after}
				if strings.HasPrefix(text[at[0]:], "«") {
					// The text ends here, or the line does.
					rests = append(rests, "", after[strings.Index(after, "\n"):])
				}
				for _, rest := range rests {
					for _, typed := range []string{word[:1], word} {
						if _, labels := y.complete(y.write(name, before+typed+"‸"+rest)); labels != nil {
							t.Errorf("%q gets %.3q", before[strings.LastIndex(before, "\n")+1:]+typed+"‸"+rest[:min(len(rest), 9)], labels[:1])
						}
					}
				}
			}
		})
	}
}
