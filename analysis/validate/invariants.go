package validate

import (
	"slices"
	"strings"

	"umlls/analysis/cause"
	"umlls/analysis/eval"
	"umlls/lang/expr"
	"umlls/lang/model"
	"umlls/lang/source"
	"umlls/lang/value"
)

// verdicts holds one invariant's outcome for each object, in the order of their names.
type verdicts struct {
	instances []instance
	reads     []eval.Key
	// shared is what was read once on behalf of all the objects.
	shared []eval.Key
	count  [3]int // by outcome
	// unusable says that some reads were dropped.
	unusable bool
	// explained holds what was read to explain each failure, if that was asked for and is not too much.
	explained *verdicts
}

// maxReads bounds the reads that are kept for one invariant.
const maxReads = 4 << 20

type instance struct {
	object  string
	outcome outcome
	// The instance's reads are reads[from:to].
	from, to int32
}

type outcome uint8

const (
	holds outcome = iota
	fails
	undecided
)

func (c *checker) invariants(all []*model.Invariant) {
	c.Log = &eval.Log{}
	changed := &keySet{}
	if c.Earlier != nil {
		changed = changes(c.Log, c.Earlier.state, c.Job.State)
	}
	recall := c.Earlier.recaller(c.Model)
	for _, invariant := range all {
		if invariant.Existential || len(c.Job.State.Extent(invariant.Class).Members) > 0 {
			c.part(invariant, func() { c.decide(invariant, recall(invariant), changed) })
		}
	}
}

// decide checks an invariant on all its objects. What is known of it from earlier may be nil.
func (c *checker) decide(invariant *model.Invariant, earlier *verdicts, changed *keySet) {
	if invariant.Code.Broken || invariant.Class.Kind != model.PlainClass || c.ctx.Err() != nil {
		return
	}
	if earlier == nil || changed.meets(earlier.shared) {
		earlier = &verdicts{}
	}
	c.result.invariants[invariant] = c.invariant(invariant, c.Job.State.Extent(invariant.Class).Members, earlier, changed)
}

func (c *checker) invariant(invariant *model.Invariant, objects []value.Value, earlier *verdicts, changed *keySet) *verdicts {
	c.Allow(eval.MaxSteps)
	c.Remember()
	log := c.Log
	log.Own, log.Shared = make([]eval.Key, 0, len(earlier.reads)), nil
	now := &verdicts{instances: make([]instance, 0, len(objects))}
	frame := c.Enter(invariant.Code, c.Job.State)
	old := earlier.instances
	var failing []*value.Object
	for _, member := range objects {
		object := member.(*value.Object)
		if c.Exempt != nil && c.Exempt(object) {
			continue
		}
		for len(old) > 0 && old[0].object < object.Name {
			old = old[1:]
		}
		current := instance{object: object.Name, from: int32(len(log.Own))}
		var failure *eval.Failure
		if len(old) > 0 && old[0].object == object.Name && old[0].outcome != undecided && !changed.meets(earlier.reads[old[0].from:old[0].to]) {
			current.outcome, log.Own = old[0].outcome, append(log.Own, earlier.reads[old[0].from:old[0].to]...)
		} else {
			current.outcome, failure = c.evaluate(invariant, frame, object)
		}
		if len(log.Own) > maxReads {
			// To keep so many reads would cost more than to evaluate again.
			log.Own, current.from, now.instances, now.unusable = log.Own[:0], 0, now.instances[:0], true
		}
		current.to = int32(len(log.Own))
		now.instances = append(now.instances, current)
		now.count[current.outcome]++
		if current.outcome == fails {
			failing = append(failing, object)
		} else if failure != nil {
			if c.undecided(object.At, invariant.FullName(), object.Name, failure); failure.Reason != eval.NotEvaluable {
				break
			}
		}
	}
	slices.Sort(log.Shared)
	now.reads, now.shared = log.Own, slices.Compact(log.Shared)
	if len(earlier.shared) > 0 {
		now.shared = slices.Compact(slices.Sorted(slices.Values(slices.Concat(now.shared, earlier.shared))))
	}
	if c.Log, c.explaining = nil, nil; c.Revisable {
		c.Log, c.explaining = &eval.Log{}, &verdicts{}
	}
	c.failed(invariant, objects, failing, now.count[holds]+now.count[undecided] > 0)
	if now.explained = c.explaining; now.explained != nil {
		now.explained.reads, now.explained.shared = c.Log.Own, c.Log.Shared
	}
	c.Log, c.explaining = log, nil
	if now.unusable {
		return nil
	}
	return now
}

