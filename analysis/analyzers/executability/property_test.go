package executability_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"umlls/analysis"
	"umlls/analysis/analyzers/executability"
	"umlls/analysis/engine/eval"
	"umlls/analysis/engine/interpret"
	"umlls/lang/core/action"
	"umlls/lang/core/model"
	"umlls/lang/core/state"
	"umlls/lang/core/value"
	"umlls/lang/source"
)

var (
	seeds     = flag.Int("seeds", 8, "how many random models to try")
	firstSeed = flag.Int("first-seed", 0, "the seed of the first random model")
	perSize   = flag.Int("states", 20, "how many valid states of each size to start from")
	patience  = flag.Duration("patience", time.Second, "the time for one verdict, after which it is unknown and claims less")
)

const callsPerState = 5

// TestVerdictsAgreeWithEveryRun runs random operations on the interpreter, and looks for a run that a proof denies.
func TestVerdictsAgreeWithEveryRun(t *testing.T) {
	seen := map[executability.Verdict]int{}
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		g := newGenerator(seed)
		files := g.files()
		m := loadFiles(t, files)
		states := validStates(t, m, g.Rand)
		if len(states) == 0 {
			continue
		}
		for _, op := range m.Operations() {
			ctx, cancel := context.WithTimeout(t.Context(), *patience)
			result := executability.Check(ctx, m, op, nil)
			tried := trial{T: t, model: m, op: op, result: result, finished: ctx.Err() == nil}
			cancel()
			seen[result.Verdict]++
			if result.Verdict == executability.Unknown {
				t.Logf("seed %d: %s is unknown, because %s", seed, op.Name, result.Reason)
			}
			if wrong := tried.refute(states, g.Rand); wrong != "" {
				t.Errorf("seed %d: %s is %s, but %s\n%s", seed, op.Name, result.Verdict, wrong, listing(files))
			}
		}
	}
	t.Log(seen)
	if seen[executability.Strong] == 0 || seen[executability.Weak] == 0 || seen[executability.NonExecutable] == 0 {
		t.Errorf("the models do not give every verdict: %v", seen)
	}
}

func listing(files map[string]string) (text string) {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		text += "-- " + name + " --\n" + files[name]
	}
	return text
}

func loadFiles(t *testing.T, files map[string]string) *model.Model {
	snapshot, err := analysis.NewWorkspace(fstest.MapFS{}).Check(t.Context(), analysis.Request{Overlay: files, NoDesignRules: true})
	if err != nil {
		t.Fatal(err)
	}
	for _, d := range snapshot.Diagnostics() {
		if d.Severity == source.Error && d.Code != source.AlwaysViolates && d.Code != source.Contradiction {
			t.Fatalf("%s, at `%s` in\n%s", d.Message, d.Span.Excerpt(80), listing(files))
		}
	}
	subject, err := snapshot.Subject()
	if err != nil {
		t.Fatal(err)
	}
	return subject.Model
}

// trial holds one result to the interpreter.
type trial struct {
	*testing.T
	model  *model.Model
	op     *model.Operation
	result executability.Result
	// finished says that the time sufficed to look at every constraint.
	finished bool
	// numbers are arguments to try, besides the small ones.
	numbers []value.Value
}

// run is a call that met its preconditions and did not fail. after is nil if a callee refused it.
type run struct {
	before, after *state.State
	inputs        []value.Value
	broken        []string
}

// refute looks for a run that the result denies.
func (t trial) refute(states []*state.State, random *rand.Rand) string {
	saysNothing := t.result.Verdict == executability.Unknown && len(t.result.Findings) == 0 && !t.result.Faultless
	if t.result.Verdict == executability.None || saysNothing {
		return ""
	}
	for _, before := range states {
		for range callsPerState {
			inputs := t.inputsIn(before, random)
			if !t.starts(before, inputs) {
				continue
			}
			wrong := ""
			switch r, noRun := t.run(before, inputs), t.result.NoRun; {
			case noRun != nil && !noRun.Starts():
				wrong = "can start"
			case noRun != nil && r != nil:
				wrong = "can run to its end"
			case r != nil:
				wrong = t.denial(r)
			}
			if wrong != "" {
				return fmt.Sprintf("the call on %s %s, from %s", value.Format(value.Collect(model.Sequence, inputs)), wrong, dump(before))
			}
		}
	}
	return ""
}

