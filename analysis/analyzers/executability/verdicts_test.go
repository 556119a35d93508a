package executability_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"umlls/analysis/analyzers/executability"
)

// depot has a hole for the operations of Van.
const depot = `model Depot
class Van
attributes
  load : Integer
  plate : String
  stops : Sequence(Integer)
operations
  spare() : Integer = 100 - load
  honk()
  %s
end
class Driver attributes age : Integer end
class Wheel end
class Route end
class Parcel attributes weight : Integer operations lighten() begin self.weight := 1 end end
class Letter < Parcel operations lighten() begin self.weight := 0 end end
composition Fitted between Van[0..1] role van Wheel[0..12] role wheels end
association Carries between Van[0..1] role carrier Parcel[*] role parcels ordered end
associationclass Shift between Van[*] role vans Driver[0..2] role drivers attributes hours : Integer end
association Plan between Van[*] role planned Driver[0..1] role planner Route[*] role routes end
association Parks between Van[0..1] role keeper qualifier (bay : Integer) Route[0..1] role parked end
constraints
context Van inv bearable: load >= 0 and load <= 100
context Van inv distinct: Van.allInstances()->isUnique(plate)
context Van inv short: stops->size() <= 5
context Van inv heavyFirst: parcels->notEmpty() implies parcels->first().weight >= 1
context Parcel inv weighs: weight >= 1
context Shift inv worked: hours > 0
`

// Each case is the verdict and basis of `run`, then its findings as "action: constraint", with ! for always.
var verdictCases = []struct {
	name, soil, alf, want string
}{
	{name: "no write", soil: "run() begin declare n : Integer; n := 1 end", want: ""},
	{name: "query in a precondition", soil: "run(n : Integer) begin self.load := self.load + n end pre: n >= 0 and n <= self.spare()",
		want: "strong"},
	{name: "null argument", soil: "run(n : Integer) begin if n < 0 or n > 100 then self.load := 0 else self.load := n end end",
		want: "weak; self.load := n: Van::bearable"},
	{name: "each branch is blamed", soil: "run(n : Integer) begin if n > 0 then self.load := n else self.load := -1 end end",
		want: "weak; self.load := n: Van::bearable; !self.load := -1: Van::bearable"},
	{name: "overwritten value", soil: "run(n : Integer) begin self.load := -1; self.load := n end",
		want: "weak; self.load := n: Van::bearable"},
	{name: "two objects", soil: "run(v : Van, n : Integer) begin self.load := n; v.load := n + 1 end",
		want: "weak; self.load := n: Van::bearable; v.load := n + 1: Van::bearable"},
	{name: "aliasing", soil: "run(v : Van) begin self.load := 0; v.load := 100; self.load := self.load + 1 end",
		want: "weak; self.load := self.load + 1: Van::bearable"},
	{name: "every run fails", want: "non-executable",
		soil: "run(w : Wheel) begin self.load := -1; insert (self, w) into Fitted; insert (self, w) into Fitted end"},
	{name: "failed run is undone", want: "strong",
		soil: "run(w : Wheel) begin if w.isUndefined() then self.load := -1; insert (self, w) into Fitted else self.load := 0 end end"},
	{name: "large bound", soil: "run() begin declare w : Wheel; w := new Wheel; insert (self, w) into Fitted end",
		want: "weak; insert (self, w) into Fitted: Fitted::wheels"},
	{name: "shared part", soil: "run(w : Wheel) begin insert (self, w) into Fitted end pre: wheels->size() < 12",
		want: "weak; insert (self, w) into Fitted: Fitted::van; insert (self, w) into Fitted: Fitted"},
	{name: "swapped keys", soil: "run(v : Van) begin declare p : String; p := v.plate; v.plate := self.plate; self.plate := p end",
		want: "strong"},
	{name: "collection attribute", soil: "run() begin self.stops := self.stops->append(1) end",
		want: "weak; self.stops := self.stops->append(1): Van::short"},
	{name: "link object", soil: "run(d : Driver) begin declare s : Shift; s := new Shift between (self, d) end pre: drivers->size() < 2",
		want: "non-executable; !s := new Shift between (self, d): Shift::worked"},
	{name: "link object goes with its link",
		soil: "run(d : Driver) begin delete (self, d) from Shift end post: shift->size() = shift@pre->size() - 1",
		want: "no-fault-within-bounds"},
	{name: "three ends", soil: "run(d : Driver, r : Route) begin insert (self, d, r) into Plan end",
		want: "weak; insert (self, d, r) into Plan: Plan::planner"},
	{name: "qualified link", soil: "run(r : Route) begin insert (self {1}, r) into Parks end",
		want: "unknown the solver cannot express a change to the qualified, derived or repeated links of Parks"},
	{name: "a new link comes last",
		soil: "run(p : Parcel) begin insert (self, p) into Carries end pre: p.carrier.isUndefined() post: parcels->last() = p",
		want: "no-fault-within-bounds"},
	{name: "redefined callee", soil: "run(p : Parcel) begin p.lighten() end",
		want: "weak; p.lighten(): Van::heavyFirst; p.lighten(): Parcel::weighs"},
	{name: "callee's precondition",
		soil: "run(n : Integer) begin self.fill(n) end fill(n : Integer) begin self.load := n end pre: 0 <= n and n <= 100",
		want: "weak; self.fill(n): Van::fill::pre1"},
	{name: "callee's result", soil: "run() begin self.load := self.half() end half() : Integer begin result := self.load div 2 end",
		want: "strong"},
	{name: "callee without a body", soil: "run() begin self.honk() end", want: "unknown it calls Van::honk, which has no body"},
	{name: "postcondition", soil: "run() : Integer begin self.load := 0; result := 0 end post old: result = load@pre",
		want: "non-executable; !self.load := 0: Van::run::old"},
	{name: "constant loop",
		soil: "run() begin declare i : Integer; i := 0; self.load := 0; while i < 101 do self.load := self.load + 1; i := i + 1 end end",
		want: "non-executable; !self.load := self.load + 1: Van::bearable"},
	{name: "loop that keeps the rule", soil: "run() begin while self.load > 0 do self.load := self.load - 1 end end", want: "strong"},
	{name: "loop that breaks it late",
		soil: "run(n : Integer) begin declare i : Integer; i := 0; self.load := 0; " +
			"while i < n do self.load := self.load + 1; i := i + 1 end end",
		want: "weak; self.load := self.load + 1: Van::bearable"},
	{name: "loop that adds up",
		soil: "run() begin for p in self.parcels do if self.load + p.weight <= 100 then self.load := self.load + p.weight end end end",
		want: "strong"},
	{name: "recursion", soil: "run() begin if self.load > 0 then self.load := self.load - 1; self.run() end end",
		want: "strong"},
	{name: "parts go with the whole", alf: "activity run() { self.destroy(); }", want: "no-fault-within-bounds"},
	{name: "a new part goes with the whole",
		alf:  "activity run() { v = new Van(); w = new Wheel(); Fitted.createLink(v, w); v.destroy(); if (w == null) { self.load = -1; } }",
		want: "non-executable; !self.load = -1;: Van::bearable"},
	{name: "break", alf: "activity run() { self.load = 100; for (p in self.parcels) { self.load = 101; break; } self.load = 0; }",
		want: "strong"},
	{name: "return from a loop", alf: "activity run() { for (p in self.parcels) { self.load = 101; return; } self.load = 0; }",
		want: "weak; self.load = 101;: Van::bearable"},
}

