package body

import (
	"slices"

	"umlls/lang/core/action"
	"umlls/lang/notation/alf/syntax"
)

// clause is one of the clauses of an `if`. The last `else` has no condition.
type clause struct {
	*syntax.Guarded
	// rival says that it follows `or`, so it is tried together with the one before it.
	rival bool
}

func clausesOf(s *syntax.If) []clause {
	clauses := []clause{{Guarded: s.First}}
	for _, arm := range s.Rest {
		switch {
		case arm.Or != nil:
			clauses = append(clauses, clause{arm.Or, true})
		case arm.Next != nil:
			clauses = append(clauses, clause{Guarded: arm.Next})
		default:
			clauses = append(clauses, clause{Guarded: &syntax.Guarded{Body: arm.Else}})
		}
	}
	return clauses
}

func (c *lowering) choice(clauses []clause, s *syntax.Statement) (returns bool) {
	if len(clauses) == 0 {
		return annotated(s, "assured")
	}
	first := clauses[0]
	if first.Condition == nil {
		block, returns := c.nested(first.Body)
		c.emit(block)
		return returns
	}
	choice := &action.If{Node: c.here(), Condition: c.decision(first.Condition, "the condition of `if`").x}
	var then, otherwise *action.Block
	var thenReturns bool
	taken := c.branch(func() {
		c.assume(first.Condition, true)
		then, thenReturns = c.nested(first.Body)
	})
	passed := c.branch(func() {
		c.assume(first.Condition, false)
		otherwise = c.capture(func() { returns = c.choice(clauses[1:], s) })
		c.dead = c.dead || len(clauses) == 1 && annotated(s, "assured")
	})
	c.join(taken, passed)
	if len(clauses) > 1 && clauses[1].rival && !annotated(s, "determinate") && !c.running {
		then.Stmts = slices.Insert(then.Stmts, 0, c.ifRivalHolds(clauses[1:], otherwise))
	}
	choice.Then, choice.Else = then, otherwise
	if len(clauses) == 2 && clauses[1].Condition == nil {
		choice.Else = otherwise.Stmts[0]
	}
	c.emit(choice)
	return thenReturns && returns
}

// ifRivalHolds marks the runs in which a later `or if` holds too, since then either clause may be the one that runs.
func (c *lowering) ifRivalHolds(rest []clause, lowered *action.Block) action.Stmt {
	either := &action.Opaque{Node: c.here(), Reason: "several clauses of this `if` hold at once, and any of them may run", Writes: true}
	guard := &action.If{Node: c.here(), Then: either, Else: c.block()}
	for last := guard; len(rest) > 0 && rest[0].rival; rest = rest[1:] {
		rival, isPure := lowered.Stmts[0].(*action.If)
		if !isPure || len(lowered.Stmts) > 1 {
			return either
		}
		if last.Condition != nil {
			next := &action.If{Node: c.here(), Then: either, Else: c.block()}
			last.Else, last = next, next
		}
		last.Condition = rival.Condition
		if lowered, _ = rival.Else.(*action.Block); lowered == nil {
			break
		}
	}
	return guard
}
