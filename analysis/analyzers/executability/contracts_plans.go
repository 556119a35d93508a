package executability

import (
	"fmt"
	"slices"

	"umlls/analysis/engine/encode"
	"umlls/lang/core/contract"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
	"umlls/solver/smt"
)

// plan is a body that stays within the contract's frame.
type plan struct {
	*contract.Plan
	program *program
	// rules holds those that it can break.
	rules []*rule
	// meaning tells it from the others.
	meaning string
}

// example narrows down the valid outcomes of a call.
type example struct {
	*closedProblem
	facts []smt.Bool
	found *smt.Model
}

func (e *example) encode(code *model.Code) encode.Value {
	return e.evalIn(e.log[0].chosen, code, "")
}

func (e *example) grants(fact smt.Bool) bool {
	found, _ := e.check(append(slices.Clip(e.facts), fact)...)
	if found != nil {
		e.facts = append(slices.Clip(e.facts), fact)
		e.found = found
	}
	return found != nil
}

func (e *example) Grants(condition *model.Code) bool {
	return e.grants(e.Values.Truth(e.encode(condition)).Must)
}

func (e *example) Value(code *model.Code) value.Value {
	v := e.encode(code)
	if !e.grants(e.Values.Defined(v)) {
		e.grants(smt.True)
	}
	decoded := e.Decoder(e.found).Value(v, code.Expr.Type())
	if known, exact := e.Values.Constant(decoded); exact {
		e.grants(e.Values.Equal(v, known).Bool)
	}
	return decoded
}

func (j *judgement) addPlan(p *closedProblem, outcome *replay) {
	made := &plan{Plan: j.program.contract.PlanFor(&example{p, outcome.facts, outcome.found}, j.book.model.Invariants)}
	op := *j.program.op
	op.Body, op.Post = made.Body, made.Post
	made.program = newProgram(j.book, &op, false)
	made.rules = j.book.affected(made.program)
	if j.program.fresh != nil {
		// The new receiver may break what the plan does not touch.
		ofStates := slices.DeleteFunc(slices.Clone(j.affected), func(r *rule) bool { return !r.isAboutState() })
		made.rules = append(ofStates, slices.DeleteFunc(made.rules, (*rule).isAboutState)...)
	}
	for _, s := range made.program.steps {
		made.meaning += string(appendStep(nil, s))
	}
	if !slices.ContainsFunc(j.plans, func(known *plan) bool { return known.meaning == made.meaning }) {
		j.plans = append(j.plans, made)
	}
}

// rulesOf lists the rules that a plan can break, and that no finding has blamed.
func (j *judgement) rulesOf(p *plan) []*rule {
	return slices.DeleteFunc(slices.Clone(p.rules), func(r *rule) bool {
		// A plan has postconditions of its own. Other rules can share a name, as a containment and its multiplicity do.
		isIt := func(c Constraint) bool { return c == r.Constraint || c.Post != nil && c.Name() == r.Name() }
		return slices.ContainsFunc(j.findings, func(f Finding) bool { return slices.ContainsFunc(f.Cause(), isIt) })
	})
}

// following gives the runs of a plan from the starts of a problem.
func (j *judgement) following(p *problem, followed *plan) *problem {
	if known := p.followers[followed]; known != nil {
		return known
	}
	q := *p
	q.program = followed.program
	q.before = p.entry
	q.spare = nil
	q.broken = map[*rule][]breach{}
	path := fmt.Sprint("plan", slices.Index(j.plans, followed))
	q.perform(path)
	q.state = q.state.Named(path + "$")
	if p.followers == nil {
		p.followers = map[*plan]*problem{}
	}
	p.followers[followed] = &q
	return &q
}

// unserved says whether each of some plans fails to lead a call to a valid outcome.
func (j *judgement) unserved(p *problem, plans []*plan) encode.Truth {
	var parts []encode.Truth
	for _, followed := range plans {
		parts = append(parts, j.following(p, followed).fails(j.rulesOf(followed)...))
	}
	return p.All(parts...)
}

// fails says whether a run does not come to an end that meets some rules.
func (p *problem) fails(rules ...*rule) encode.Truth {
	broken := p.keeps(rules...).Not()
	return encode.Truth{Must: p.And(p.lost.Not(), p.guessed.Not(), p.Or(p.failed, broken.Must)), May: p.Or(p.lost, p.failed, broken.May)}
}

// provesPlans tries to prove that one plan serves every call, or else that each call is served by some.
func (j *judgement) provesPlans() (failed attempt) {
	if len(j.plans) == 0 || j.doubt != nil {
		return failed
	}
	for _, followed := range slices.Backward(j.plans) {
		hasGap := func(p *problem) smt.Bool { return j.unserved(p, []*plan{followed}).Must }
		if len(j.plans) > 1 && j.starts.amongSmallest(hasGap) {
			continue
		}
		if failed = j.provesPlan(followed); failed.proved {
			return failed
		}
	}
	if len(j.plans) == 1 {
		return failed
	}
	return j.provesPlansTogether()
}

func (j *judgement) canBeProved(p *plan) bool {
	return !slices.ContainsFunc(j.rulesOf(p), func(r *rule) bool { return r.Parts != nil && !j.book.locallyChecked(r.Parts, p.program) })
}

func (j *judgement) provesPlan(followed *plan) attempt {
	if !j.canBeProved(followed) {
		return attempt{}
	}
	for _, r := range j.rulesOf(followed) {
		if failed := j.provesPlanKeeps(followed, r); !failed.proved {
			return failed
		}
	}
	return attempt{proved: true}
}

// provesPlanKeeps tries to prove that a plan neither fails nor breaks a rule. Where that takes more room, it goes by cases.
func (j *judgement) provesPlanKeeps(followed *plan, r *rule) attempt {
	c := claim{onlyStart: true, witnesses: r.subjects, assumed: j.rulesReading(slices.Concat(r.reads, j.program.steps[0].reads), r)}
	c.refuted = func(p *problem) smt.Bool { return j.following(p, followed).fails(r).May }
	if quick := j.prove(c, quickly); quick.proved {
		return quick
	}
	c.assumed = j.world.rules.List
	direct := j.prove(c, thoroughly)
	if direct.refined {
		seeded := direct.last.seeded
		direct.proved = j.provesByCases(r, c, seeded, func(p *problem, subject int) smt.Bool {
			q := j.following(p, followed)
			return q.Or(q.lost, q.failed, q.mayBreakInCase(r, subject, seeded))
		})
	}
	return direct
}

// provesPlansTogether sets atoms aside for each plan, since each may break another rule on other objects.
func (j *judgement) provesPlansTogether() attempt {
	plans := slices.DeleteFunc(slices.Clone(j.plans), func(p *plan) bool { return !j.canBeProved(p) })
	c := claim{onlyStart: true, assumed: j.world.rules.List}
	for _, followed := range plans {
		var most []*model.Class
		for _, r := range followed.rules {
			spare := slices.Clone(most)
			for _, class := range r.subjects {
				if i := slices.Index(spare, class); i >= 0 {
					spare = slices.Delete(spare, i, i+1)
				} else {
					most = append(most, class)
				}
			}
		}
		c.witnesses = append(c.witnesses, most...)
	}
	c.refuted = func(p *problem) smt.Bool { return j.unserved(p, plans).May }
	return j.prove(c, thoroughly)
}