// evaluate decides an invariant for one object, which stands at its first variable.
func (c *checker) evaluate(invariant *model.Invariant, frame *eval.Frame, object *value.Object) (outcome, *eval.Failure) {
	c.result.Evaluated++
	c.Log.Add(c.Log.PropertyKey(object.Name, nil))
	result := fails
	failure := c.Try(func() {
		frame.Slots[0] = object
		if len(invariant.Code.Inputs) == 1 {
			if c.Eval(invariant.Code.Expr, frame) == value.True {
				result = holds
			}
			return
		}
		c.Log.Add(eval.ExtentKey(invariant.Class))
		if found := c.decidingInputs(invariant, frame); (found != nil) == invariant.Existential {
			result = holds
		}
	})
	if failure != nil {
		return undecided, failure
	}
	return result, nil
}

// decidingInputs finds objects for the other variables that make a universal invariant fail, or an existential one hold.
func (c *checker) decidingInputs(invariant *model.Invariant, frame *eval.Frame) (deciding []value.Value) {
	code := invariant.Code
	others := eval.Search{Variables: code.Inputs[1:], Body: code.Expr, Neutral: value.Bool(!invariant.Existential)}
	c.Telling(others, c.Job.State.Extent(invariant.Class), true, frame, func() bool {
		if (c.Eval(code.Expr, frame) == value.True) == invariant.Existential {
			deciding = frame.Slots[:len(code.Inputs)]
		}
		return deciding == nil
	})
	return deciding
}

// explain reports each failing object with its cause, and marks the invariant.
func (c *checker) explain(invariant *model.Invariant, objects []value.Value, failing []*value.Object, mayHold bool) {
	if invariant.Existential && mayHold {
		return
	}
	if invariant.Existential && len(objects) == 0 {
		d := source.Errorf(invariant.At, source.InvariantViolated, "%s breaks %s: it has no %s, but needs one for which %s",
			c.Name, invariant.FullName(), invariant.Class.Name, invariant.Code.Expr.Span().Excerpt(120))
		d.Subject = invariant.FullName()
		c.report(d)
	}
	c.Allow(eval.MaxSteps)
	code := invariant.Code
	// A rule that does not mention its object fails for all of them in the same way.
	impersonal := len(code.Inputs) == 1 && len(failing) > 1 && !expr.Uses(code.Expr, code.Inputs[0])
	var reported []string
	var d source.Diagnostic
	var sentence string
	mark := source.Warningf(invariant.At, source.InvariantBroken, "")
	for i, object := range failing {
		if known, stands := c.stillExplained(object); stands {
			d = known
		} else {
			if i == 0 || !impersonal {
				d, sentence = c.violation(invariant, object)
			}
			d.Span, d.Object, d.Message = object.At, object.Name, object.Name+" breaks "+d.Subject+Quoted(OwnWords(c.Evaluator, invariant, object))+sentence
			if c.noteExplained(object); sentence == "" {
				continue
			}
		}
		c.report(d)
		if reported = append(reported, object.Name); len(reported) <= 20 {
			mark = mark.See(object.At, "%s breaks it", object.Name)
		}
	}
	if len(reported) > 0 {
		verb := map[bool]string{true: " breaks ", false: " break "}[len(reported) == 1]
		mark.Subject = invariant.FullName()
		mark.Message = source.Count(len(reported), "object") + " in " + c.Name + verb + mark.Subject + ": " + source.List(reported, "and", 5)
		c.report(mark)
	}
}

// violation explains one failure. The sentence is empty if the failure may only follow from another error.
func (c *checker) violation(invariant *model.Invariant, object *value.Object) (d source.Diagnostic, sentence string) {
	d = source.Diagnostic{Code: source.InvariantViolated, Subject: invariant.FullName()}
	code, inputs := invariant.Code, []value.Value{object}
	var why *cause.Cause
	failure := c.Try(func() {
		if invariant.Existential {
			inputs = slices.Repeat(inputs, len(code.Inputs))
		} else if len(code.Inputs) > 1 {
			inputs = c.decidingInputs(invariant, c.Enter(code, c.Job.State, object))
		}
	})
	if failure == nil {
		why, failure = cause.Find(c.Evaluator, code, inputs...)
	}
	if failure != nil {
		return d.See(code.Expr.Span(), "this is not true"), "; its cause was not worked out, because " + failure.Message
	}
	if c.doubtful(why.Reads...) {
		return d, ""
	}
	why.Fill(&d)
	if len(inputs) > 1 {
		bound := make([]string, len(inputs))
		for i, input := range inputs {
			bound[i] = code.Inputs[i].Name + " = " + value.Brief(input)
		}
		sentence = " (for " + strings.Join(bound, ", ") + ")"
	}
	if invariant.Existential {
		return d, sentence + ": " + why.Sentence() + " of at least one " + invariant.Class.Name
	}
	return d, sentence + ": " + why.Sentence()
}
