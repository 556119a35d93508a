package primitive

import (
	"errors"
	"fmt"
	"slices"

	"umlls/lang/core/expr"
	"umlls/lang/core/model"
	"umlls/lang/core/value"
)

// each makes a function that converts one value, or each member of a sequence. A member that converts to null is left out.
func each(convert func(value.Value) value.Value) expr.Function {
	return func(arguments []value.Value) (value.Value, error) {
		switch given := arguments[0].(type) {
		case nil:
			return nil, nil
		case *value.Collection:
			var members []value.Value
			for _, member := range given.Members {
				if converted := convert(member); converted != nil {
					members = append(members, converted)
				}
			}
			return value.Collect(given.Kind, members), nil
		default:
			return convert(given), nil
		}
	}
}

func sequenceOf(v value.Value) *value.Collection {
	switch v := v.(type) {
	case nil:
		return value.Arranged(model.Sequence, nil)
	case *value.Collection:
		if v.Kind == model.Sequence {
			return v
		}
		return &value.Collection{Kind: model.Sequence, Members: slices.Clip(v.Members), Weight: v.Weight, Depth: v.Depth}
	}
	return value.Arranged(model.Sequence, []value.Value{v})
}

// Members gives no value, one or several as a sequence.
func Members(arguments []value.Value) (value.Value, error) { return sequenceOf(arguments[0]), nil }

// Append gives a sequence with one more member, if there is one, at its end. Sequences never change, but the first that
// is made from another can have the room behind that one's members, so a loop that adds to one takes linear time.
func Append(arguments []value.Value) (value.Value, error) {
	old, member := sequenceOf(arguments[0]), arguments[1]
	if member == nil {
		return old, nil
	}
	members, size := old.Members, len(old.Members)
	if size < cap(members) && members[:size+1][size] != nil {
		members = slices.Clip(members)
	}
	return changed(old, append(members, member), member, 0), nil
}

// changed is a sequence that has gained one member and lost some weight, without measuring the other members again.
func changed(old *value.Collection, members []value.Value, gained value.Value, lost int) *value.Collection {
	weight, depth := value.Measure(gained)
	return &value.Collection{Kind: model.Sequence, Members: members, Weight: old.Weight + weight - lost, Depth: max(old.Depth, depth+1)}
}

// Assign gives the function for `xs[i] = v`, where the first position is 0 or 1. No value takes the member out.
func Assign(first int) expr.Function {
	return func(arguments []value.Value) (value.Value, error) {
		old, member := sequenceOf(arguments[0]), arguments[2]
		position, isSmall := arguments[1].(value.Int)
		i, size := int(position)-first, len(old.Members)
		switch {
		case arguments[1] == nil:
			return nil, errors.New("the position that it assigns has no value")
		case !isSmall || i < 0 || i > size:
			return nil, fmt.Errorf("it assigns position %s, but only those from %d to %d can be assigned in this sequence",
				value.Brief(arguments[1]), first, first+size)
		case i == size:
			return Append([]value.Value{old, member})
		case member == nil:
			return value.Arranged(model.Sequence, slices.Concat(old.Members[:i], old.Members[i+1:])), nil
		}
		members := slices.Clone(old.Members)
		members[i] = member
		lost, _ := value.Measure(old.Members[i])
		return changed(old, members, member, lost), nil
	}
}

// OldestFirst gives a collection of objects as a sequence, in the order of their making.
func OldestFirst(arguments []value.Value) (value.Value, error) {
	objects := slices.Clone(sequenceOf(arguments[0]).Members)
	slices.SortFunc(objects, func(a, b value.Value) int { return a.(*value.Object).ID - b.(*value.Object).ID })
	return value.Arranged(model.Sequence, objects), nil
}

// With gives the function that copies a data value, of whichever subtype, with one attribute changed.
func With(attribute string) expr.Function {
	return func(arguments []value.Value) (value.Value, error) {
		old, isRecord := arguments[0].(*value.Record)
		if !isRecord {
			return nil, nil
		}
		parts := slices.Clone(old.Values)
		parts[slices.Index(old.Names, attribute)] = arguments[1]
		return value.NewRecord(old.Class, old.Names, parts), nil
	}
}

// Printable refuses to write nothing, since a line that is silently missing is hard to trace.
func Printable(arguments []value.Value) (value.Value, error) {
	if arguments[0] == nil {
		return nil, errors.New("what it writes has no value; an attribute may never have been set, or an object may be missing")
	}
	if _, isReal := arguments[0].(value.Rational); isReal {
		return text(arguments[0]), nil
	}
	return arguments[0], nil
}
