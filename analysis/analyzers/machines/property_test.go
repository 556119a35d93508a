package machines_test

import (
	"flag"
	"fmt"
	"html"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"umlls/analysis"
	"umlls/analysis/analyzers/machines"
	"umlls/lang/source"
)

var seeds = flag.Int("seeds", 40, "how many random machines to try")

// TestFindingsAgreeWithEveryCall holds the findings to a trial of every call in every state, by rules that share no code with umlls.
func TestFindingsAgreeWithEveryCall(t *testing.T) {
	seen := map[source.Code]int{}
	for seed := range *seeds {
		m := generate(rand.New(rand.NewPCG(uint64(seed), 18)))
		text := m.text()
		request := analysis.Request{Overlay: map[string]string{"m.uml": text}, NoDesignRules: true}
		snapshot, err := analysis.NewWorkspace(fstest.MapFS{}).Check(t.Context(), request)
		if err != nil {
			t.Fatal(err)
		}
		subject, err := snapshot.Subject()
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, d := range machines.Findings(t.Context(), subject.Model) {
			if d.Code != source.Undecided {
				got = append(got, string(d.Code)+" "+d.Span.Text())
				seen[d.Code]++
			}
		}
		slices.Sort(got)
		if want := m.findings(); !slices.Equal(got, want) {
			t.Errorf("seed %d: got %q, want %q, in\n%s", seed, got, want, text)
		}
	}
	if len(seen) != 3 {
		t.Errorf("the machines do not show each kind of finding: %v", seen)
	}
	t.Log(seen)
}

// The class has one attribute x, from 0 to maxX, and each operation one parameter n, from 0 to maxN.
const maxX, maxN = 3, 2

// condition is OCL with its meaning. With no text it is true.
type condition struct {
	text  string
	holds func(x, n int) bool
}

func (c condition) of(x, n int) bool { return c.text == "" || c.holds(x, n) }

type operation struct {
	name, body, post string
	// ends reports whether a call can leave a value.
	ends func(x, n, after int) bool
}

var operations = []operation{
	{name: "put", body: "this.x = n;", ends: func(_, n, after int) bool { return after == n }},
	{name: "add", body: "this.x = this.x + n;", ends: func(x, n, after int) bool { return after == x+n }},
	{name: "drop", post: "x = x@pre - 1", ends: func(x, _, after int) bool { return after == x-1 }},
	{name: "any", ends: func(int, int, int) bool { return true }},
}

type transition struct {
	name, from, to string
	op             operation
	guard, post    condition
}

// machine has the states a, b and c. With nested, c has two regions: p and q, and r and s. It starts in a, and those in p and r.
type machine struct {
	nested      bool
	states      []string
	invariants  map[string]condition
	transitions []transition
}

func generate(r *rand.Rand) *machine {
	some := func(oneIn int, withN bool) condition {
		k := r.IntN(maxX + 1)
		all := []condition{
			{fmt.Sprint("x >= ", k), func(x, _ int) bool { return x >= k }},
			{fmt.Sprint("x < ", k), func(x, _ int) bool { return x < k }},
			{fmt.Sprint("x <> ", k), func(x, _ int) bool { return x != k }},
			{fmt.Sprint("n = ", k), func(_, n int) bool { return n == k }},
			{fmt.Sprint("x + n > ", k+2), func(x, n int) bool { return x+n > k+2 }},
		}
		if !withN {
			all = all[:3]
		}
		if r.IntN(oneIn) > 0 {
			return condition{}
		}
		return all[r.IntN(len(all))]
	}
	m := &machine{nested: r.IntN(3) > 0, states: []string{"a", "b", "c"}, invariants: map[string]condition{}}
	if m.nested {
		m.states = append(m.states, "p", "q", "r", "s")
	}
	for _, s := range m.states {
		m.invariants[s] = some(3, false)
	}
	first := r.IntN(len(operations))
	for i := range len(m.states) + 1 + r.IntN(4) {
		m.transitions = append(m.transitions, transition{
			name: fmt.Sprint("t", i), from: m.states[r.IntN(len(m.states))], to: m.states[r.IntN(len(m.states))],
			op: operations[(first+r.IntN(2))%len(operations)], guard: some(2, true), post: some(5, true),
		})
	}
	return m
}

func constraint(tag, id, ocl string) string {
	if ocl == "" {
		return ""
	}
	const format = `<%s xmi:id=%q name=%[2]q><specification xmi:type="uml:OpaqueExpression" language="OCL" body="%s"/></%[1]s>`
	return fmt.Sprintf(format, tag, id, html.EscapeString(ocl))
}

func (m *machine) region(states ...string) string {
	const start = `<region><subvertex xmi:type="uml:Pseudostate" xmi:id="to_%s"/><transition source="to_%[1]s" target=%[1]q/>`
	text := fmt.Sprintf(start, states[0]) + "\n"
	for _, s := range states {
		text += fmt.Sprintf(`<subvertex xmi:type="uml:State" xmi:id=%q name=%[1]q>`, s)
		text += constraint("stateInvariant", "in_"+s, m.invariants[s].text)
		if s == "c" && m.nested {
			text += m.region("p", "q") + "</region>" + m.region("r", "s") + "</region>"
		}
		text += "</subvertex>\n"
	}
	return text
}

