package steps

import (
	"slices"

	"umlls/lang/core/action"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
)

// starting decides in which states the steps of a behaviour start.
//
// An operation starts in any valid state, and so does a step that the rest of its behaviour does not prepare. Any other
// step is put under a condition that may or may not hold. A proof then covers every state, and no counterexample counts.
type starting struct {
	*Behaviour
	model *model.Model
	all   []*Behaviour
	steps []*step
}

// restricted is a step's actions, under the conditions on its start.
func (st starting) restricted(s *step) action.Stmt {
	guard := st.guardOf(s.accept)
	body := block(st.Body.At, append(st.inherited(s, guard), s.body)...)
	at := st.At
	if s.accept != nil {
		at = s.accept.Span()
	}
	under := func(condition expr.Expr) *action.Block {
		return block(st.Body.At, &action.If{Node: action.Node{At: at}, Condition: condition, Then: body, Else: block(at)})
	}
	if guard != nil && len(st.variablesIn(guard)) > 0 {
		guard = nil
	}
	if guard != nil && st.lasts(guard) {
		body = under(guard)
	} else if guard != nil {
		stale := opaque(guard.Span(), model.Boolean, "it was tested before the signal came, and something else can change it meanwhile")
		truth := expr.Node{At: guard.Span(), Of: model.Boolean}
		body = under(&expr.Apply{Node: truth, Op: expr.Or, Arguments: []expr.Expr{guard, stale}})
	}
	if why := st.whyPrepared(s, guard); why != "" {
		body = under(opaque(at, model.Boolean, why))
	}
	return body
}

// guardOf is the condition that is tested right before an accept, or nil.
func (st starting) guardOf(accept action.Stmt) (guard expr.Expr) {
	var opens func(s action.Stmt) bool
	opens = func(s action.Stmt) bool {
		b, isBlock := s.(*action.Block)
		return s == accept || isBlock && st.Accepts[s] == nil && len(b.Stmts) > 0 && opens(b.Stmts[0])
	}
	st.walk(st.Body.Stmt, func(s action.Stmt) {
		if loop, ok := s.(*action.While); ok && opens(loop.Body) && !isTrue(loop.Condition) {
			guard = loop.Condition
		} else if choice, ok := s.(*action.If); ok && opens(choice.Then) {
			guard = choice.Condition
		}
	})
	return guard
}

// walk is action.Walk without the choices between the clauses of an accept.
func (st starting) walk(root action.Stmt, visit func(action.Stmt)) {
	action.Walk(root, func(s action.Stmt) {
		if choice, ok := s.(*action.If); ok {
			if _, open := choice.Condition.(*expr.Opaque); open && st.isClause(choice.Then) {
				return
			}
		}
		visit(s)
	})
}

func (st starting) isClause(s action.Stmt) bool {
	return slices.ContainsFunc(st.steps, func(other *step) bool { return other.accept != nil && s == action.Stmt(other.clause.Body) })
}

// lasts reports whether a condition still holds when a signal comes: it reads only attributes of
// the object, and nothing sets those but constructors and the object's own behaviour.
func (st starting) lasts(guard expr.Expr) bool {
	own, read := true, footprint{}
	read.addReads(guard)
	expr.Walk(guard, func(x expr.Expr) {
		switch x := x.(type) {
		case *expr.Attribute:
			own = own && st.isSelf(x.Source) && x.Property.Derive == nil && model.ObjectClass(model.MemberOf(x.Type())) == nil
		case *expr.Navigate, *expr.AllInstances, *expr.Call, *expr.TypeTest:
			own = false
		}
	})
	disturbs := func(body *model.Body, mayOnSelf bool) bool {
		return action.Any(body.Stmt, func(s action.Stmt) bool {
			set, sets := s.(*action.Set)
			return sets && read[set.Property] && (!mayOnSelf || !isVariable(set.Object, body.Self))
		})
	}
	byOperation := func(op *model.Operation) bool { return op.Body != nil && disturbs(op.Body, op.Initialises) }
	byBehaviour := func(b *Behaviour) bool { return disturbs(b.Body, b == st.Behaviour) }
	return own && !slices.ContainsFunc(st.model.Operations(), byOperation) && !slices.ContainsFunc(st.all, byBehaviour)
}

func (st starting) isSelf(x expr.Expr) bool { return isVariable(x, st.Body.Self) }

func isVariable(x expr.Expr, v *model.Variable) bool {
	read, ok := x.(*expr.Var)
	return ok && read.Variable == v
}

// whyPrepared says why a step may not start in just any valid state that meets its guard, or gives "".
func (st starting) whyPrepared(s *step, guard expr.Expr) string {
	reads, writes := effectsOf(s.body)
	concerns := footprint{}
	concerns.add(reads)
	for _, invariant := range st.model.Invariants {
		read := footprint{}
		read.addReads(invariant.Code.Expr)
		if read.meets(writes) {
			concerns.add(read)
		}
	}
	if s.accept == nil {
		if len(reads) > 0 || concerns.exceeds(writes) {
			return "this step only runs on a new object, and not in any valid state"
		}
		return ""
	}
	concerns.add(writes)
	if concerns.meets(st.tested(guard)) || concerns.meets(st.writtenBefore(s)) {
		return "the steps before it decide in which states it can start"
	}
	return ""
}

// writtenBefore is what the steps of other accepts write on the way to a step. What only
// comes before a loop of steps does not count: it is to them what a constructor is to operations.
func (st starting) writtenBefore(s *step) footprint {
	written, repeats := footprint{}, leads(st.steps, s.accept, s.accept)
	for _, other := range st.steps {
		if other.accept == nil || other.accept == s.accept || !leads(st.steps, other.accept, s.accept) {
			continue
		}
		if !repeats || leads(st.steps, s.accept, other.accept) {
			_, writes := effectsOf(other.body)
			written.add(writes)
		}
	}
	return written
}

// tested is what the conditions read that decide where the behaviour waits, but for one that is known to hold.
func (st starting) tested(known expr.Expr) footprint {
	read := footprint{}
	var variables []*model.Variable
	note := func(decides func(action.Stmt) bool) {
		st.walk(st.Body.Stmt, func(s action.Stmt) {
			if !action.Any(s, decides) {
				return
			}
			if _, calls := s.(*action.Call); calls {
				inside, _ := effectsOf(s)
				read.add(inside)
			}
			action.Operands(s, func(x expr.Expr) {
				if x != known {
					read.addReads(x)
				}
				for _, v := range st.variablesIn(x) {
					if !slices.Contains(variables, v) {
						variables = append(variables, v)
					}
				}
			})
		})
	}
	note(func(s action.Stmt) bool {
		_, returns := s.(*action.Return)
		_, isBreak := s.(*action.Break)
		return returns || isBreak || st.Accepts[s] != nil
	})
	for i := 0; i < len(variables); i++ {
		note(func(s action.Stmt) bool { return slices.Contains(action.Assigned(s), variables[i]) })
	}
	return read
}
