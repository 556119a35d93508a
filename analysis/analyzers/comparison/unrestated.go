package comparison

import (
	"errors"
	"fmt"
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
)

// Some constraints get no formula of their own: subsets and redefinitions, the rules of a data type, and state machines.
// Two models agree on those only where they say the same.

var errNotTheSame = errors.New("such declarations are only compared as they are written, and these differ")

// unrestated doubts each such constraint that the two models do not share.
func (c *collector) unrestated() {
	if c.guest.HasNamesakes() || c.host.HasNamesakes() {
		c.giveUp("the elements", errors.New("some of them share a name"))
	}
	for _, a := range c.guest.Associations {
		if private(a) {
			continue
		}
		for _, end := range a.Ends {
			if !c.saysTheSame(func(t *translator, own bool) []byte { return t.appendRelations(nil, pick(own, c.ends[end], end)) }) {
				c.giveUp("what "+end.FullName()+" subsets, redefines or is derived from", errNotTheSame)
			}
		}
	}
	for _, class := range c.guest.Classes {
		twin := c.class(class)
		if twin == nil {
			continue
		}
		if !c.saysTheSame(func(t *translator, own bool) []byte { return t.appendMachines(nil, pick(own, twin, class)) }) {
			c.giveUp("the state machines of "+class.Name, errNotTheSame)
		}
		rules := func(t *translator, own bool) []byte {
			return t.appendRules(nil, pick(own, c.host, c.guest), pick(own, twin, class))
		}
		if class.Kind == model.DataType && !c.saysTheSame(rules) {
			c.giveUp("the data type "+class.Name, errNotTheSame)
		}
	}
}

func pick[T any](own bool, hosts, guests T) T {
	if own {
		return hosts
	}
	return guests
}

// saysTheSame compares the descriptions of something of the host's own and of its counterpart.
func (c *collector) saysTheSame(describe func(t *translator, own bool) []byte) bool {
	ours, theirs := c.translator(), c.translator()
	same := string(describe(ours, true)) == string(describe(theirs, false))
	return same && ours.err == nil && theirs.err == nil
}

func (t *translator) appendCode(text []byte, code *model.Code, self *model.Class) []byte {
	if code == nil {
		return append(text, "none\n"...)
	}
	copied := t.code(code, code.Expr, self)
	if t.err != nil {
		return text
	}
	return expr.AppendMeaning(text, copied)
}

func (t *translator) appendRelations(text []byte, end *model.Property) []byte {
	for _, related := range [][]*model.Property{end.Subsets, end.Redefined} {
		var names []string
		for _, general := range related {
			names = append(names, t.end(general).FullName())
		}
		slices.Sort(names)
		text = fmt.Appendln(text, names)
	}
	return t.appendCode(fmt.Appendln(text, end.Association.IsUnion(), end.Supplied), end.Derive, nil)
}

func (t *translator) appendMachines(text []byte, class *model.Class) []byte {
	for _, machine := range class.AllMachines() {
		for _, s := range machine.States {
			for _, around := range s.Lineage() {
				text = fmt.Appendln(text, around.Signature(), around.IsPseudo(), around.Region.States[0].Name)
			}
			text = t.appendCode(text, s.Invariant, t.hosted(class))
		}
	}
	return text
}

func (t *translator) appendRules(text []byte, m *model.Model, dataType *model.Class) []byte {
	for _, attribute := range dataType.AllAttributes() {
		text = fmt.Appendln(text, attribute.Name, attribute.Multiplicity)
	}
	if constructor := dataType.Constructor(); constructor != nil {
		text = fmt.Appendln(text, constructor.Signature(), constructor.Passes)
		for _, condition := range slices.Concat(constructor.Pre, constructor.Post) {
			text = t.appendCode(text, condition.Code, nil)
		}
	}
	for _, invariant := range m.Invariants {
		if invariant.Class == dataType {
			text = t.appendCode(text, invariant.Code, nil)
		}
	}
	return text
}
