package steps

import (
	"slices"

	"umlls/lang/core/action"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
)

// cutting copies the actions of one step out of a behaviour.
type cutting struct {
	*Behaviour
	*step
	// once holds the loops that are only there to be left by a `break`.
	once map[action.Stmt]bool
}

func (b *Behaviour) cut(accept action.Stmt, clause Clause) *step {
	c := &cutting{Behaviour: b, step: &step{accept: accept, clause: clause}, once: map[action.Stmt]bool{}}
	if accept == nil {
		c.body = block(b.Body.At, c.until(b.Body.Stmt))
	} else {
		c.body = block(b.Body.At, c.after(b.Body.Stmt))
	}
	c.trim(c.body)
	return c.step
}

// until copies a statement, with a return wherever it waits.
func (c *cutting) until(s action.Stmt) action.Stmt {
	if c.Accepts[s] != nil {
		c.next = append(c.next, s)
		return &action.Return{Node: action.Node{At: s.Span()}}
	}
	switch s := s.(type) {
	case *action.Block:
		return c.extended(block(s.At), s.Stmts)
	case *action.If:
		return &action.If{Node: s.Node, Condition: s.Condition, Then: c.until(s.Then), Else: c.until(s.Else)}
	case *action.For:
		return &action.For{Node: s.Node, Variable: s.Variable, Source: s.Source, Body: c.until(s.Body)}
	case *action.While:
		body := c.until(s.Body)
		switch {
		case !leaves(body) || breaks(body):
			return &action.While{Node: s.Node, Condition: s.Condition, Body: body}
		case isTrue(s.Condition):
			return body
		}
		return &action.If{Node: s.Node, Condition: s.Condition, Then: body, Else: block(s.At)}
	}
	return action.Copy(s)
}

// extended adds copies of some statements to a block, as far as a run can get.
func (c *cutting) extended(start *action.Block, rest []action.Stmt) *action.Block {
	for _, s := range rest {
		if !leaves(start) {
			start.Stmts = append(start.Stmts, c.until(s))
		}
	}
	return start
}

// after copies what is left of a statement once the step's clause is entered. It gives nil if the clause is not in it.
func (c *cutting) after(s action.Stmt) action.Stmt {
	if s == action.Stmt(c.clause.Body) {
		return c.until(s)
	}
	switch s := s.(type) {
	case *action.Block:
		for i, inner := range s.Stmts {
			if begun := c.after(inner); begun != nil && c.Accepts[s] != nil {
				return begun
			} else if begun != nil {
				return c.extended(block(s.At, begun), s.Stmts[i+1:])
			}
		}
	case *action.If:
		if begun := c.after(s.Then); begun != nil {
			return begun
		}
		return c.after(s.Else)
	case *action.While:
		return c.resumed(c.after(s.Body), s)
	case *action.For:
		const reason = "an earlier step began this loop"
		member := &action.Assign{Node: s.Node, Variable: s.Variable, Value: opaque(s.Variable.At, s.Variable.Type, reason)}
		more := opaque(s.At, model.Boolean, reason)
		return c.resumed(c.after(s.Body), &action.While{Node: s.Node, Condition: more, Body: block(s.At, member, s.Body)})
	}
	return nil
}

// resumed is the rest of one round of a loop, which may be nil, and then its further rounds.
func (c *cutting) resumed(round action.Stmt, loop *action.While) action.Stmt {
	if round == nil {
		return nil
	}
	rounds := c.extended(block(loop.At, round), []action.Stmt{loop})
	if !breaks(round) {
		return rounds
	}
	always := &expr.Literal{Node: expr.Node{At: loop.At, Of: model.Boolean}, Value: value.True}
	once := &action.While{Node: loop.Node, Condition: always, Body: block(loop.At, rounds, &action.Break{Node: loop.Node})}
	c.once[once] = true
	return once
}

// trim drops what follows the last write. That only decides where the behaviour
// waits next, often by what an earlier step left in its variables.
func (c *cutting) trim(s action.Stmt) {
	switch s := s.(type) {
	case *action.Block:
		for len(s.Stmts) > 0 && !action.Any(s.Stmts[len(s.Stmts)-1], acts) {
			s.Stmts = s.Stmts[:len(s.Stmts)-1]
		}
		if len(s.Stmts) > 0 {
			c.trim(s.Stmts[len(s.Stmts)-1])
		}
	case *action.If:
		c.trim(s.Then)
		c.trim(s.Else)
	case *action.While:
		if c.once[s] {
			c.trim(s.Body.(*action.Block).Stmts[0])
		}
	}
}

// acts reports whether a statement itself may change the state.
func acts(s action.Stmt) bool {
	switch s := s.(type) {
	case *action.Block, *action.If, *action.While, *action.For, *action.Assign, *action.Return, *action.Break:
		return false
	case *action.Opaque:
		return s.Writes
	}
	return true
}

// leaves reports whether no run gets to the statement after one.
func leaves(s action.Stmt) bool {
	switch s := s.(type) {
	case *action.Return, *action.Break:
		return true
	case *action.Block:
		return slices.ContainsFunc(s.Stmts, leaves)
	case *action.If:
		return leaves(s.Then) && leaves(s.Else)
	case *action.While:
		return isTrue(s.Condition) && !breaks(s.Body)
	}
	return false
}

// breaks reports whether a statement has a `break` that leaves the loop around it.
func breaks(s action.Stmt) bool {
	switch s := s.(type) {
	case *action.Break:
		return true
	case *action.Block:
		return slices.ContainsFunc(s.Stmts, breaks)
	case *action.If:
		return breaks(s.Then) || breaks(s.Else)
	}
	return false
}

func isTrue(x expr.Expr) bool {
	literal, ok := x.(*expr.Literal)
	return ok && literal.Value == value.True
}
