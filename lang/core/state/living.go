package state

import "umlls/lang/core/value"

// Living gives a value with null in place of each object that has been destroyed.
func (s *State) Living(v value.Value) value.Value {
	if !s.HasDestroyed() {
		return v
	}
	each := func(parts []value.Value) []value.Value {
		living := make([]value.Value, len(parts))
		for i, part := range parts {
			living[i] = s.Living(part)
		}
		return living
	}
	switch v := v.(type) {
	case *value.Object:
		if !s.Alive(v) {
			return nil
		}
	case *value.Collection:
		return value.Collect(v.Kind, each(v.Members))
	case *value.Record:
		return value.NewRecord(v.Class, v.Names, each(v.Values))
	}
	return v
}