func summary(result executability.Result) string {
	parts := []string{strings.TrimSpace(fmt.Sprint(result.Verdict, " ", result.Reason))}
	for _, f := range result.Findings {
		mark := map[bool]string{true: "!"}[f.Always]
		parts = append(parts, mark+f.Action.Span().Text()+": "+f.Constraint.Name())
	}
	slices.Sort(parts[1:])
	return strings.Join(parts, "; ")
}

func TestVerdicts(t *testing.T) {
	for _, c := range verdictCases {
		t.Run(c.name, func(t *testing.T) {
			if c.alf != "" {
				c.alf = "context Van\n" + c.alf
			}
			m := load(t, fmt.Sprintf(depot, c.soil), c.alf)
			want := strings.Split(c.want, "; ")
			slices.Sort(want[1:])
			if got := summary(executability.Check(t.Context(), m, operation(t, m, "run"), nil)); got != strings.Join(want, "; ") {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestCanChange(t *testing.T) {
	m := load(t, fmt.Sprintf(depot, "empty() begin self.load := 0 end idle() begin if self.load < 0 then self.load := 0 end end"), "")
	for name, want := range map[string]bool{"empty": true, "idle": false} {
		if got := executability.CanChange(t.Context(), m, operation(t, m, name), false); got != want {
			t.Errorf("CanChange(%s) is %v", name, got)
		}
	}
}

func TestTimeOutIsUnknownAndIsNotKept(t *testing.T) {
	m := load(t, fmt.Sprintf(depot, "run(n : Integer) begin self.load := n end"), "")
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	var cache executability.Cache
	got := executability.Check(ended, m, operation(t, m, "run"), &cache)
	if got.Verdict != executability.Unknown || got.Reason != executability.TimedOut {
		t.Errorf("with no time, got %s", summary(got))
	}
	if got := executability.Check(t.Context(), m, operation(t, m, "run"), &cache); got.Verdict != executability.Weak || got.Reused {
		t.Errorf("with time, got %s, and Reused is %v", summary(got), got.Reused)
	}
}