func (m *machine) text() string {
	var b strings.Builder
	write := func(format string, args ...any) { _, _ = fmt.Fprintf(&b, format+"\n", args...) }
	write(`<uml:Model xmlns:xmi="http://www.omg.org/spec/XMI/20131001" xmlns:uml="http://www.eclipse.org/uml2/5.0.0/UML" name="Top">`)
	write(`<packagedElement xmi:type="uml:PrimitiveType" xmi:id="int" name="Integer"/>`)
	for _, op := range operations {
		write(`<packagedElement xmi:type="uml:CallEvent" xmi:id="on_%s" operation=%[1]q/>`, op.name)
	}
	write(`<packagedElement xmi:type="uml:Class" name="C"><ownedAttribute name="x" type="int"/>`)
	write("%s", constraint("ownedRule", "small", fmt.Sprint("x >= 0 and x <= ", maxX)))
	for _, op := range operations {
		write(`<ownedOperation xmi:id=%q name=%[1]q><ownedParameter name="n" type="int"/>%s%s</ownedOperation>`, op.name,
			constraint("precondition", "pre_"+op.name, fmt.Sprint("n >= 0 and n <= ", maxN)), constraint("postcondition", "post_"+op.name, op.post))
		if op.body != "" {
			write(`<ownedBehavior xmi:type="uml:OpaqueBehavior" specification=%q language="Alf" body=%q/>`, op.name, op.body)
		}
	}
	write(`<ownedBehavior xmi:type="uml:ProtocolStateMachine" name="M">%s`, m.region("a", "b", "c"))
	for _, t := range m.transitions {
		write(`<transition name=%q source=%q target=%q><trigger event="on_%s"/>%s%s</transition>`, t.name, t.from, t.to, t.op.name,
			constraint("preCondition", "if_"+t.name, t.guard.text), constraint("postCondition", "then_"+t.name, t.post.text))
	}
	write("</region></ownedBehavior></packagedElement></uml:Model>")
	return b.String()
}

// Below, a set of states is a string of their letters.

func regionOf(state string) int { return max(0, strings.Index("  pqrs", state)/2) }

// scope is the inner region that a transition stays in, or 0.
func (t transition) scope() int {
	if regionOf(t.from) == regionOf(t.to) {
		return regionOf(t.to)
	}
	return 0
}

func (m *machine) entered(t transition) string {
	if t.scope() > 0 || !m.nested || t.to == "a" || t.to == "b" {
		return t.to
	}
	return map[string]string{"c": "cpr", "p": "cpr", "r": "cpr", "q": "cqr", "s": "cps"}[t.to]
}

func (m *machine) allHold(states string, x int) bool {
	return !strings.ContainsFunc(states, func(s rune) bool { return !m.invariants[string(s)].of(x, 0) })
}

// trial is what the calls from every valid state show.
type trial struct {
	inhabited, taken map[string]bool
	clash            map[[2]string]bool
}

func (m *machine) tryAll() trial {
	tried := trial{map[string]bool{}, map[string]bool{}, map[[2]string]bool{}}
	configurations := []string{"a", "b", "c"}
	if m.nested {
		configurations = []string{"a", "b", "cpr", "cps", "cqr", "cqs"}
	}
	for _, active := range configurations {
		for x := range maxX + 1 {
			if !m.allHold(active, x) {
				continue
			}
			for _, s := range active {
				tried.inhabited[string(s)] = true
			}
			for n := range maxN + 1 {
				for _, op := range operations {
					m.try(tried, active, op, x, n)
				}
			}
		}
	}
	return tried
}

func (m *machine) try(tried trial, active string, op operation, x, n int) {
	open := slices.DeleteFunc(slices.Clone(m.transitions), func(t transition) bool {
		return t.op.name != op.name || !strings.Contains(active, t.from) || !t.guard.of(x, n)
	})
	if slices.ContainsFunc(open, func(t transition) bool { return regionOf(t.from) > 0 }) {
		open = slices.DeleteFunc(open, func(t transition) bool { return t.from == "c" })
	}
	for after := -10; after <= 10; after++ {
		fitting := slices.DeleteFunc(slices.Clone(open), func(t transition) bool {
			return !op.ends(x, n, after) || !t.post.of(after, n) || !m.allHold(m.entered(t), after)
		})
		// With no body, only a valid outcome shows a conflict.
		shows := op.body != "" || after >= 0 && after <= maxX
		for i, t := range fitting {
			tried.taken[t.name] = true
			for _, earlier := range fitting[:i] {
				sideBySide := t.scope() > 0 && earlier.scope() > 0 && t.scope() != earlier.scope()
				if shows && t.to != earlier.to && !sideBySide {
					tried.clash[[2]string{earlier.name, t.name}] = true
				}
			}
		}
	}
}

func (m *machine) findings() (all []string) {
	tried := m.tryAll()
	reached := map[string]bool{"a": tried.inhabited["a"]}
	for range m.states {
		for _, t := range m.transitions {
			if reached[t.from] && tried.taken[t.name] && tried.inhabited[t.to] {
				for _, s := range m.entered(t) {
					reached[string(s)] = tried.inhabited[string(s)]
				}
			}
		}
	}
	for _, s := range m.states {
		if !reached[s] {
			all = append(all, "unreachable-state "+s)
		}
	}
	// Nothing more is said of a transition whose source or target can have no object.
	judged := slices.DeleteFunc(slices.Clone(m.transitions), func(t transition) bool {
		return !tried.inhabited[t.from] || !tried.inhabited[t.to]
	})
	for _, t := range judged {
		if !tried.taken[t.name] {
			all = append(all, "never-applies "+t.name)
		}
		if slices.ContainsFunc(judged, func(earlier transition) bool { return tried.clash[[2]string{earlier.name, t.name}] }) {
			all = append(all, "rule-conflict "+t.name)
		}
	}
	slices.Sort(all)
	return all
}
