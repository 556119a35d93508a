package validate

import (
	"crypto/sha256"
	"fmt"
	"io"
	"slices"

	"umlls/analysis/engine/eval"
	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/state"
	"umlls/lang/core/value"
)

// comparison tells two runs of a script apart. Objects of one name and class are the same object.
type comparison struct {
	before, after *state.State
}

// keySet is asked about every read of a check, and mostly says no, which its bits tell without the map.
type keySet struct {
	keys map[eval.Key]bool
	bits [1 << 10]uint64
}

func (s *keySet) add(key eval.Key) {
	if s.keys == nil {
		s.keys = map[eval.Key]bool{}
	}
	s.keys[key] = true
	s.bits[key>>54] |= 1 << (key & 63)
}

func (s *keySet) has(key eval.Key) bool { return s.bits[key>>54]&(1<<(key&63)) != 0 && s.keys[key] }

func (s *keySet) meets(reads []eval.Key) bool {
	return len(s.keys) > 0 && slices.ContainsFunc(reads, s.has)
}

// changes lists the keys of all that reads differently after than before.
func changes(log *eval.Log, before, after *state.State) *keySet {
	changed := &keySet{}
	if before == after {
		return changed
	}
	c := comparison{before, after}
	replaced := func(s *state.State, object *value.Object) {
		changed.add(log.PropertyKey(object.Name, nil))
		for _, class := range object.Class.Lineage() {
			changed.add(eval.ExtentKey(class))
		}
		for _, cell := range s.Cells(object) {
			changed.add(log.PropertyKey(object.Name, cell.Property))
		}
	}
	for _, old := range before.Objects() {
		if now := after.Named(old.Name); now == nil || !c.sameObject(old, now) {
			replaced(before, old)
		}
	}
	for _, now := range after.Objects() {
		old := before.Named(now.Name)
		if old == nil || !c.sameObject(old, now) {
			replaced(after, now)
			continue
		}
		sameLink := c.sameLink(before.LinkOf(old), after.LinkOf(now))
		if !sameLink || !slices.EqualFunc(before.MachineStates(old), after.MachineStates(now), sameState) {
			changed.add(log.PropertyKey(now.Name, nil))
		}
		c.cells(before.Cells(old), after.Cells(now), func(p *model.Property) { changed.add(log.PropertyKey(now.Name, p)) })
	}
	return changed
}

func sameState(a, b *model.State) bool { return a.Signature() == b.Signature() }

func sameProperty(a, b *model.Property) bool {
	return a == b || a.Name == b.Name && a.Index == b.Index && a.FullName() == b.FullName()
}

func (c comparison) cells(before, after []state.Cell, differs func(*model.Property)) {
	// Most objects are as they were, and then their cells stand in the same order.
	alike := len(before) == len(after)
	for i := 0; alike && i < len(after); i++ {
		old, now := &before[i], &after[i]
		alike = old.Property == now.Property && c.sameValue(old.Value, now.Value) && slices.EqualFunc(old.Links, now.Links, c.sameLink)
	}
	if alike {
		return
	}
	find := func(cells []state.Cell, property *model.Property) state.Cell {
		i := slices.IndexFunc(cells, func(cell state.Cell) bool { return sameProperty(cell.Property, property) })
		if i >= 0 {
			return cells[i]
		}
		return state.Cell{}
	}
	for _, now := range after {
		old := find(before, now.Property)
		if !c.sameValue(old.Value, now.Value) || !slices.EqualFunc(old.Links, now.Links, c.sameLink) {
			differs(now.Property)
		}
	}
	for _, old := range before {
		if find(after, old.Property).Property == nil {
			differs(old.Property)
		}
	}
}

func (c comparison) sameObject(old, now *value.Object) bool {
	if old == nil || now == nil {
		return old == now
	}
	return old.Name == now.Name && old.Class.Name == now.Class.Name && c.before.Alive(old) == c.after.Alive(now)
}

func (c comparison) sameLink(old, now *state.Link) bool {
	if old == nil || now == nil {
		return old == now
	}
	return slices.EqualFunc(old.Objects, now.Objects, c.sameObject) && c.sameObject(old.Object, now.Object) &&
		slices.EqualFunc(old.Qualifiers, now.Qualifiers, c.sameValues)
}

func (c comparison) sameValues(old, now []value.Value) bool {
	return slices.EqualFunc(old, now, c.sameValue)
}

// sameValue is stricter than equality: 1 and 1.0 differ, since an expression can tell them apart.
func (c comparison) sameValue(old, now value.Value) bool {
	switch old := old.(type) {
	case *value.Object:
		now, ok := now.(*value.Object)
		return ok && c.sameObject(old, now)
	case *value.Collection:
		now, ok := now.(*value.Collection)
		return ok && old.Kind == now.Kind && c.sameValues(old.Members, now.Members)
	case *value.Record:
		now, ok := now.(*value.Record)
		return ok && fmt.Sprint(old.Class, old.Names) == fmt.Sprint(now.Class, now.Names) && c.sameValues(old.Values, now.Values)
	case value.Enum, value.BigInt:
		return value.Equal(old, now) && value.TypeOf(old).String() == value.TypeOf(now).String()
	}
	return old == now
}

// digest stands for what an invariant means. Two invariants with one digest give the same verdict on the same state.
type digest [sha256.Size]byte

// recaller gives the way to find what a result, which may be nil, knows of an invariant of a model.
// Only another model costs any digests.
func (r *Result) recaller(m *model.Model) func(*model.Invariant) *verdicts {
	switch {
	case r == nil:
		return func(*model.Invariant) *verdicts { return nil }
	case r.model == m:
		return func(invariant *model.Invariant) *verdicts { return r.invariants[invariant] }
	}
	before := newDigester(r.model)
	after := newDigester(m)
	known := map[digest]*verdicts{}
	for invariant, kept := range r.invariants {
		known[before.of(invariant)] = kept
	}
	return func(invariant *model.Invariant) *verdicts { return known[after.of(invariant)] }
}

type digester struct{ hierarchy []byte }

func newDigester(m *model.Model) digester {
	hash := sha256.New()
	for _, class := range m.Classes {
		if len(class.Supers) > 0 {
			_, _ = io.WriteString(hash, class.Signature()+"\n")
		}
	}
	return digester{hash.Sum(nil)}
}

func (d digester) of(invariant *model.Invariant) digest {
	text := fmt.Appendf(slices.Clone(d.hierarchy), "%s %v %d\n", invariant.FullName(), invariant.Existential, len(invariant.Code.Inputs))
	return sha256.Sum256(expr.AppendMeaning(text, invariant.Code))
}