// denial says how a run goes against the result, if it does.
func (t trial) denial(r *run) string {
	for _, name := range r.broken {
		reported := slices.ContainsFunc(t.result.Findings, func(f executability.Finding) bool { return names(f, name) })
		if t.result.Faultless || name != "" && !reported && t.finished && t.result.Verdict != executability.Unknown {
			return fmt.Sprintf("breaks %q", name)
		}
	}
	if r.after == nil {
		return ""
	}
	if t.result.Verdict == executability.NonExecutable && len(r.broken) == 0 && dump(r.before) != dump(r.after) {
		return "is good"
	}
	for _, f := range t.result.Findings {
		broken := slices.ContainsFunc(r.broken, func(name string) bool { return name == "" || names(f, name) })
		if f.Always && !broken && t.dependsOn(r, f.Action) {
			return fmt.Sprintf("spares %s, which `%s` is said always to break", f.Constraint.Name(), f.Action.Span().Excerpt(60))
		}
	}
	return ""
}

// names reports whether a finding is about a constraint. The interpreter names a machine without the state.
func names(f executability.Finding, name string) bool {
	c := f.Constraint
	ofMachine := c.Machine != nil && c.OnTheWay && strings.HasSuffix(name, "::Life")
	return c.Name() == name || name == wholesAndParts && c.Parts != nil || ofMachine
}

// dependsOn reports whether a run ends otherwise without a statement, which must then have had an effect.
func (t trial) dependsOn(r *run, statement action.Stmt) (differs bool) {
	action.Walk(t.op.Body.Stmt, func(s action.Stmt) {
		block, ok := s.(*action.Block)
		if !ok || !slices.Contains(block.Stmts, statement) {
			return
		}
		i := slices.Index(block.Stmts, statement)
		block.Stmts[i] = &action.Block{Node: block.Node}
		without := t.run(r.before, r.inputs)
		block.Stmts[i] = statement
		differs = without == nil || without.after == nil || dump(without.after) != dump(r.after)
	})
	return differs
}

// starts reports whether the preconditions and the receiver's state machine allow a call.
func (t trial) starts(before *state.State, inputs []value.Value) bool {
	e := eval.New(t.Context(), before)
	if slices.ContainsFunc(t.op.Pre, func(pre *model.Condition) bool { return !holds(e, pre.Code, inputs...) }) {
		return false
	}
	restricted := false
	for _, current := range before.MachineStates(inputs[0].(*value.Object)) {
		for _, transition := range current.Machine.Transitions {
			if transition.Operation != t.op {
				continue
			}
			if transition.From == current && holds(e, transition.Guard, inputs...) {
				return true
			}
			restricted = true
		}
	}
	return !restricted
}

var refusals = []source.Code{source.PreconditionViolated, source.PostconditionViolated, source.ProtocolViolated}

// run gives nil for a call that fails.
func (t trial) run(before *state.State, inputs []value.Value) *run {
	// The interpreter would undo a run that breaks a postcondition.
	unconditional := *t.op
	unconditional.Post = nil
	r := &run{before: before, inputs: inputs}
	outcome, err := interpret.Replay(t.Context(), before, &unconditional, inputs[0], inputs[1:])
	if stopped, ok := errors.AsType[*interpret.Stopped](err); ok && slices.Contains(refusals, stopped.Code) {
		// The others of the same call are reported once this one is fixed.
		r.broken = []string{append(stopped.Others, stopped.Diagnostic)[0].Subject}
		return r
	} else if err != nil {
		return nil
	}
	r.after = outcome.State
	r.broken = faults(t.T, t.model, outcome.State)
	e := eval.New(t.Context(), r.after)
	e.Before = func() *state.State { return before }
	for _, post := range t.op.Post {
		if !holds(e, post.Code, inputs...) {
			r.broken = append(r.broken, t.op.FullName()+"::"+post.Name)
		}
	}
	return r
}

func (t trial) inputsIn(s *state.State, random *rand.Rand) (inputs []value.Value) {
	boxes := s.Extent(classOf(t.model, "Box")).Members
	items := append([]value.Value{nil}, s.Extent(classOf(t.model, "Item")).Members...)
	numbers := []value.Value{value.Int(-1), value.Int(0), value.Int(1), value.Int(1), value.Int(2)}
	numbers = append(numbers, t.numbers...)
	if t.op.Notation == model.InUSE {
		numbers = append(numbers, nil)
	}
	for _, options := range [][]value.Value{boxes, numbers, boxes, items} {
		inputs = append(inputs, options[random.IntN(len(options))])
	}
	return inputs
}
